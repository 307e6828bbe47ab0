import { metrics } from '@opentelemetry/api';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createAgent, ProviderError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createClient, createWorker, MemoryDurableEventStore } from '../src/index.ts';
import { createTestAgent, describeEachStore, waitUntil } from './fleet-fixture.ts';
import { closeAfterTest } from './support.ts';

const HOUR_MS = 3_600_000;
const NO_SESSIONS = {
  backlog: 0,
  oldestWaitMs: 0,
  timerLagMs: 0,
  running: 0,
  blocked: 0,
  suspended: 0,
  waiting: 0,
  failed: 0,
};
const usage = { inputTokens: 1_000, outputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0 };
const tokenBudget = { prices: { m: { input: 1, output: 10 } } };
const createTarget = (sessionId, tenantId = 'acme', agentId = 'x') => ({ agentId, sessionId, tenantId });

/** Maps each series of the Prometheus text to its value. */
async function readSeries(worker) {
  const lines = (await worker.getPrometheusMetrics()).split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(
    lines.map((line) => line.split(/ (?=\S+$)/)).map(([series, value]) => [series, Number(value)]),
  );
}

describeEachStore((createFleet) => {
  it('reports the backlog, the timer lag and each status, for the fleet and for a tenant', async () => {
    const release = Promise.withResolvers();
    const behaviors = {
      sleeping: (context) => context.sleep({ durationMs: HOUR_MS }),
      asking: (context) => context.requestApproval({ reason: 'Why' }),
      busy: () => release.promise,
    };
    const { client, startWorker, setTime } = createFleet((context) => behaviors[context.sessionId](context));
    expect(await client.getStats()).toEqual({ ...NO_SESSIONS, usage: {}, agents: [], workers: [], takeovers: 0 });
    const failing = createAgent({ id: 'y', revision: 'r7', provider: scriptedModel([]), model: 'm' });
    const execute = (context) => behaviors[context.sessionId](context);
    const worker = await startWorker({ agents: [createTestAgent(execute), failing] });
    for (const target of [
      createTarget('sleeping'),
      createTarget('asking', 'globex'),
      createTarget('failed', 'acme', 'y'),
    ]) {
      await client.result(await client.send(target, 'Go'));
    }
    const busy = await client.send(createTarget('busy'), 'Go');
    const counts = { ...NO_SESSIONS, running: 1, suspended: 1, waiting: 1, failed: 1 };
    await waitUntil(async () => expect(await client.getStats()).toMatchObject(counts));
    expect((await client.getStats()).workers).toMatchObject([
      { id: worker.id, agents: [{ id: 'x' }, { id: 'y', revision: 'r7' }] },
    ]);
    release.resolve();
    await client.result(busy);
    await worker.stop();

    await client.send(createTarget('queued', 'globex'), 'Go');
    const { inputTokens } = (await client.getUsage({ tenantId: 'globex' }))[0].usage;
    const own = { backlog: 1, timerLagMs: 0, suspended: 1, waiting: 0, failed: 0, usage: { inputTokens } };
    expect(await client.getStats({ tenantId: 'globex' })).toMatchObject({ ...own, agents: [{ agentId: 'x', ...own }] });
    setTime(new Date(Date.now() + 3 * HOUR_MS).toISOString());
    const stats = await client.getStats();
    expect(stats).toMatchObject({
      backlog: 2,
      running: 0,
      workers: [],
      agents: [{ backlog: 2 }, { agentId: 'y', failed: 1 }],
    });
    expect(stats.timerLagMs / HOUR_MS).toBeCloseTo(2, 1);
    expect(stats.oldestWaitMs / HOUR_MS).toBeCloseTo(3, 1);
  });

  it("counts a dead owner's session as backlog, then its takeover and its block", async () => {
    const reached = Promise.withResolvers();
    const execute = (context) => context.runStep('pay', () => (reached.resolve(), new Promise(() => {})));
    const { client, openStore, startWorker } = createFleet(execute);
    const source = new MemoryDurableEventStore();
    const append = vi.spyOn(source, 'append');
    const agent = createTestAgent(execute, { durableEventStore: source });
    onTestFinished(() => agent.close({ timeoutMs: 0 }));
    agent.run('Go', { sessionId: 'a' }).catch(() => {});
    await reached.promise;
    // The copy is the log of a process that died inside the step.
    const store = openStore();
    const lease = await store.acquireExecutionLease('a', { ownerId: 'dead', leaseId: 'l', ttlMs: 60_000 });
    for (const [sessionId, events, options] of append.mock.calls) {
      await store.append(sessionId, events, { ...options, executionFence: lease, signal: undefined });
    }
    await store.renewExecutionLease(lease, { ttlMs: 1 });
    await waitUntil(async () => expect(await client.getStats()).toMatchObject({ backlog: 1, running: 0 }));

    const worker = await startWorker();
    await waitUntil(async () => expect(await client.getStats()).toMatchObject({ backlog: 0, blocked: 1 }));
    expect(await readSeries(worker)).toMatchObject({
      'longhaul_takeovers_total{agent="x"}': 1,
      'longhaul_blocked_sessions{agent="x"}': 1,
    });
  });
});

