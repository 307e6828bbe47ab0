import { createSystemClock } from '../../src/internal.ts';
import { expect, it } from 'vitest';
import { createAgent, MemoryDurableEventStore, resumeAgentRun, snapshotRunBundle } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  rejectOnAbort,
  callTools,
  drainStream,
  filterByType,
  createRecordingTool,
} from '@longhaul/test-support/sessions';

const usage = { inputTokens: 100, outputTokens: 10 };
const createLoopingAgent = (options) =>
  createAgent({
    provider: scriptedModel(() => ({ ...callTools('look'), usage })),
    model: 'm',
    tools: [createRecordingTool('look', { kind: 'readonly' })],
    durableEventStore: new MemoryDurableEventStore(),
    ...options,
  });

it.each([
  [{}, {}, 200],
  [{ maxTurns: 2 }, { maxTurns: 5 }, 5],
  [{ limits: { maxTurns: 3 } }, { maxTurns: 9, limits: { maxTurns: 9 } }, 3],
  [{ turnPolicy: { maxTurns: 4 } }, { turnPolicy: { maxTurns: 2 } }, 2],
  [{ limits: { maxTurns: 250 } }, {}, 250],
])('stops cleanly under %j and %j after %i turns', async (agent, request, turns) => {
  expect(await createLoopingAgent(agent).run('Go', request)).toMatchObject({
    status: 'stopped',
    stopReason: 'turn_limit',
    turns,
  });
});

it.each([
  [{ maxToolCalls: 2 }, 'maxToolCalls', 3],
  [{ maxInputTokens: 200 }, 'maxInputTokens', 2],
  [{ maxOutputTokens: 25 }, 'maxOutputTokens', 3],
  [{ maxTotalTokens: 120 }, 'maxTotalTokens', 2],
  [{ maxCostUsd: 0.0005 }, 'maxCostUsd', 3],
])('fails at %j', async (limits, limit, turns) => {
  const events = await drainStream(
    createLoopingAgent({ limits, tokenBudget: { prices: { m: { input: 1, output: 10 } } } }).stream('Go'),
  );
  expect(filterByType(events, 'run_limit_exceeded')).toMatchObject([{ limit, scope: 'request' }]);
  expect([events.at(-1).code, filterByType(events, 'turn_start').length]).toEqual(['RUN_LIMIT_EXCEEDED', turns]);
});

it('counts a budget over the whole session, across reopenings', async () => {
  const agent = createLoopingAgent({ tokenBudget: { maxTotalTokens: 330 }, maxTurns: 2 });
  expect((await agent.run('Go', { sessionId: 's' })).status).toBe('stopped');
  expect(await agent.extend({}).run('Go', { sessionId: 's' })).toMatchObject({
    turns: 1,
    error: { code: 'RUN_LIMIT_EXCEEDED' },
  });
});

it('enforces a token limit by estimate when the provider reports nothing', async () => {
  const provider = {
    id: 'mute',
    generate: async () => ({
      content: [{ type: 'tool_call', id: '', name: 'look', input: {} }],
      finishReason: 'tool_calls',
    }),
  };
  const run = await createLoopingAgent({ provider, limits: { maxTotalTokens: 300 } }).run('Go');
  expect([run.error.code, run.usage]).toEqual(['RUN_LIMIT_EXCEEDED', { incomplete: true }]);
});

it('cancels a tool at maxWallTimeMs, and does not count the wait for an approval', async () => {
  const hang = createRecordingTool('look', { kind: 'readonly', execute: (_, { signal }) => rejectOnAbort(signal) });
  expect((await createLoopingAgent({ tools: [hang], limits: { maxWallTimeMs: 20 } }).run('Go')).error.code).toBe(
    'RUN_LIMIT_EXCEEDED',
  );

  let skewMs = 0;
  const clock = { ...createSystemClock(), now: () => Date.now() + skewMs };
  const agent = createLoopingAgent({
    clock,
    provider: scriptedModel([callTools('pay'), 'Done']),
    tools: [createRecordingTool('pay')],
    limits: { maxWallTimeMs: 60_000 },
  });
  const run = await agent.run('Go');
  skewMs = 3 * 86_400_000;
  expect((await resumeAgentRun(agent, run, { decision: 'approve' })).status).toBe('succeeded');
});

it("stops on the host's policy, which sees only counts, and continues the same request", async () => {
  const seen = [];
  const decideStop = (boundary) => (
    seen.push(boundary), seen.length === 2 ? { action: 'stop', reason: 'Pause' } : { action: 'continue' }
  );
  const agent = createLoopingAgent({ provider: scriptedModel([callTools(['look', { q: 'private' }]), 'Done']) });
  const run = await agent.run('private', { turnPolicy: { stop: decideStop } });
  expect(run).toMatchObject({ status: 'stopped', stopReason: 'host_policy', stopDetail: 'Pause' });
  expect(seen[1]).toMatchObject({ turn: 2, toolCalls: 1 });
  expect(JSON.stringify(seen)).not.toContain('private');

  await expect(resumeAgentRun(agent, run, { action: 'continue' })).rejects.toMatchObject({
    code: 'REQUEST_POLICY_MISSING',
  });
  const resumed = await resumeAgentRun(agent, run, { action: 'continue', turnPolicy: { stop: decideStop } });
  expect(resumed).toMatchObject({ status: 'succeeded', requestId: run.requestId, turns: 2 });
});

it.each([
  ['length', 'token_limit'],
  ['refusal', 'refusal'],
])('reports %s as a stop', async (finishReason, stopReason) => {
  const run = await createLoopingAgent({ provider: scriptedModel([{ text: 'Part', finishReason }]) }).run('Go');
  expect(run).toMatchObject({ status: 'stopped', stopReason, text: 'Part' });
});

it('does not count the time that a permission handler takes to refuse', async () => {
  let skewMs = 0;
  const agent = createLoopingAgent({
    clock: { ...createSystemClock(), now: () => Date.now() + skewMs },
    provider: scriptedModel([callTools('look'), 'Done']),
    limits: { maxWallTimeMs: 60_000 },
    permissionHandler() {
      skewMs = 3_600_000;
      return { behavior: 'deny', message: 'No' };
    },
  });
  expect((await agent.run('Go')).status).toBe('succeeded');
});

it('shows in a bundle the turn limit that a run really has', async () => {
  const agent = createLoopingAgent({ limits: { maxTurns: 210 } });
  expect([snapshotRunBundle({ agent }).limits.maxTurns, (await agent.run('Go')).turns]).toEqual([210, 210]);
});

it('refuses a new session once an agent with no store holds 10,000, and still serves those', async () => {
  const agent = createAgent({ provider: scriptedModel(['Hi']), model: 'm' });
  for (let index = 0; index < 10_000; index++) await (await agent.createSession({ sessionId: `s${index}` })).close();
  await expect(agent.run('Go', { sessionId: 'new' })).rejects.toMatchObject({ code: 'SESSION_LIMIT_REACHED' });
  expect((await agent.run('Go', { sessionId: 's0' })).text).toBe('Hi');
}, 60_000);
