import { expect, onTestFinished } from 'vitest';
import { createServerSession, defineTool } from '@longhaul/sdk';
import { scriptedModel, startModelServer } from '@longhaul/sdk/testing';

export { createTempDirectory } from './temp-directory.ts';

export const never = new Promise(() => {});

export function createLatch() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

export const rejectOnAbort = (signal) =>
  new Promise((_, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener('abort', () => reject(signal.reason));
  });

/** Creates a tool that appends the input of each call to its `runs` array. */
export function createRecordingTool(name, options = {}) {
  const runs = [];
  const { execute = () => `${name} done`, ...rest } = options;
  const defined = defineTool({
    name,
    description: `The ${name} tool`,
    parameters: { type: 'object' },
    kind: 'execute',
    ...rest,
    execute(input, context) {
      runs.push(input);
      return execute(input, context);
    },
  });
  return { ...defined, runs };
}

export const callTools = (...names) => ({
  toolCalls: names.map((each) => (typeof each === 'string' ? { name: each } : { name: each[0], input: each[1] })),
});

export async function openSession(script, options = {}) {
  const model = scriptedModel(script);
  const session = await createServerSession({ provider: model, model: 'test', ...options });
  onTestFinished(() => session.close({ timeoutMs: 0 }).catch(() => {}));
  return { session, model };
}

/** Reads a stream to its end, and asserts that its last event is its only `result` or `error`. */
export async function drainStream(stream, onEvent: (event) => unknown = () => {}) {
  const events = [];
  for await (const event of stream) {
    events.push(event);
    await onEvent(event);
  }
  expect(events.filter(({ type }) => type === 'result' || type === 'error')).toEqual([events.at(-1)]);
  return events;
}

export async function sendAndDrain(session, message = 'Go', options = {}) {
  await session.send(message, options);
  return drainStream(session.stream());
}

export const filterByType = (events, type) => events.filter((event) => event.type === type);
export const getLastModelMessages = (model) => model.requests.at(-1).messages;
export const getUserContents = (messages) =>
  messages.filter(({ role }) => role === 'user').map(({ content }) => content);

/** Starts a validating model server. The test fails if the server rejected any request. */
export async function startStrictServer(script, options = {}) {
  const server = await startModelServer({ script, ...options });
  onTestFinished(async () => {
    await server.close();
    expect(server.refusals).toEqual([]);
  });
  return server;
}
