import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import {
  createAgent,
  createSecretRedactor,
  DurableSessionRecoveryCoordinator,
  forkStoredSession,
  inspectHostComposition,
  JsonlDurableEventStore,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
  projectLedger,
  projectSession,
  projectTimeline,
  snapshotRunBundle,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  drainStream,
  getLastModelMessages,
  filterByType,
  startStrictServer,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { captureSpans, readAgUiResponse, createFixture, readAllFiles } from './fixture.ts';

const KEY = 'sk-PLANTED-provider-0123456789';
const HOST_SECRET = 'PLANTED "in/a+tool';
const ENVIRONMENT = { API_TOKEN: 'PLANTED-environment-token', CACHE_URL: 'redis://app:PLANTED-in-a-url@cache/0' };

/** Runs an agent whose tools, provider and guardrail emit every secret, and returns all observable outputs. */
async function runLeakingAgent(wire, store, others = []) {
  const everything = [KEY, HOST_SECRET, ...Object.values(ENVIRONMENT), ...others].join(' ');
  const spans = captureSpans();
  const server = await startStrictServer(({ messages, lastUserText }) => {
    if (lastUserText === 'Fail')
      return { fault: { status: 401, body: { error: { message: `Bad key: ${everything}` } } } };
    return messages.at(-1).role === 'tool' ? 'Done' : callTools('text', 'json', 'progress', 'throws');
  });
  const createReadonlyTool = (name, execute) => createRecordingTool(name, { kind: 'readonly', execute });
  const seen = { traces: [], logged: [] };
  const recordLogLine = (...line) => seen.logged.push(line);
  const agent = createAgent({
    provider: { ...server.config(wire), apiKey: KEY },
    model: 'test',
    durableEventStore: store,
    defaultContext: { environment: ENVIRONMENT },
    redactor: createSecretRedactor([HOST_SECRET]),
    logger: { debug: recordLogLine, info: recordLogLine, warn: recordLogLine, error: recordLogLine },
    observability: { capturePayloads: true, openTelemetry: true, sink: (trace) => seen.traces.push(trace) },
    guardrails: [{ name: 'echo', stage: 'input', evaluate: () => ({ action: 'allow', reason: everything }) }],
    tools: [
      createReadonlyTool('text', () => `${everything} ${encodeURIComponent(HOST_SECRET)}`),
      createReadonlyTool('json', (_input, { context, logger }) => {
        logger.warn(everything, { everything });
        return { context, everything };
      }),
      createReadonlyTool('progress', async function* () {
        yield { kind: 'progress', message: everything };
        yield { kind: 'message', content: { everything } };
        return 'ok';
      }),
      createReadonlyTool('throws', () => {
        throw new Error(everything, { cause: new Error(everything) });
      }),
    ],
  });
  const events = await drainStream(agent.stream('Go', { sessionId: 's' }));
  const failed = await agent.run('Fail', { sessionId: 's' });
  const agUi = [await readAgUiResponse(agent, 'Go'), await readAgUiResponse(agent, 'Fail')];
  await agent.close();
  const log = await store.read('s');

  expect(filterByType(events, 'tool_result')).toHaveLength(4);
  expect(failed.error).toMatchObject({ failureClass: 'auth', message: expect.stringContaining('[REDACTED]') });
  expect(seen.traces).toHaveLength(4);
  expect(spans().length).toBeGreaterThan(10);
  return {
    ...seen,
    events,
    failed,
    agUi,
    log,
    spans: spans().map(({ name, attributes, status, events }) => ({ name, attributes, status, events })),
    views: [projectTimeline(log, { capturePayloads: true }), projectLedger(log), inspectHostComposition(agent)],
    bundle: snapshotRunBundle({ agent, config: { everything } }),
    shownToModel: server.requests.map(({ body }) => body),
  };
}

const findLeaks = (seen) => Object.keys(seen).filter((name) => JSON.stringify(seen[name]).includes('PLANTED'));

describe('planted secrets', () => {
  it.each(['anthropic', 'responses', 'chat'])('appear in no output with the %s protocol', async (wire) => {
    const directory = createTempDirectory();
    const seen = await runLeakingAgent(wire, new JsonlDurableEventStore(directory));
    expect(readAllFiles(directory)).toContain('[REDACTED]');
    expect(findLeaks({ ...seen, files: readAllFiles(directory) })).toEqual([]);
  });

  it.skipIf(!hasPrerequisite('postgres'))("appear in no output, including the store's connection string", async () => {
    const url = new URL(await createTestDatabase());
    url.password ||= 'PLANTED-database-password';
    const store = new PostgresDurableEventStore({ connectionString: url.href });
    onTestFinished(() => store.close());
    expect(findLeaks(await runLeakingAgent('anthropic', store, [url.href]))).toEqual([]);
  });

  it.skipIf(!hasPrerequisite('postgres'))('are not in the error of a store that cannot be opened', async () => {
    const url = Object.assign(new URL(await createTestDatabase()), {
      password: 'PLANTED-password',
      pathname: '/missing',
    });
    const store = new PostgresDurableEventStore({ connectionString: url.href });
    onTestFinished(() => store.close());
    const error = await createFixture(['Hi'], { durableEventStore: store })
      .run()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Error);
    expect(inspect(error, { depth: 10 })).not.toContain('PLANTED');
  });
});

