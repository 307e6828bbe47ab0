// Encoders for the three streaming protocols of the benchmark's model server.
import { DELTA, MODEL } from './measured/shared/fixture.js';

export const PROTOCOLS = ['anthropic', 'chat', 'responses'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface Reply {
  id: string;
  inputTokens: number;
  textDeltas: number;
  /** `parts` are the streamed pieces of the arguments' JSON. */
  call?: { name: string; parts: string[] };
}

export interface ProtocolEncoder {
  /** Occurs once in a request for each tool result in its history. */
  resultMarker: string;
  encodeStart(reply: Reply): string;
  encodeTextDelta(reply: Reply): string;
  encodeEnd(reply: Reply): string;
}

const encodeEvent = (type: string, fields?: object): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;

const anthropic: ProtocolEncoder = {
  resultMarker: '"tool_use_id"',
  encodeStart: ({ id, inputTokens }) =>
    encodeEvent('message_start', {
      message: {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        model: MODEL,
        content: [],
        stop_reason: null,
        stop_sequence: null,
        usage: { input_tokens: inputTokens, output_tokens: 1 },
      },
    }) + encodeEvent('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
  encodeTextDelta: () => encodeEvent('content_block_delta', { index: 0, delta: { type: 'text_delta', text: DELTA } }),
  encodeEnd({ id, call }) {
    let out = encodeEvent('content_block_stop', { index: 0 });
    if (call) {
      const block = { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} };
      out += encodeEvent('content_block_start', { index: 1, content_block: block });
      for (const part of call.parts) {
        out += encodeEvent('content_block_delta', {
          index: 1,
          delta: { type: 'input_json_delta', partial_json: part },
        });
      }
      out += encodeEvent('content_block_stop', { index: 1 });
    }
    const delta = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
    return out + encodeEvent('message_delta', { delta, usage: { output_tokens: 10 } }) + encodeEvent('message_stop');
  },
};

const encodeChunk = (id: string, fields: object): string =>
  `data: ${JSON.stringify({ id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1700000000, model: MODEL, ...fields })}\n\n`;
const encodeChoice = (id: string, delta: object, finish: string | null = null): string =>
  encodeChunk(id, { choices: [{ index: 0, delta, finish_reason: finish }] });

const chat: ProtocolEncoder = {
  resultMarker: '"tool_call_id"',
  encodeStart: ({ id }) => encodeChoice(id, { role: 'assistant', content: '' }),
  encodeTextDelta: ({ id }) => encodeChoice(id, { content: DELTA }),
  encodeEnd({ id, inputTokens, call }) {
    let out = '';
    if (call) {
      const started = { index: 0, id: `call_${id}`, type: 'function', function: { name: call.name, arguments: '' } };
      out += encodeChoice(id, { tool_calls: [started] });
      for (const part of call.parts)
        out += encodeChoice(id, { tool_calls: [{ index: 0, function: { arguments: part } }] });
    }
    const usage = { prompt_tokens: inputTokens, completion_tokens: 10, total_tokens: inputTokens + 10 };
    return `${out}${encodeChoice(id, {}, call ? 'tool_calls' : 'stop')}${encodeChunk(id, { choices: [], usage })}data: [DONE]\n\n`;
  },
};

const createResponse = (id: string, fields: object): object => ({
  response: { id: `resp_${id}`, object: 'response', created_at: 1700000000, model: MODEL, ...fields },
});
const createMessage = (id: string, status: string, content: object[]): object => ({
  id: `msg_${id}`,
  type: 'message',
  role: 'assistant',
  status,
  content,
});
const createTextPart = (text: string): object => ({ type: 'output_text', text, annotations: [] });
const getTextLocation = (id: string): object => ({ item_id: `msg_${id}`, output_index: 0, content_index: 0 });

const responses: ProtocolEncoder = {
  resultMarker: '"function_call_output"',
  encodeStart: ({ id }) =>
    encodeEvent('response.created', createResponse(id, { status: 'in_progress', output: [] })) +
    encodeEvent('response.output_item.added', { output_index: 0, item: createMessage(id, 'in_progress', []) }) +
    encodeEvent('response.content_part.added', { ...getTextLocation(id), part: createTextPart('') }),
  encodeTextDelta: ({ id }) => encodeEvent('response.output_text.delta', { ...getTextLocation(id), delta: DELTA }),
  encodeEnd({ id, inputTokens, textDeltas, call }) {
    const text = DELTA.repeat(textDeltas);
    const output = [createMessage(id, 'completed', [createTextPart(text)])];
    let out =
      encodeEvent('response.output_text.done', { ...getTextLocation(id), text }) +
      encodeEvent('response.content_part.done', { ...getTextLocation(id), part: createTextPart(text) }) +
      encodeEvent('response.output_item.done', { output_index: 0, item: output[0] });
    if (call) {
      const item = { id: `fc_${id}`, type: 'function_call', call_id: `call_${id}`, name: call.name };
      const finished = { ...item, status: 'completed', arguments: call.parts.join('') };
      const callLocation = { item_id: item.id, output_index: 1 };
      out += encodeEvent('response.output_item.added', {
        output_index: 1,
        item: { ...item, status: 'in_progress', arguments: '' },
      });
      for (const delta of call.parts)
        out += encodeEvent('response.function_call_arguments.delta', { ...callLocation, delta });
      out += encodeEvent('response.function_call_arguments.done', { ...callLocation, arguments: finished.arguments });
      out += encodeEvent('response.output_item.done', { output_index: 1, item: finished });
      output.push(finished);
    }
    const usage = {
      input_tokens: inputTokens,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: 10,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: inputTokens + 10,
    };
    return out + encodeEvent('response.completed', createResponse(id, { status: 'completed', output, usage }));
  },
};

export const ENCODER_BY_PATH: Record<string, ProtocolEncoder> = {
  '/v1/messages': anthropic,
  '/v1/chat/completions': chat,
  '/v1/responses': responses,
};
