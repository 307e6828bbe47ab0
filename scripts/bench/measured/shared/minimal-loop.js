// The minimal agent loop of the baselines and DBOS. It has no validation, retries or hooks.
import { API_KEY, MAX_TOKENS, MAX_TURNS, MODEL, SYSTEM, jsonSchema } from './fixture.js';

export const dialects = {
  anthropic: {
    path: '/v1/messages',
    historyKey: 'messages',
    headers: { 'content-type': 'application/json', 'x-api-key': API_KEY, 'anthropic-version': '2023-06-01' },
    createParams: (tools) => ({
      model: MODEL,
      max_tokens: MAX_TOKENS,
      stream: true,
      system: SYSTEM,
      tools: tools.map(({ name, description }) => ({ name, description, input_schema: jsonSchema })),
    }),
    createHistory: (prompt) => [{ role: 'user', content: prompt }],
    applyEvent(reply, event, onDelta) {
      if (event.type === 'content_block_delta') {
        if (event.delta.type === 'text_delta') {
          reply.text += event.delta.text;
          onDelta(event.delta.text);
        } else reply.calls.at(-1).json += event.delta.partial_json;
      } else if (event.type === 'content_block_start' && event.content_block.type === 'tool_use') {
        reply.calls.push({ id: event.content_block.id, name: event.content_block.name, json: '' });
      }
    },
    encodeTurn: ({ text, calls }, outputs) => [
      {
        role: 'assistant',
        content: [
          { type: 'text', text },
          ...calls.map(({ id, name, json }) => ({ type: 'tool_use', id, name, input: JSON.parse(json) })),
        ],
      },
      {
        role: 'user',
        content: calls.map(({ id }, i) => ({ type: 'tool_result', tool_use_id: id, content: outputs[i] })),
      },
    ],
  },
  responses: {
    path: '/v1/responses',
    historyKey: 'input',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${API_KEY}` },
    createParams: (tools) => ({
      model: MODEL,
      stream: true,
      store: false,
      instructions: SYSTEM,
      tools: tools.map(({ name, description }) => ({ type: 'function', name, description, parameters: jsonSchema })),
    }),
    createHistory: (prompt) => [{ role: 'user', content: prompt }],
    applyEvent(reply, { type, delta, item }, onDelta) {
      if (type === 'response.output_text.delta') {
        reply.text += delta;
        onDelta(delta);
      } else if (type === 'response.output_item.done' && item.type === 'function_call') {
        reply.calls.push({ id: item.call_id, name: item.name, json: item.arguments });
      }
    },
    encodeTurn: ({ text, calls }, outputs) => [
      { role: 'assistant', content: text },
      ...calls.map(({ id, name, json }) => ({ type: 'function_call', call_id: id, name, arguments: json })),
      ...calls.map(({ id }, i) => ({ type: 'function_call_output', call_id: id, output: outputs[i] })),
    ],
  },
  chat: {
    path: '/v1/chat/completions',
    historyKey: 'messages',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${API_KEY}` },
    createParams: (tools) => ({
      model: MODEL,
      stream: true,
      tools: tools.map(({ name, description }) => ({
        type: 'function',
        function: { name, description, parameters: jsonSchema },
      })),
    }),
    createHistory: (prompt) => [
      { role: 'system', content: SYSTEM },
      { role: 'user', content: prompt },
    ],
    applyEvent(reply, event, onDelta) {
      const delta = event.choices[0]?.delta;
      if (delta?.content) {
        reply.text += delta.content;
        onDelta(delta.content);
      }
      for (const call of delta?.tool_calls ?? []) {
        (reply.calls[call.index] ??= { id: call.id, name: call.function.name, json: '' }).json +=
          call.function.arguments;
      }
    },
    encodeTurn: ({ text, calls }, outputs) => [
      {
        role: 'assistant',
        content: text,
        tool_calls: calls.map(({ id, name, json }) => ({ id, type: 'function', function: { name, arguments: json } })),
      },
      ...calls.map(({ id }, i) => ({ role: 'tool', tool_call_id: id, content: outputs[i] })),
    ],
  },
};

/**
 * `connect(params, historyKey)` is called once per session and returns `send(messages, onEvent)`, which makes one model call.
 * `step(name, work)` wraps each model call and each tool call.
 */
export function createMinimalLoop({ protocol, tools, connect, step = (_name, work) => work() }) {
  const dialect = dialects[protocol];
  const params = dialect.createParams(tools);
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return async ({ prompt, onDelta }) => {
    const send = connect(params, dialect.historyKey);
    const messages = dialect.createHistory(prompt);
    const callModel = async () => {
      const reply = { text: '', calls: [] };
      await send(messages, (event) => dialect.applyEvent(reply, event, onDelta));
      return reply;
    };
    for (let turn = 0; turn < MAX_TURNS; turn++) {
      const reply = await step('model', callModel);
      if (!reply.calls.length) return;
      const outputs = [];
      for (const { name, json } of reply.calls)
        outputs.push(await step('tool', () => byName.get(name).execute(JSON.parse(json))));
      messages.push(...dialect.encodeTurn(reply, outputs));
    }
  };
}

/** Minimal SSE reader: LF line ends and single-line `data: ` fields only. Returns `feed(bytes)`. */
export function createSseParser(onEvent) {
  const decoder = new TextDecoder();
  let rest = '';
  return (bytes) => {
    const text = rest + decoder.decode(bytes, { stream: true });
    let start = 0;
    for (let end; (end = text.indexOf('\n', start)) >= 0; start = end + 1) {
      if (text.startsWith('data: {', start)) onEvent(JSON.parse(text.slice(start + 'data: '.length, end)));
    }
    rest = text.slice(start);
  };
}

/** Returns `encode(messages)`. Each message is serialised a single time into a growing buffer. */
export function createBodyEncoder(params, historyKey) {
  let buffer = Buffer.allocUnsafe(16384);
  let length = 0;
  let encoded = 0;
  const appendText = (text) => {
    const needed = length + Buffer.byteLength(text) + ']}'.length;
    if (needed > buffer.length) buffer = Buffer.concat([buffer], needed * 2);
    length += buffer.write(text, length);
  };
  appendText(`${JSON.stringify(params).slice(0, -1)},"${historyKey}":[`);
  return (messages) => {
    for (; encoded < messages.length; encoded++) appendText((encoded ? ',' : '') + JSON.stringify(messages[encoded]));
    return buffer.subarray(0, length + buffer.write(']}', length));
  };
}
