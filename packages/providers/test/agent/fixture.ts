import { onTestFinished } from 'vitest';
import { createAgent, defineTool } from '@longhaul/sdk';
import { startModelServer } from '@longhaul/sdk/testing';

export const PROTOCOLS = ['anthropic', 'responses', 'chat'];
export const FAST_RETRY = { baseDelayMs: 1, maxDelayMs: 5 };

export async function startServer(script, options = {}) {
  const server = await startModelServer({ script, ...options });
  onTestFinished(() => server.close());
  return server;
}

/** Creates a script that returns `replies` in order, and then "Done". */
export const replyInOrder =
  (...replies) =>
  (_conversation, index) =>
    replies[index] ?? 'Done';

export const encodeSse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

export const createChatStream = (deltas, finish_reason = 'stop') => ({
  raw: `${encodeSse(...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ delta: {}, finish_reason }] })}data: [DONE]\n\n`,
});

/** Creates a tool that records each run in `runs`. */
export function createRecordingTool(name, runs, output = () => 'ok') {
  return defineTool({
    name,
    description: `The ${name} tool`,
    parameters: { type: 'object' },
    kind: 'execute',
    execute: async (input, { idempotencyKey }) => {
      runs.push({ name, input, idempotencyKey });
      return output(input);
    },
  });
}

/** Creates an agent with the tool `work`, connected to a strict server. */
export async function setUpAgent(wire, script, { provider = {}, output, toolNames = ['work'], ...options } = {}) {
  const server = await startServer(script);
  const runs = [];
  const logs = [];
  const createLogMethod = (level) => (message, fields) => logs.push({ level, message, ...fields });
  const definition = {
    provider: { ...server.config(wire), retry: FAST_RETRY, ...provider },
    model: 'model',
    tools: toolNames.map((name) => createRecordingTool(name, runs, output)),
    permissionMode: 'yolo',
    logger: {
      debug: createLogMethod('debug'),
      info: createLogMethod('info'),
      warn: createLogMethod('warn'),
      error: createLogMethod('error'),
    },
    ...options,
  };
  return { server, runs, logs, definition, agent: createAgent(definition) };
}

export async function collectEvents(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  const filterByType = (type) => events.filter((event) => event.type === type);
  const joinDeltas = (type) =>
    filterByType(type)
      .map(({ delta }) => delta)
      .join('');
  return { events, filterByType, last: events.at(-1), text: joinDeltas('content'), thinking: joinDeltas('thinking') };
}