describe("a worker's metrics", () => {
  async function startFleet(script, workerOptions, id = 'x') {
    const store = new MemoryDurableEventStore();
    const logger = { debug() {}, info() {}, warn: vi.fn(), error() {} };
    const agents = { helper: { description: 'Helps.' } };
    const agent = createAgent({ id, provider: scriptedModel(script), model: 'm', tokenBudget, agents });
    const worker = createWorker({ store, agents: [agent], logger, ...workerOptions });
    onTestFinished(() => worker.stop());
    await worker.start();
    const client = closeAfterTest(createClient({ store }));
    const runInput = async (sessionId, options) =>
      client.result(await client.send({ agentId: id, sessionId }, 'Go', options));
    return { store, logger, worker, client, runInput };
  }
  const DELEGATION = [
    { error: new ProviderError('Slow down.', { failureClass: 'rate_limited' }) },
    { toolCalls: [{ name: 'Task', input: { subagent_type: 'helper', prompt: 'Help' } }], usage },
    { text: 'Helped', usage },
    { text: 'Done', usage },
  ];

  it('count the tokens and cost of subagents once, in the Prometheus format', async () => {
    const { worker, runInput } = await startFleet(DELEGATION);
    await runInput('a');
    expect(await readSeries(worker)).toMatchObject({
      'longhaul_tokens_total{agent="x",model="m",type="input"}': 3_000,
      'longhaul_tokens_total{agent="x",model="m",type="output"}': 300,
      'longhaul_cost_usd_total{agent="x",model="m"}': expect.closeTo(0.006, 9),
      'longhaul_requests_total{agent="x",outcome="succeeded"}': 1,
      'longhaul_model_failures_total{agent="x",class="rate_limited"}': 1,
      'longhaul_backlog{agent="x"}': 0,
    });
  });

  it('have a bounded number of series, with escaped labels', async () => {
    const { worker, store, runInput } = await startFleet(() => ({ text: 'OK', usage }), {}, 'a"b\\c');
    for (let index = 0; index < 60; index++) {
      await runInput(`s${index}`, { model: `model-${index}` });
      const command = { type: 'input', commandId: 'c', inputId: 'i', content: 'Hi' };
      await store.postCommand({ sessionId: `t${index}`, agentId: `typo-${index}` }, command);
    }
    const series = await readSeries(worker);
    expect(series).toMatchObject({
      [String.raw`longhaul_tokens_total{agent="a\"b\\c",model="_OTHER",type="input"}`]: 10_000,
      'longhaul_backlog{agent="_OTHER"}': 60,
    });
    expect(Object.keys(series).filter((name) => /typo|model-5\d/.test(name))).toEqual([]);
  });

  it("omit the fleet's gauges while the store fails", async () => {
    const { worker, store, logger } = await startFleet([]);
    vi.spyOn(store, 'listSessions').mockRejectedValue(new Error('Down'));
    expect(await readSeries(worker)).toEqual({ longhaul_active_sessions: 0, 'longhaul_takeovers_total{agent="x"}': 0 });
    expect(logger.warn.mock.lastCall[0]).toContain('Down');
  });

  it('reach the OpenTelemetry SDK, and the counters outlive the worker', async () => {
    const reader = new (class extends MetricReader {
      async onForceFlush() {}
      async onShutdown() {}
    })();
    metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
    onTestFinished(() => metrics.disable());
    const collectPoints = async () => {
      const { resourceMetrics, errors } = await reader.collect();
      expect(errors).toEqual([]);
      return Object.fromEntries(
        resourceMetrics.scopeMetrics[0].metrics.map((each) => [each.descriptor.name, each.dataPoints]),
      );
    };
    const rateLimits = [{ provider: 'scripted', requestsPerMinute: 3 }];
    const { worker, client, runInput } = await startFleet(DELEGATION.slice(1), {
      openTelemetry: true,
      concurrency: 1,
      rateLimits,
    });
    await runInput('a');
    for (const sessionId of ['throttled', 'queued']) await client.send({ agentId: 'x', sessionId }, 'Go');
    await waitUntil(async () =>
      expect(await collectPoints()).toMatchObject({
        'longhaul.backlog': [{ attributes: { agent: 'x' }, value: 1 }, { value: 0 }],
        'longhaul.throttled_calls': [{ attributes: { provider: 'scripted' }, value: 1 }],
        'longhaul.active_sessions': [{ value: 1 }],
      }),
    );
    await worker.stop();
    expect((await collectPoints())['longhaul.tokens']).toMatchObject([
      { attributes: { agent: 'x', model: 'm', type: 'input' }, value: 3_000 },
      { attributes: { type: 'output' }, value: 300 },
    ]);
  });
});
