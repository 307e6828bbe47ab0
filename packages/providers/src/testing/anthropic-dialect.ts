import * as v from 'valibot';
import { assertImagesValid, assertServerToolsPaired } from './anthropic-rules.ts';
import {
  type ResolvedReply,
  type Dialect,
  assertRequest,
  History,
  jsonObject,
  encodeNamedEvent,
  objectSchema,
  parseRequest,
  signReasoning,
  toolName,
} from './dialect.ts';

const MAX_CACHE_MARKERS = 4;
const MAX_IMAGE_CHARS = 5 * 1024 * 1024;

const cacheable = { cache_control: v.optional(v.looseObject({ type: v.literal('ephemeral') })) };
const nonBlankText = v.pipe(v.string(), v.regex(/\S/, 'text content blocks must contain non-whitespace text'));
const callId = v.pipe(v.string(), v.regex(/^[\w-]+$/));
const text = v.strictObject({
  type: v.literal('text'),
  text: nonBlankText,
  citations: v.optional(v.unknown()),
  ...cacheable,
});
const image = v.strictObject({
  type: v.literal('image'),
  source: v.variant('type', [
    v.strictObject({ type: v.literal('url'), url: v.string() }),
    v.strictObject({
      type: v.literal('base64'),
      media_type: v.picklist(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
      data: v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_IMAGE_CHARS, 'image exceeds 5 MB maximum')),
    }),
  ]),
  ...cacheable,
});
const pdf = v.strictObject({
  type: v.literal('document'),
  source: v.strictObject({ type: v.literal('base64'), media_type: v.literal('application/pdf'), data: v.string() }),
  title: v.optional(v.string()),
  ...cacheable,
});
const content = v.variant('type', [text, image, pdf]);
const stringAsBlocks = v.pipe(
  nonBlankText,
  v.transform((value) => [{ type: 'text' as const, text: value }]),
);
const toolResult = v.strictObject({
  type: v.literal('tool_result'),
  tool_use_id: callId,
  content: v.optional(v.union([stringAsBlocks, v.array(content)])),
  is_error: v.optional(v.boolean()),
  toolset_name: v.optional(v.string()),
  ...cacheable,
});
const assistantBlock = v.variant('type', [
  text,
  v.strictObject({ type: v.literal('thinking'), thinking: v.string(), signature: v.string() }),
  v.strictObject({ type: v.literal('redacted_thinking'), data: v.string() }),
  v.strictObject({
    type: v.literal('tool_use'),
    id: callId,
    name: toolName,
    input: jsonObject,
    caller: v.optional(jsonObject),
    toolset_name: v.optional(v.string()),
    ...cacheable,
  }),
  v.looseObject({ type: v.picklist(['server_tool_use', 'web_search_tool_result', 'mcp_tool_use', 'mcp_tool_result']) }),
  v.looseObject({ type: v.literal('compaction'), content: v.string() }),
]);
const emptyContentMessage = 'all messages must have non-empty content';
const request = v.looseObject({
  model: v.string(),
  max_tokens: v.pipe(v.number(), v.minValue(1)),
  stream: v.literal(true),
  system: v.optional(v.union([stringAsBlocks, v.array(text)])),
  thinking: v.optional(
    v.looseObject({ type: v.string(), budget_tokens: v.optional(v.pipe(v.number(), v.minValue(1024))) }),
  ),
  tools: v.optional(
    v.array(
      v.union([
        v.looseObject({ type: v.string(), name: toolName }),
        v.looseObject({ name: toolName, input_schema: objectSchema }),
      ]),
    ),
  ),
  messages: v.array(
    v.variant('role', [
      v.strictObject({
        role: v.literal('user'),
        content: v.union([
          stringAsBlocks,
          v.pipe(v.array(v.variant('type', [content, toolResult])), v.nonEmpty(emptyContentMessage)),
        ]),
      }),
      v.strictObject({
        role: v.literal('assistant'),
        content: v.union([stringAsBlocks, v.pipe(v.array(assistantBlock), v.nonEmpty(emptyContentMessage))]),
      }),
    ]),
  ),
});

type Content = v.InferOutput<typeof content>;

const joinText = (blocks: Content[] = []): string =>
  blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
const listMedia = (blocks: Content[] = []): string[] =>
  blocks.flatMap((block) =>
    block.type === 'text' ? [] : 'url' in block.source ? block.source.url : block.source.media_type,
  );

