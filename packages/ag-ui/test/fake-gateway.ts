import { createAgUiHandler } from '../src/index.ts';

export const createInput = (fields = {}) => ({ threadId: 't', runId: 'r', messages: [], ...fields });

export const createPost = (body, headers = {}, url = 'http://127.0.0.1/agent') =>
  new Request(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: Object.getPrototypeOf(body) === Object.prototype ? JSON.stringify(body) : body,
    duplex: 'half',
  });

/** Creates a handler whose gateway yields `snapshot` and then `events`, and records each call in `gatewayCalls`. */
export function createTestHandler({ snapshot = {}, events = () => [], ...options } = {}) {
  const gatewayCalls = [];
  const logged = [];
  const recordCall = (name) => async () => void gatewayCalls.push(name);
  const gateway = {
    send: recordCall('send'),
    decide: recordCall('decide'),
    abort: recordCall('abort'),
    async *watch({ sessionId }, { signal }) {
      gatewayCalls.push('watch');
      const empty = { status: 'idle', messages: [], pendingInputs: [], pendingDecisions: [], subagents: [], usage: {} };
      yield { type: 'snapshot', snapshot: { sessionId, ...empty, ...snapshot } };
      yield* events(signal);
    },
  };
  const logger = { error: (message) => logged.push(message) };
  const handle = createAgUiHandler({ gateway, authorize: () => ({ ownerId: 'ann' }), logger, ...options });
  return { handle, gatewayCalls, logged };
}
