import type { JsonObject, JsonValue, MessageContent, ToolSpec } from '@longhaul/core';
import { convertUploadedFile, HttpRequestError, parseRequestValue, type UploadedFile } from '@longhaul/core/http';
import { isJsonObject } from '@longhaul/core/internal';
import * as v from 'valibot';
import { simplifyContent } from '../convert/content.ts';

const jsonValue = v.custom<JsonValue>(() => true); // The body was parsed from JSON.
export const idSchema = v.pipe(v.string(), v.regex(/^.{1,200}$/s, 'must have 1 to 200 characters.'));

// Parts are validated only where they are used, because most of the history is ignored.
const messageSchema = v.object({
  id: v.string(),
  role: v.picklist(['system', 'user', 'assistant']),
  parts: v.custom<unknown[]>(Array.isArray, 'must be an array.'),
});

const bodySchema = v.objectWithRest(
  {
    id: idSchema,
    messages: v.array(messageSchema),
    trigger: v.optional(v.picklist(['submit-message', 'regenerate-message']), 'submit-message'),
    messageId: v.nullish(v.string()),
    priority: v.optional(v.picklist(['now', 'next', 'later'])),
    tools: v.optional(
      v.record(
        v.string(),
        v.object({
          description: v.optional(v.string(), ''),
          parameters: v.optional(v.custom<JsonObject>(isJsonObject)),
        }),
      ),
      {},
    ),
  },
  jsonValue,
);

const userMessageSchema = v.object({
  id: idSchema,
  parts: v.array(
    v.variant('type', [
      v.object({ type: v.literal('text'), text: v.string() }),
      v.object({ type: v.literal('file'), mediaType: v.string(), url: v.string(), filename: v.optional(v.string()) }),
      v.object({ type: v.pipe(v.string(), v.startsWith('data-')) }),
    ]),
  ),
});

const answeredPartSchema = v.variant('state', [
  v.object({
    state: v.literal('approval-responded'),
    toolCallId: v.string(),
    approval: v.object({ id: v.string(), approved: v.boolean(), reason: v.optional(v.string()) }),
  }),
  v.object({ state: v.literal('output-available'), toolCallId: v.string(), output: v.optional(jsonValue) }),
  v.object({ state: v.literal('output-error'), toolCallId: v.string(), errorText: v.string() }),
]);

export type AnsweredPart = v.InferOutput<typeof answeredPartSchema>;

export interface UserInput {
  id: string;
  content: MessageContent;
  skippedFiles: UploadedFile[];
}

/** A validated POST of `useChat`, reduced to the fields that a client is allowed to influence. */
export interface ChatRequest extends Pick<v.InferOutput<typeof bodySchema>, 'trigger' | 'messageId' | 'priority'> {
  threadId: string;
  /** The user messages after the last assistant message. Earlier ones are never submitted, even if the log lacks them. */
  inputs: UserInput[];
  /** The parts of the client's assistant messages, not yet validated. */
  assistantParts: unknown[];
  tools: ToolSpec[];
  body: JsonObject;
}

export function parseChatRequest(value: unknown, frontendTools: readonly string[]): ChatRequest {
  const { id, messages, trigger, messageId, priority, tools, ...body } = parseRequestValue(
    bodySchema,
    value,
    'The chat request',
  );
  const unanswered = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return {
    threadId: id,
    trigger,
    messageId,
    priority,
    body,
    inputs: unanswered.filter(({ role }) => role === 'user').map(parseUserMessage),
    assistantParts: messages.flatMap(({ role, parts }) => (role === 'assistant' ? parts : [])),
    tools: Object.entries(tools).map(([name, { description, parameters }]) => {
      if (frontendTools.includes(name)) return { name, description, inputSchema: { type: 'object', ...parameters } };
      throw new HttpRequestError(
        400,
        `The client offered the tool ${JSON.stringify(name.slice(0, 80))}. List it in "frontendTools".`,
      );
    }),
  };
}

/** Returns the client's approval response or tool output for call `toolCallId`, if it has one. */
export function findAnsweredPart({ assistantParts }: ChatRequest, toolCallId: string): AnsweredPart | undefined {
  const part = assistantParts.findLast((each) => isJsonObject(each) && each.toolCallId === toolCallId);
  const { state, providerExecuted } = Object(part);
  const isOutput = (state === 'output-available' || state === 'output-error') && providerExecuted !== true;
  if (state !== 'approval-responded' && !isOutput) return undefined;
  return parseRequestValue(answeredPartSchema, part, `The tool part "${toolCallId}"`);
}

function parseUserMessage(message: unknown): UserInput {
  const { id, parts } = parseRequestValue(userMessageSchema, message, 'A user message');
  const skippedFiles: UploadedFile[] = [];
  const content = parts.flatMap((part) => {
    if ('text' in part) return part.text === '' ? [] : { type: 'text' as const, text: part.text };
    if (!('url' in part)) return [];
    const converted = convertUploadedFile({ mediaType: part.mediaType, url: part.url, name: part.filename });
    if (converted.skipped) skippedFiles.push(converted.skipped);
    return converted.part;
  });
  return { id, content: simplifyContent(content), skippedFiles };
}