function readRequest(raw: unknown): ReturnType<Dialect['readRequest']> {
  const body = parseRequest(request, raw);
  assertServerToolsPaired(body.messages);
  assertImagesValid(body.messages);
  const history = new History();
  const tools = body.tools ?? [];
  assertRequest(
    (body.thinking?.budget_tokens ?? 0) < body.max_tokens,
    '`max_tokens` must be greater than `thinking.budget_tokens`',
  );
  for (const { input_schema: schema } of tools) {
    const names = v.is(v.object({ properties: jsonObject }), schema) ? Object.keys(schema.properties) : [];
    assertRequest(
      names.every((name) => /^[\w.-]{1,64}$/.test(name)),
      'input_schema.properties: a key is not a plain name',
    );
  }
  const blocks = [...tools, ...(body.system ?? []), ...body.messages.flatMap((message): object[] => message.content)];
  assertRequest(
    blocks.filter((block) => 'cache_control' in block).length <= MAX_CACHE_MARKERS,
    'at most 4 blocks may have cache_control',
  );
  for (const message of body.messages) {
    if (message.role === 'user') {
      const userBlocks: Content[] = [];
      for (const block of message.content) {
        if (block.type !== 'tool_result') userBlocks.push(block);
        else {
          assertRequest(userBlocks.length === 0, '`tool_result` blocks must come first in their message');
          history.addResult(
            block.tool_use_id,
            joinText(block.content),
            listMedia(block.content),
            block.is_error ?? false,
          );
        }
      }
      history.assertNoOpenCalls();
      if (userBlocks.length > 0) history.addUserMessage(joinText(userBlocks), listMedia(userBlocks));
      continue;
    }
    history.assertNoOpenCalls();
    assertRequest(
      message.content.at(-1)?.type !== 'thinking',
      'the final block in an assistant message cannot be `thinking`',
    );
    const assistant = history.getAssistantMessage();
    for (const block of message.content) {
      if (block.type === 'text') assistant.text += block.text;
      else if (block.type === 'tool_use') {
        assertRequest(tools.length > 0, 'requests which include `tool_use` blocks must define `tools`');
        history.addCall(block.id, block.name, block.input);
      } else if (block.type === 'thinking') {
        assertRequest(
          block.signature === signReasoning(body.model, block.thinking),
          'Invalid `signature` in `thinking` block',
        );
        assistant.reasoning += block.thinking;
      }
    }
  }
  const callableTools = v.is(v.object({ type: v.literal('none') }), body.tool_choice) ? [] : tools;
  return {
    model: body.model,
    system: joinText(body.system),
    tools: callableTools.map(({ name }) => name),
    messages: history.finish(),
  };
}

function encodeEvents({ id, model, text, reasoning, calls, finish, usage }: ResolvedReply): string[] {
  const blocks: { start: object; deltas: object[] }[] = [];
  if (reasoning.length > 0) {
    const deltas = reasoning.map((thinking) => ({ type: 'thinking_delta', thinking }));
    const signed = { type: 'signature_delta', signature: signReasoning(model, reasoning.join('')) };
    blocks.push({ start: { type: 'thinking', thinking: '', signature: '' }, deltas: [...deltas, signed] });
  }
  if (text.length > 0) {
    blocks.push({
      start: { type: 'text', text: '' },
      deltas: text.map((delta) => ({ type: 'text_delta', text: delta })),
    });
  }
  for (const call of calls) {
    const deltas = call.fragments.map((partial_json) => ({ type: 'input_json_delta', partial_json }));
    blocks.push({ start: { type: 'tool_use', id: call.id, name: call.name, input: {} }, deltas });
  }
  const input = {
    input_tokens: usage.inputTokens - usage.cacheReadTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: 0,
    output_tokens: 1,
  };
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    stop_reason: null,
    usage: input,
  };
  const stop_reason = finish === 'length' ? 'max_tokens' : (finish ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
  return [
    encodeNamedEvent('message_start', { message }),
    ...blocks.flatMap(({ start, deltas }, index) => [
      encodeNamedEvent('content_block_start', { index, content_block: start }),
      ...deltas.map((delta) => encodeNamedEvent('content_block_delta', { index, delta })),
      encodeNamedEvent('content_block_stop', { index }),
    ]),
    encodeNamedEvent('message_delta', {
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.outputTokens },
    }),
    encodeNamedEvent('message_stop'),
  ];
}

export const anthropicDialect: Dialect = {
  readRequest,
  encodeEvents,
  createErrorBody: (type, message, fields) => ({ type: 'error', error: { type, message, ...fields } }),
  overloadEvent: encodeNamedEvent('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
};
