import { createAgent, defineTool, MemoryDurableEventStore, resumeAgentRun, type ExecutionContext } from '@longhaul/sdk';
import { createTestClock, scriptedModel } from '@longhaul/sdk/testing';

export const DAY_MS = 86_400_000;
export const START = Date.UTC(2030, 0, 1);
export const target = { sessionId: 'invoice-7' };

export const defineDurableTool = (execute: (context: ExecutionContext) => unknown, options = {}) =>
  defineTool({
    name: 'collect',
    description: 'Collects.',
    kind: 'execute',
    durable: true,
    execute: (_input, context) => execute(context),
    ...options,
  });

/** Calls `collect` for a user message, and answers with the text of its result. */
export const callThenEcho = ({ messages }) => {
  const last = messages.at(-1);
  return last.role === 'tool' ? last.content || 'Done.' : { toolCalls: [{ name: 'collect' }] };
};

/** Each action uses a new agent, as a new process would, so that only the log survives a wait. */
export function createFixture(
  execute: (context: ExecutionContext) => unknown,
  { tool = {}, tools = [], script = callThenEcho, ...options } = {},
) {
  const clock = createTestClock({ now: START });
  const store = new MemoryDurableEventStore();
  const model = scriptedModel(script);
  const fixture = {
    clock,
    store,
    model,
    execute,
    createAgent: (overrides = {}) =>
      createAgent({
        provider: model,
        model: 'scripted',
        tools: [defineDurableTool((context) => fixture.execute(context), tool), ...tools],
        permissionRules: { allow: [{ toolName: 'collect' }] },
        durableEventStore: store,
        clock,
        ...options,
        ...overrides,
      }),
    start: () => fixture.createAgent().run('Go', target),
    resume: (resume = { action: 'continue' }) => resumeAgentRun(fixture.createAgent(), target, resume),
    async advance(durationMs: number) {
      await clock.advance(durationMs);
      return fixture.resume();
    },
    /** Stores a signal without running the session. */
    async sendSignal(name: string, payload, signalOptions?: { commandId: string }) {
      await using session = await fixture.createAgent().resumeSession(target.sessionId);
      await session.sendSignal(name, payload, signalOptions);
    },
    readEvents: async (type?: string) =>
      (await store.read(target.sessionId)).filter((event) => !type || event.type === type),
  };
  return fixture;
}