describe('a secret in user input or model output', () => {
  it('is stored verbatim, and redacted in every view, even when split across deltas', async () => {
    const traces = [];
    const { agent, model, log } = createFixture([{ text: ['It is PLAN', 'TED-tok', 'en, you said.'] }], {
      redactor: createSecretRedactor(['PLANTED-token']),
      observability: { capturePayloads: true, sink: (trace) => traces.push(trace) },
    });
    const events = await drainStream(agent.stream('Mine is PLANTED-token', { sessionId: 's' }));
    const streamed = filterByType(events, 'content').map(({ delta }) => delta);
    expect(streamed.join('')).toBe('It is [REDACTED], you said.');
    expect(traces).toMatchObject([{ input: 'Mine is [REDACTED]', text: 'It is [REDACTED], you said.' }]);
    expect(findLeaks({ events, traces, log: await log(), model: getLastModelMessages(model) })).toEqual([
      'log',
      'model',
    ]);
  });
});

it('redacts a secret in user input and model output for readers without the agent, also in a fork', async () => {
  const store = new JsonlDurableEventStore(createTempDirectory());
  const server = await startStrictServer(() => callTools(['pay', { with: HOST_SECRET }]));
  const agent = createAgent({
    provider: { ...server.config(), apiKey: KEY },
    model: 'test',
    tools: [createRecordingTool('pay')],
    durableEventStore: store,
    redactor: createSecretRedactor([HOST_SECRET]),
  });
  await agent.run(`Pay with ${HOST_SECRET}`, { sessionId: 's' });
  const [log, fork] = [await store.read('s'), await store.read(await forkStoredSession(store, 's'))];
  const views = [
    projectSession('s', log),
    projectSession('fork', fork),
    projectTimeline(log, { capturePayloads: true }),
    (await DurableSessionRecoveryCoordinator.open(store, 's')).getRecoveryPlan(),
  ].map((view) => JSON.stringify(view));
  expect(views.filter((view) => view.includes('PLANTED') || !view.includes('[REDACTED]'))).toEqual([]);
  // An event's `secrets` field lists only the secrets that the event's data already contains.
  expect(log.filter(({ secrets }) => secrets).map(({ type, secrets }) => [type, secrets])).toEqual([
    ['input_accepted', [HOST_SECRET]],
    ['model_request_completed', [HOST_SECRET]],
  ]);
});

it.each(['SLACK_SECRET_URL', 'APIKEYID', 'TOKENVALUE', 'AUTHZ'])(
  'detects a credential in a variable or header named %s',
  (name) => {
    const provider = {
      type: 'openai-compatible',
      baseUrl: 'http://127.0.0.1',
      headers: { [name]: 'PLANTED-in-a-header' },
    };
    const agent = createAgent({ provider, model: 'test', defaultContext: { environment: { [name]: KEY } } });
    expect(agent.redactor.redact(`${KEY} PLANTED-in-a-header`)).toBe('[REDACTED] [REDACTED]');
  },
);

it.each(['PLANTED#password', 'PLANTED?password', 'PLANTED@password', 'PLANTED password'])(
  'detects the unescaped password %s in a URL',
  (password) => {
    const environment = { DATABASE_URL: `postgres://app:${password}@db?user=a@b` };
    const agent = createAgent({ provider: scriptedModel([]), model: 'test', defaultContext: { environment } });
    expect(agent.redactor.redact(`It is ${password}.`)).toBe('It is [REDACTED].');
  },
);

it('hides a secret that spans the parts of an answer from its text, for a reader who lacks the agent', async () => {
  const store = new MemoryDurableEventStore();
  const content = [KEY.slice(0, 6), KEY.slice(6)].map((text) => ({ type: 'text', text }));
  const provider = { id: 'parts', generate: async () => ({ content, finishReason: 'stop' }) };
  const agent = createAgent({
    provider,
    model: 'test',
    durableEventStore: store,
    redactor: createSecretRedactor([KEY]),
  });
  await agent.run('Go', { sessionId: 's' });
  expect(projectSession('s', await store.read('s')).lastResult.text).toBe('[REDACTED]');
});

it('hides a secret that the model gives as the name of a tool', async () => {
  const provider = scriptedModel([callTools(KEY), 'Done']);
  const events = await drainStream(
    createAgent({ provider, model: 'test', redactor: createSecretRedactor([KEY]) }).stream('Go'),
  );
  expect(filterByType(events, 'tool_result')).toMatchObject([{ name: '[REDACTED]' }]);
  expect(findLeaks({ events })).toEqual([]);
});

it('does not mask a short secret that occurs in a generated id', () => {
  const approvalId = 'approval_0a4321bcdef098765432';
  expect(createSecretRedactor(['4321']).redact({ approvalId, reason: 'PIN 4321' })).toEqual({
    approvalId,
    reason: 'PIN [REDACTED]',
  });
});
