import type { JsonObject } from '@longhaul/core';
import * as v from 'valibot';
import {
  type ResolvedReply,
  argumentsJson,
  type Dialect,
  assertRequest,
  History,
  describeMediaUrl,
  objectSchema,
  createOpenAiError,
  parseRequest,
  toolName,
} from './dialect.ts';

const callId = v.pipe(v.string(), v.nonEmpty(), v.maxLength(40));
// Gateways accept Claude's cache marker on a content part.
const cacheable = { cache_control: v.optional(v.looseObject({ type: v.literal('ephemeral') })) };
const text = v.strictObject({ type: v.literal('text'), text: v.pipe(v.string(), v.nonEmpty()), ...cacheable });
const part = v.variant('type', [
  text,
  v.strictObject({ type: v.literal('image_url'), image_url: v.object({ url: v.string() }), ...cacheable }),
  v.strictObject({
    type: v.literal('file'),
    file: v.object({ filename: v.string(), file_data: v.string() }),
    ...cacheable,
  }),
]);
const stringAsParts = v.pipe(
  v.string(),
  v.transform((value) => [{ type: 'text' as const, text: value }]),
);
const textOnly = v.union([stringAsParts, v.array(text)]);
const toolCall = v.looseObject({
  id: callId,
  type: v.literal('function'),
  function: v.strictObject({ name: toolName, arguments: argumentsJson }),
});
const tool = v.strictObject({
  type: v.literal('function'),
  function: v.looseObject({ name: toolName, parameters: objectSchema }),
});
const request = v.looseObject({
  model: v.string(),
  stream: v.literal(true),
  tools: v.optional(v.pipe(v.array(tool), v.nonEmpty())),
  messages: v.array(
    v.variant('role', [
      v.strictObject({ role: v.picklist(['system', 'developer']), content: textOnly }),
      v.strictObject({
        role: v.literal('user'),
        content: v.union([stringAsParts, v.pipe(v.array(part), v.nonEmpty())]),
      }),
      v.strictObject({ role: v.literal('tool'), tool_call_id: callId, content: textOnly }),
      v.strictObject({
        role: v.literal('assistant'),
        content: v.nullish(textOnly),
        reasoning_content: v.optional(v.string()),
        reasoning: v.optional(v.string()),
        reasoning_details: v.optional(v.array(v.unknown())),
        tool_calls: v.optional(v.pipe(v.array(toolCall), v.nonEmpty())),
      }),
    ]),
  ),
});

type Part = v.InferOutput<typeof part>;

const joinText = (parts: Part[]): string => parts.flatMap((each) => (each.type === 'text' ? each.text : [])).join('\n');
const listMedia = (parts: Part[]): string[] =>
  parts.flatMap((each) =>
    each.type === 'text' ? [] : describeMediaUrl(each.type === 'file' ? each.file.file_data : each.image_url.url),
  );

function readRequest(raw: unknown): ReturnType<Dialect['readRequest']> {
  const body = parseRequest(request, raw);
  const history = new History();
  let system = '';
  for (const message of body.messages) {
    if (message.role === 'user') history.addUserMessage(joinText(message.content), listMedia(message.content));
    else if (message.role === 'tool') history.addResult(message.tool_call_id, joinText(message.content), []);
    else if (message.role === 'assistant') {
      const assistantText = joinText(message.content ?? []);
      assertRequest(assistantText || message.tool_calls, 'an assistant message must have either content or tool_calls');
      history.assertNoOpenCalls();
      const assistant = history.getAssistantMessage();
      assistant.text += assistantText;
      assistant.reasoning += message.reasoning_content ?? message.reasoning ?? '';
      for (const call of message.tool_calls ?? [])
        history.addCall(call.id, call.function.name, call.function.arguments);
    } else system += joinText(message.content);
  }
  const tools = body.tools?.map((each) => each.function.name) ?? [];
  return { model: body.model, system, tools, messages: history.finish() };
}

const encodeData = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

function encodeEvents({ id, model, text, reasoning, calls, finish, usage }: ResolvedReply, body: JsonObject): string[] {
  const encodeChunk = (rest: object): string =>
    encodeData({ id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model, ...rest });
  const encodeChoice = (delta: object, finish_reason: string | null = null): string =>
    encodeChunk({ choices: [{ index: 0, delta, finish_reason }] });
  const counts = {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
  };
  return [
    encodeChoice({ role: 'assistant', content: '' }),
    ...reasoning.map((reasoning_content) => encodeChoice({ reasoning_content })),
    ...text.map((content) => encodeChoice({ content })),
    ...calls.flatMap((call, index) => [
      encodeChoice({
        tool_calls: [{ index, id: call.id, type: 'function', function: { name: call.name, arguments: '' } }],
      }),
      ...call.fragments.map((fragment) => encodeChoice({ tool_calls: [{ index, function: { arguments: fragment } }] })),
    ]),
    encodeChoice({}, finish === 'refusal' ? 'content_filter' : (finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'))),
    ...(body.stream_options ? [encodeChunk({ choices: [], usage: counts })] : []),
    'data: [DONE]\n\n',
  ];
}

export const chatDialect: Dialect = {
  readRequest,
  encodeEvents,
  createErrorBody: createOpenAiError,
  overloadEvent: encodeData(createOpenAiError('server_error', 'The server is overloaded.')),
};
