import { setImmediate } from 'node:timers/promises';
import { SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import * as conventions from '@opentelemetry/semantic-conventions/incubating';
import { describe, expect, it } from 'vitest';
import { JsonlDurableEventStore, ProviderError, projectLedger, projectTimeline, resumeAgentRun } from '@longhaul/sdk';
import {
  sendAndDrain,
  callTools,
  drainStream,
  never,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { captureSpans, runChild, createFixture } from './fixture.ts';

const usage = { inputTokens: 1_000, outputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0 };
const PRICED_OPTIONS = { tokenBudget: { prices: { test: { input: 1, output: 10 } } } };
const createFailure = (failureClass) => ({ error: new ProviderError('It failed.', { failureClass }) });
const describeSteps = ({ steps }) => steps.map(({ kind, name, status }) => `${kind} ${name} ${status}`);
const approveCall = (agent) => resumeAgentRun(agent, { sessionId: 's' }, { decision: 'approve' });
const delegation = [
  { ...callTools(['Task', { subagent_type: 'helper', prompt: 'Help' }]), usage },
  { text: 'Helped', usage },
  { text: 'Done', usage },
];
const agents = { helper: { description: 'Helps' } };

describe('the timeline', () => {
  it('shows retries, waits and tools in order, with the cost of each turn', async () => {
    const script = [createFailure('transient'), { ...callTools('pay'), usage }, { text: 'Paid', usage }];
    const { agent, run, log } = createFixture(script, {
      id: 'support',
      tools: [createRecordingTool('pay')],
      ...PRICED_OPTIONS,
    });
    await run();
    expect(projectTimeline(await log()).requests).toMatchObject([
      { status: 'suspended', steps: [{}, {}, { status: 'running' }] },
    ]);
    const result = await approveCall(agent);

    const timeline = projectTimeline(await log());
    const [request] = timeline.requests;
    expect(describeSteps(request)).toEqual([
      'model test failed',
      'model test succeeded',
      'wait pay succeeded',
      'tool pay succeeded',
      'model test succeeded',
    ]);
    expect(request.steps).toMatchObject([
      { failureClass: 'transient' },
      { turn: 1 },
      { outcome: 'allow_once' },
      {},
      { turn: 2 },
    ]);
    expect(request.marks.map(({ kind }) => kind)).toEqual(['suspended', 'resumed']);
    expect(request.turns.map((turn) => turn.usage.costUsd)).toEqual([0.002, 0.002]);
    expect(timeline).toMatchObject({ agentId: 'support', usage: result.usage });
    const times = [
      request.startedAt,
      ...request.steps.flatMap((step) => [step.startedAt, step.endedAt]),
      request.endedAt,
    ];
    expect(times).toEqual(times.toSorted((a, b) => a - b));
  });

  it('marks a crash and its takeover, and shows the reconciled outcome', async () => {
    const directory = createTempDirectory();
    const durableEventStore = new JsonlDurableEventStore(directory);
    await runChild('pay', directory);
    const pay = createRecordingTool('pay', { reconcile: () => ({ status: 'completed', result: 'Paid' }) });
    const { agent } = createFixture(['Done'], { durableEventStore, tools: [pay] });
    await resumeAgentRun(agent, { sessionId: 's' }, { action: 'continue' });

    const [request] = projectTimeline(await durableEventStore.read('s')).requests;
    expect(describeSteps(request)).toEqual([
      'model test succeeded',
      'tool pay interrupted',
      'tool pay succeeded',
      'model test succeeded',
    ]);
    expect(request.marks).toMatchObject([{ kind: 'crash', at: request.steps[1].endedAt }, { kind: 'takeover' }]);
    expect(request.steps[2].reconciled).toBe(true);
  });

  it('counts a turn that a handoff interrupted once, and marks no crash', async () => {
    const { agent, run, log } = createFixture([() => agent.close().then(() => never), 'Done']);
    await expect(run()).rejects.toMatchObject({ code: 'SESSION_HANDED_OFF' });
    const result = await resumeAgentRun(agent, { sessionId: 's' }, { action: 'continue' });
    const [request] = projectTimeline(await log()).requests;
    expect(request).toMatchObject({ turnCount: result.turns, marks: [{ kind: 'handoff' }, { kind: 'resumed' }] });
    expect(request.usage).toEqual(result.usage);
  });

  it('shows a subagent and its usage', async () => {
    const { run, log } = createFixture(delegation, { agents, ...PRICED_OPTIONS });
    const result = await run();
    const [request] = projectTimeline(await log()).requests;
    const step = request.steps.find(({ kind }) => kind === 'subagent');
    expect(step).toMatchObject({ name: 'helper', status: 'succeeded', usage: { costUsd: 0.002 } });
    expect(request.usage).toEqual(result.usage);
    expect(projectTimeline(await log(step.id)).parent).toEqual({ sessionId: 's', agent: 'helper' });
  });

  it('shows compactions', async () => {
    const read = createRecordingTool('read', { kind: 'readonly', execute: () => 'word '.repeat(4_000) });
    const { run, log } = createFixture([callTools('read'), callTools('read'), callTools('read'), 'Done'], {
      tools: [read],
      maxContextTokens: 16_000,
    });
    await run();
    expect(projectTimeline(await log()).requests[0].steps).toContainEqual(
      expect.objectContaining({ kind: 'compaction' }),
    );
  });

  it('holds payloads only on request', async () => {
    const tools = [
      createRecordingTool('read', { kind: 'readonly', execute: () => 'PRIVATE result' }),
      createRecordingTool('fail', { kind: 'readonly', execute: () => Promise.reject(new Error('PRIVATE error')) }),
    ];
    const guardrails = [
      { name: 'note', stage: 'input', evaluate: () => ({ action: 'allow', reason: 'PRIVATE reason' }) },
    ];
    const { run, log } = createFixture([callTools(['read', { q: 'PRIVATE argument' }], 'fail'), 'PRIVATE answer'], {
      tools,
      guardrails,
    });
    await run('PRIVATE prompt');
    const events = await log();
    expect(JSON.stringify([projectTimeline(events), projectLedger(events)])).not.toContain('PRIVATE');
    const found = JSON.stringify(projectTimeline(events, { capturePayloads: true })).match(/(?<=PRIVATE )\w+/g);
    expect(new Set(found)).toEqual(new Set(['prompt', 'reason', 'argument', 'result', 'error', 'answer']));
  });
});

describe('the ledger', () => {
  it('has a row that agrees with each result', async () => {
    const { agent, run, log } = createFixture(
      ['Hi', createFailure('quota'), { text: 'Cut', finishReason: 'length' }, callTools('pay')],
      {
        tools: [createRecordingTool('pay')],
      },
    );
    const decideStop = () => ({ action: 'stop', reason: 'Out of hours' });
    const results = [await run(), await run(), await run(), await run('Go', { turnPolicy: { stop: decideStop } })];
    await run();
    results.push(await resumeAgentRun(agent, { sessionId: 's' }, { decision: 'deny' }));

    const rows = projectLedger(await log());
    expect(rows.map((row) => [row.status, row.stopReason ?? row.failureClass])).toEqual([
      ['succeeded', undefined],
      ['failed', 'quota'],
      ['stopped', 'token_limit'],
      ['stopped', 'host_policy'],
      ['denied', undefined],
    ]);
    const pickSharedFields = ({ requestId, status, usage, stopDetail, error }) => ({
      requestId,
      status,
      usage,
      stopDetail,
      error,
    });
    expect(rows.map(pickSharedFields)).toEqual(results.map(pickSharedFields));
  });

  it('clears stopReason once the request has been continued', async () => {
    let stops = 1;
    const decideStop = () => (stops-- > 0 ? { action: 'stop', reason: 'Wait' } : { action: 'continue' });
    const { agent, run, log } = createFixture(['Done'], { turnPolicy: { stop: decideStop } });
    await run();
    await resumeAgentRun(agent, { sessionId: 's' }, { action: 'continue' });
    const rows = projectLedger(await log());
    expect(rows.map(({ status, stopReason }) => [status, stopReason])).toEqual([['succeeded', undefined]]);
  });
});

describe('traces', () => {
  it('are the timeline of each request, and reach the sink once', async () => {
    const sinkTraces = [];
    const { agent, log } = createFixture(['One', 'Two'], {
      observability: { enabled: true, sink: async (each) => sinkTraces.push(each) },
    });
    const first = await agent.createSession({ sessionId: 's' });
    await sendAndDrain(first);
    await first.close();
    const second = await agent.resumeSession('s');
    expect(second.getTraces()).toEqual(sinkTraces);
    await sendAndDrain(second);

    const expected = projectTimeline(await log()).requests.map((request) => ({ sessionId: 's', ...request }));
    expect(second.getTraces()).toEqual(expected);
    expect(second.getLastTrace()).toEqual(expected[1]);
    await second.close();
    expect(sinkTraces).toEqual(expected);
  });

  it.each([undefined, { enabled: false, sink: () => expect.unreachable() }])(
    'are off with %j',
    async (observability) => {
      const session = await createFixture(['Hi'], { observability }).agent.createSession();
      await sendAndDrain(session);
      expect([session.getTraces(), session.getLastTrace()]).toEqual([[], undefined]);
    },
  );

  it('only log a sink that fails', async () => {
    const warnings = [];
    const logger = { ...console, warn: (...line) => warnings.push(line) };
    const { run } = createFixture(['Hi'], {
      logger,
      observability: { sink: () => Promise.reject(new Error('Disk full')) },
    });
    expect((await run()).status).toBe('succeeded');
    expect(warnings).toEqual([['The trace sink failed', { sessionId: 's', error: 'Disk full' }]]);
  });
});

describe('OpenTelemetry spans', () => {
  const observability = { openTelemetry: true };
  const describeSpanTree = (spans) =>
    spans.map((span) => {
      const parent = spans.find((each) => each.spanContext().spanId === span.parentSpanContext?.spanId);
      return `${parent?.name ?? ''} > ${span.name}`;
    });

  it("follow the GenAI conventions, inside the host's own span", async () => {
    const spans = captureSpans();
    const script = [
      { ...callTools(['read', { q: 'PRIVATE' }]), usage },
      { text: 'PRIVATE', usage },
    ];
    const { run, log } = createFixture(script, {
      id: 'support',
      observability,
      tools: [createRecordingTool('read', { kind: 'readonly' })],
      ...PRICED_OPTIONS,
    });
    await trace.getTracer('host').startActiveSpan('POST /chat', (span) => run('PRIVATE').finally(() => span.end()));

    expect(describeSpanTree(spans())).toEqual([
      'invoke_agent support > chat test',
      'invoke_agent support > execute_tool read',
      'invoke_agent support > chat test',
      'POST /chat > invoke_agent support',
      ' > POST /chat',
    ]);
    const [chat, read] = spans();
    const [{ steps }] = projectTimeline(await log()).requests;
    expect(chat.kind).toBe(SpanKind.CLIENT);
    expect(chat.startTime[0] * 1e3 + chat.startTime[1] / 1e6).toBeCloseTo(steps[0].startedAt, 0);
    expect(chat.attributes).toMatchObject({
      'gen_ai.operation.name': conventions.GEN_AI_OPERATION_NAME_VALUE_CHAT,
      'gen_ai.provider.name': 'scripted',
      'gen_ai.conversation.id': 's',
      'gen_ai.request.model': 'test',
      'gen_ai.usage.input_tokens': 1_000,
      'gen_ai.usage.output_tokens': 100,
      'longhaul.cost_usd': 0.002,
    });
    expect(read.attributes).toMatchObject({ 'gen_ai.tool.name': 'read', 'gen_ai.tool.call.id': steps[1].id });
    expect(JSON.stringify(spans().map((span) => span.attributes))).not.toContain('PRIVATE');
  });

  it('carry payloads on request, and use only names that the conventions define', async () => {
    const spans = captureSpans();
    const options = {
      id: 'a',
      observability: { ...observability, capturePayloads: true },
      tools: [createRecordingTool('read', { kind: 'readonly' })],
    };
    await createFixture([callTools(['read', { q: 1 }]), { text: 'Done', usage }], options).run();
    const attributes = Object.assign({}, ...spans().map((span) => span.attributes));
    expect(attributes).toMatchObject({
      'gen_ai.tool.call.arguments': '{"q":1}',
      'gen_ai.tool.call.result': 'read done',
    });
    expect(JSON.parse(attributes['gen_ai.input.messages'])).toEqual([
      { role: 'user', parts: [{ type: 'text', content: 'Go' }] },
    ]);
    // The GenAI conventions renamed this attribute after the installed package's last release.
    const defined = new Set([...Object.values(conventions), 'gen_ai.usage.cache_write.input_tokens']);
    expect(Object.keys(attributes).filter((name) => !name.startsWith('longhaul.') && !defined.has(name))).toEqual([]);
  });

  it('report a failure with its class', async () => {
    const spans = captureSpans();
    await createFixture([createFailure('auth')], { observability }).run();
    const failed = {
      status: { code: SpanStatusCode.ERROR },
      attributes: { 'error.type': 'PROVIDER_ERROR', 'longhaul.failure_class': 'auth' },
    };
    expect(spans()).toMatchObject([failed, failed]);
  });

  it('end at a suspension, and repeat nothing after it', async () => {
    const spans = captureSpans();
    const { agent, run } = createFixture([callTools('pay'), 'Done'], {
      observability,
      tools: [createRecordingTool('pay')],
    });
    await run();
    expect(spans().map(({ attributes }) => attributes['longhaul.status'])).toEqual(['succeeded', 'suspended']);
    await approveCall(agent);
    expect(describeSpanTree(spans().slice(2))).toEqual([
      'invoke_agent > wait_for_decision pay',
      'invoke_agent > execute_tool pay',
      'invoke_agent > chat test',
      ' > invoke_agent',
    ]);
  });

  it('are the parents of the spans that tools and durable steps make, across a retry and a suspension', async () => {
    const spans = captureSpans();
    const makeSpan = async (name) => {
      await setImmediate();
      trace.getTracer('host').startSpan(name).end();
    };
    let attemptCount = 0;
    const chargeOnSecondAttempt = async () => {
      await makeSpan(`charge ${++attemptCount}`);
      if (attemptCount === 1) throw new Error('Declined');
    };
    const tools = [
      ...['a', 'b'].map((name) =>
        createRecordingTool(name, { kind: 'readonly', execute: () => makeSpan(`in ${name}`) }),
      ),
      createRecordingTool('bill', {
        durable: true,
        async execute(_, context) {
          await makeSpan('in bill');
          await context.requestApproval({ reason: 'Charge' });
          await context.runStep('charge', chargeOnSecondAttempt, {
            sideEffect: 'pure',
            retry: { maxAttempts: 2, baseDelayMs: 0 },
          });
        },
      }),
    ];
    const permissionRules = { allow: [{ toolName: 'bill' }] };
    const script = [callTools('a', 'b'), callTools('bill'), 'Done'];
    const { agent, run } = createFixture(script, { observability, tools, permissionRules });
    await run();
    expect(await approveCall(agent)).toMatchObject({ status: 'succeeded' });

    const tree = describeSpanTree(spans());
    expect(tree.filter((edge) => !/^(invoke_agent)? > (chat|wait|invoke|execute_tool)/.test(edge)).toSorted()).toEqual([
      'execute_tool a > in a',
      'execute_tool b > in b',
      'execute_tool bill > in bill',
      'execute_tool bill > in bill',
      'execute_tool bill > run_step charge',
      'execute_tool bill > run_step charge',
      'run_step charge > charge 1',
      'run_step charge > charge 2',
    ]);
    const getStatuses = (name) =>
      spans().flatMap((span) => (span.name === name ? [span.attributes['longhaul.status']] : []));
    expect(getStatuses('run_step charge')).toEqual(['failed', 'succeeded']);
    expect(getStatuses('execute_tool bill')).toEqual(['paused', 'succeeded']);
  });

  it("nest a subagent in its parent's trace", async () => {
    const spans = captureSpans();
    await drainStream(createFixture(delegation, { observability, agents }).agent.stream('Go'));
    const nesting = [
      'invoke_agent > subagent helper',
      'subagent helper > invoke_agent helper',
      'invoke_agent helper > chat test',
    ];
    expect(describeSpanTree(spans())).toEqual(expect.arrayContaining(nesting));
    expect(new Set(spans().map((span) => span.spanContext().traceId)).size).toBe(1);
  });

  it('do not load the API unless asked for, and only warn when it is missing', async () => {
    const lines = (await runChild('without-api')).stdout.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toEqual([
      'succeeded',
      'succeeded',
      'looked for the API',
      'No spans are written. Install @opentelemetry/api',
      'succeeded',
    ]);
  });
});
