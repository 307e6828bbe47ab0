import type { Context } from '@ag-ui/core';
import { type Awaitable, type JsonValue, type MessageContent, SdkError } from '@longhaul/core';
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

/** A new user message, and the client state sent with it. Every field but `ownerId` and `tenantId` is untrusted client input. */
export interface AgUiProjectorInput {
  ownerId: string;
  tenantId?: string;
  threadId: string;
  /** Each of `skippedFiles` is replaced with a notice. */
  content: MessageContent;
  /** The attached files that are not an image, a PDF or text. Absent if there are none. */
  skippedFiles?: UploadedFile[];
  /** Absent when empty, and under `clientState: 'ignore'`. */
  state?: JsonValue;
  /** Empty under `clientState: 'ignore'`. */
  context: Context[];
  /** Absent when empty, and under `clientState: 'ignore'`. */
  forwardedProps?: JsonValue;
}

/** The input and request settings that the agent receives for a message. */
export type AgUiProjection = InputProjection;

const protocolOptions = v.object({
  /** `'ignore'` validates the client's state, context and tools, then discards them. Default `'honor'`. */
  inputPolicy: v.optional(
    createOptionsSchema({ clientState: v.optional(v.picklist(['honor', 'ignore']), 'honor') }),
    {},
  ),
  /** `project` converts each new user message to the agent's input. Default: the message, with the client's `context`. */
  input: v.optional(
    createOptionsSchema({ project: createCallbackSchema<(input: AgUiProjectorInput) => Awaitable<AgUiProjection>>() }),
  ),
});

const optionsSchema = createOptionsSchema({ ...httpOptionEntries, ...protocolOptions.entries });

/** Pass `agent` to serve an agent in this process, or a fleet's client as `gateway` with the `agentId` to run. */
export type CreateAgUiHandlerOptions = HttpHandlerOptions & v.InferInput<typeof protocolOptions>;

/** The validated options, with their defaults. */
export type HandlerConfig = HttpHandlerConfig & v.InferOutput<typeof protocolOptions>;

export function resolveOptions(options: CreateAgUiHandlerOptions): HandlerConfig {
  const config = resolveHttpOptions(parseOptions(optionsSchema, options, 'createAgUiHandler'), 'createAgUiHandler');
  if (config.inputPolicy.clientState === 'ignore' && config.frontendTools.length > 0) {
    throw new SdkError(
      'CONFIG_INVALID',
      `createAgUiHandler: "frontendTools" would do nothing, because "inputPolicy.clientState" is 'ignore', which discards a client's tools. Remove one of them.`,
    );
  }
  return config;
}
