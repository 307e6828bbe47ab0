import type { JsonObject } from '@longhaul/core';
import * as v from 'valibot';
import {
  type ResolvedReply,
  argumentsJson,
  type Dialect,
  assertRequest,
  History,
  describeMediaUrl,
  encodeNamedEvent,
  objectSchema,
  createOpenAiError,
  parseRequest,
  signReasoning,
  toolName,
} from './dialect.ts';

const callId = v.pipe(v.string(), v.nonEmpty(), v.maxLength(64));
const itemId = v.optional(v.string());
const part = v.variant('type', [
  v.strictObject({ type: v.literal('input_text'), text: v.string() }),
  v.strictObject({ type: v.literal('input_image'), image_url: v.string(), detail: v.string() }),
  v.strictObject({ type: v.literal('input_file'), filename: v.string(), file_data: v.string() }),
]);
const parts = v.union([
  v.pipe(
    v.string(),
    v.transform((text) => [{ type: 'input_text' as const, text }]),
  ),
  v.pipe(v.array(part), v.nonEmpty()),
]);
const nonEmptyText = v.pipe(v.string(), v.nonEmpty());
const outputText = v.pipe(
  v.array(v.looseObject({ type: v.literal('output_text'), text: nonEmptyText })),
  v.transform((list) => list.map(({ text }) => text).join('')),
);
const message = v.optional(v.literal('message'));
const item = v.variant('type', [
  v.variant('role', [
    v.strictObject({ type: message, role: v.picklist(['user', 'system', 'developer']), content: parts }),
    v.looseObject({
      type: message,
      role: v.literal('assistant'),
      id: itemId,
      content: v.union([nonEmptyText, outputText]),
    }),
  ]),
  v.looseObject({
    type: v.literal('reasoning'),
    id: v.string(),
    summary: v.array(v.strictObject({ type: v.literal('summary_text'), text: v.string() })),
    encrypted_content: v.nullish(v.string()),
  }),
  v.looseObject({
    type: v.literal('function_call'),
    id: itemId,
    call_id: callId,
    name: toolName,
    arguments: argumentsJson,
  }),
  v.strictObject({ type: v.literal('function_call_output'), call_id: callId, output: parts }),
  v.looseObject({ type: v.picklist(['web_search_call', 'mcp_call', 'mcp_list_tools']), id: itemId }),
]);
const tool = v.variant('type', [
  v.looseObject({ type: v.literal('function'), name: toolName, parameters: objectSchema }),
  v.looseObject({ type: v.pipe(v.string(), v.notValue('function')), name: v.optional(v.string()) }),
]);
const request = v.looseObject({
  model: v.string(),
  stream: v.literal(true),
  instructions: v.optional(v.string(), ''),
  tools: v.optional(v.array(tool), []),
  input: v.array(item),
});

type Part = v.InferOutput<typeof part>;

const joinText = (list: Part[]): string =>
  list.flatMap((each) => (each.type === 'input_text' ? each.text : [])).join('\n');
const listMedia = (list: Part[]): string[] =>
  list.flatMap((each) =>
    each.type === 'input_text' ? [] : describeMediaUrl(each.type === 'input_file' ? each.file_data : each.image_url),
  );

// An item's id is `<kind>_<response>_<index>`, with `r` as the index if the item directly follows reasoning.
const AFTER_REASONING = /^(?:msg|fc)_(\w+)_r$/;

