import { onTestFinished } from 'vitest';
import { createProvider } from '../src/index.ts';
import { startModelServer } from '../src/testing.ts';

export const PROTOCOLS = ['anthropic', 'responses', 'chat'];
export const QUESTION = { id: 'question', role: 'user', content: 'Hello' };

/** Starts a strict server, and returns it with a provider for it and functions that make one call. */
export async function connectProvider(wire, script, options = {}, serverOptions = {}) {
  const server = await startModelServer({ script, ...serverOptions });
  onTestFinished(() => server.close());
  const provider = createProvider({ ...server.config(wire), ...options });
  const logs = [];
  const recordLog = (message, fields) => logs.push({ message, ...fields });
  const ignoreMessage = () => {};
  const callModel = (request = {}, signal = new AbortController().signal) =>
    provider.generate(
      { sessionId: 's', model: 'model', messages: [QUESTION], tools: [], ...request },
      {
        signal,
        logger: { debug: recordLog, info: recordLog, warn: recordLog, error: recordLog },
        onText: ignoreMessage,
        onThinking: ignoreMessage,
        onUsage: ignoreMessage,
      },
    );
  const captureBody = async (request) => {
    await callModel(request);
    return server.requests.at(-1).body;
  };
  return { server, provider, callModel, captureBody, logs };
}
