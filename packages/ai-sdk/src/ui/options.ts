import type { Awaitable, JsonObject, MessageContent } from '@longhaul/core';
import {
  type HttpHandlerConfig,
  type HttpHandlerOptions,
  httpOptionEntries,
  type InputProjection,
  resolveHttpOptions,
  type UploadedFile,
} from '@longhaul/core/http';
import { createCallbackSchema, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';

/** A new user message. Every field but `ownerId` and `tenantId` is untrusted client input. */
export interface UiMessageProjectorInput {
  ownerId: string;
  tenantId?: string;
  /** The `id` of `useChat`. */
  threadId: string;
  /** Each of `skippedFiles` is replaced with a notice. */
  content: MessageContent;
  /** The attached files that are not an image, a PDF or text. */
  skippedFiles: UploadedFile[];
  /** The fields that the client added through `body`. */
  body: JsonObject;
}

const protocolOptions = v.object({
  /** `project` converts each new user message to the agent's input and request settings. Default: the message. */
  input: v.optional(
    createOptionsSchema({
      project: createCallbackSchema<(input: UiMessageProjectorInput) => Awaitable<InputProjection>>(),
    }),
  ),
});

const optionsSchema = createOptionsSchema({ ...httpOptionEntries, ...protocolOptions.entries });

/** Pass `agent` to serve an agent in this process, or a fleet's client as `gateway` with the `agentId` to run. */
export type CreateUiMessageHandlerOptions = HttpHandlerOptions & v.InferInput<typeof protocolOptions>;

export type HandlerConfig = HttpHandlerConfig & v.InferOutput<typeof protocolOptions>;

export function resolveOptions(options: CreateUiMessageHandlerOptions): HandlerConfig {
  const subject = 'createUiMessageHandler';
  return resolveHttpOptions(parseOptions(optionsSchema, options, subject), subject);
}