function readRequest(raw: unknown): ReturnType<Dialect['readRequest']> {
  const { model, input, instructions, tools } = parseRequest(request, raw);
  const history = new History();
  let system = instructions;
  const getItemId = (index: number): string => {
    const candidate = input[index];
    return (candidate && 'id' in candidate && candidate.id) || '';
  };
  for (const [index, entry] of input.entries()) {
    const response = AFTER_REASONING.exec(getItemId(index))?.[1];
    assertRequest(
      !response || getItemId(index - 1) === `rs_${response}`,
      `Item '${getItemId(index)}' was provided without its required 'reasoning' item.`,
    );
    if (entry.type === 'reasoning') {
      const summary = entry.summary.map(({ text }) => text).join('');
      assertRequest(
        entry.encrypted_content,
        `Item with id '${entry.id}' not found. Items are not persisted when \`store\` is set to false.`,
      );
      assertRequest(
        entry.encrypted_content === signReasoning(model, summary),
        `The encrypted content for item ${entry.id} could not be verified.`,
      );
      // A function call's `id` is optional in OpenAI's schema, and @ai-sdk/openai never sends it.
      assertRequest(
        getItemId(index + 1) || input[index + 1]?.type === 'function_call',
        `Item '${entry.id}' of type 'reasoning' was provided without its required following item.`,
      );
      history.getAssistantMessage().reasoning += summary;
    } else if (entry.type === 'function_call') history.addCall(entry.call_id, entry.name, entry.arguments);
    else if (entry.type === 'function_call_output')
      history.addResult(entry.call_id, joinText(entry.output), listMedia(entry.output));
    else if (entry.type === 'message' || entry.type === undefined) {
      if (entry.role === 'assistant') history.getAssistantMessage().text += entry.content;
      else if (entry.role === 'user') history.addUserMessage(joinText(entry.content), listMedia(entry.content));
      else system += joinText(entry.content);
    }
  }
  return { model, system, tools: tools.map(({ name, type }) => name ?? type), messages: history.finish() };
}

interface Output {
  /** The item's initial fields. `end` holds the fields that the finished item adds. */
  start: { id: string; type: string } & JsonObject;
  end: JsonObject;
  deltaType: string;
  deltas: string[];
}

function createOutputs({ id, model, text, reasoning, calls }: ResolvedReply, encrypt: boolean): Output[] {
  const outputs: Output[] = [];
  const createItemId = (kind: string): string =>
    `${kind}_${id}_${outputs.at(-1)?.start.type === 'reasoning' ? 'r' : outputs.length}`;
  if (reasoning.length > 0) {
    const summary = reasoning.join('');
    const end = {
      summary: [{ type: 'summary_text', text: summary }],
      encrypted_content: encrypt ? signReasoning(model, summary) : null,
    };
    outputs.push({
      start: { id: `rs_${id}`, type: 'reasoning', summary: [] },
      end,
      deltaType: 'reasoning_summary_text',
      deltas: reasoning,
    });
  }
  if (text.length > 0) {
    const start = { id: createItemId('msg'), type: 'message', role: 'assistant', content: [] };
    const end = { content: [{ type: 'output_text', text: text.join(''), annotations: [] }] };
    outputs.push({ start, end, deltaType: 'output_text', deltas: text });
  }
  for (const call of calls) {
    const start = { id: createItemId('fc'), type: 'function_call', call_id: call.id, name: call.name, arguments: '' };
    outputs.push({
      start,
      end: { arguments: call.fragments.join('') },
      deltaType: 'function_call_arguments',
      deltas: call.fragments,
    });
  }
  return outputs;
}

function encodeEvents(reply: ResolvedReply, body: JsonObject): string[] {
  const { finish, usage } = reply;
  const outputs = createOutputs(
    reply,
    Array.isArray(body.include) && body.include.includes('reasoning.encrypted_content'),
  );
  const items = outputs.map(({ start, end }, index) => ({
    ...start,
    ...end,
    status: finish && index === outputs.length - 1 ? 'incomplete' : 'completed',
  }));
  const response = {
    id: `resp_${reply.id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: reply.model,
    status: 'in_progress',
    output: [],
  };
  const status = finish ? 'incomplete' : 'completed';
  const finalFields = {
    status,
    output: items,
    incomplete_details: finish ? { reason: finish === 'length' ? 'max_output_tokens' : 'content_filter' } : null,
    usage: {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cacheReadTokens },
      output_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  };
  return [
    encodeNamedEvent('response.created', { response }),
    ...outputs.flatMap(({ start, deltaType, deltas }, output_index) => [
      encodeNamedEvent('response.output_item.added', { output_index, item: start }),
      ...deltas.map((delta) =>
        encodeNamedEvent(`response.${deltaType}.delta`, {
          item_id: start.id,
          output_index,
          [deltaType.startsWith('reasoning_summary') ? 'summary_index' : 'content_index']: 0,
          delta,
        }),
      ),
      encodeNamedEvent('response.output_item.done', { output_index, item: items[output_index] }),
    ]),
    encodeNamedEvent(`response.${status}`, { response: { ...response, ...finalFields } }),
  ];
}

export const responsesDialect: Dialect = {
  readRequest,
  encodeEvents,
  createErrorBody: createOpenAiError,
  overloadEvent: encodeNamedEvent('error', { code: 'server_error', message: 'The server is overloaded.', param: null }),
};
