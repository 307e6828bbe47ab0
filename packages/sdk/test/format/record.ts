// Records the fixtures of the current format, once: node --conditions=longhaul-source record.ts
// Together they have every type of event, and the session "everything" ends suspended. Fixtures of a released format never change.
import { execFileSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCHEMA_VERSION } from '@longhaul/core/log';
import { getPostgresProgram, startPostgres } from '@longhaul/test-support/postgres';
import {
  createAgent,
  createClient,
  createSecretRedactor,
  defineTool,
  DurableSessionRecoveryCoordinator,
  forkStoredSession,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
  projectSession,
  ProviderError,
  resumeAgentRun,
  SdkError,
} from '../../src/index.ts';
import { scriptedModel } from '../../src/testing.ts';
import {
  recordMessagesDuringWait,
  recordModelLimits,
  recordLabels,
  recordRetries,
  recordWaits,
} from './record-format-2.ts';

const never = new Promise(() => {});
const ref = { sessionId: 'everything' };
const callTool = (name, input = {}) => ({ toolCalls: [{ name, input }] });
const createFailure = (failureClass) => ({ error: new ProviderError('It failed.', { failureClass }) });

async function recordSession(store) {
  let onTool = (): unknown => undefined;
  const createTool = (name, kind, execute) =>
    defineTool({ name, description: name, kind, parameters: { type: 'object' }, execute });
  const tools = [
    createTool('pay', 'execute', async () => (await onTool()) ?? 'Paid \u0000 😀'),
    createTool('look', 'readonly', async function* (_input, { notes, signal }) {
      notes.set('seen', true);
      const updates = [{ action: 'add', behavior: 'deny', rules: [{ toolName: 'drop' }] }];
      yield { kind: 'effect', effect: { type: 'permissionUpdates', updates } };
      yield {
        kind: 'effect',
        effect: { type: 'contextPatch', patch: { scope: 'session', context: { id: 'looked' } } },
      };
      await Promise.race([onTool(), new Promise((_, reject) => signal.addEventListener('abort', reject))]);
      return [{ type: 'image', mediaType: 'image/png', data: 'aGk=' }];
    }),
  ];
  const createFixtureAgent = (script, options = {}) =>
    createAgent({
      id: 'fixture',
      provider: scriptedModel(script),
      model: 'scripted',
      tools,
      agents: { helper: { description: 'Helps' } },
      hooks: { PreToolUse: [() => undefined] },
      guardrails: [
        { name: 'polite', stage: 'input', evaluate: ({ text }) => ({ action: text === 'Rude' ? 'block' : 'allow' }) },
      ],
      redactor: createSecretRedactor(['open-sesame']),
      durableEventStore: store,
      executionLease: { ownerId: 'recorder' },
      onDefinitionChange: 'adopt',
      ...options,
    });
  /** Runs until a tool is entered, and leaves that call unsettled. */
  const interruptSession = async (running, start) => {
    onTool = () => (void running.close({ timeoutMs: 0 }), never);
    await start(running).catch(() => {});
    await running.close();
    onTool = () => undefined;
  };

  const lost = createTool('lose', 'execute', () =>
    Promise.reject(new SdkError('TOOL_OUTCOME_UNKNOWN', 'The line dropped.')),
  );
  const losing = { tools: [...tools, lost], permissionMode: 'yolo' };
  await createFixtureAgent([callTool('look'), callTool('lose'), 'Hello.'], losing).run('Hello, open-sesame', {
    sessionId: 'source',
  });
  await forkStoredSession(store, 'source', { newSessionId: ref.sessionId });

  const session = await createFixtureAgent([
    createFailure('transient'),
    { text: 'Half', until: never },
    { thinking: 'Hmm', ...callTool('nope') },
    'Done.',
  ]).resumeSession(ref.sessionId);
  session.setMaxTurns(20);
  await session.send('Start');
  await session.cancelInput((await session.send('Never mind', { priority: 'later' })).inputId);
  for await (const event of session.stream()) {
    if (event.type !== 'content' || event.delta !== 'Half') continue;
    await session.send('Steer');
    await session.abort();
  }
  for await (const _event of session.stream());
  await session.close();

  const delegate = callTool('Task', { subagent_type: 'helper', prompt: 'Pay' });
  await createFixtureAgent([delegate, callTool('lose', { again: true }), 'Unsure.', 'Unsure.'], losing).run('Try', ref);
  await createFixtureAgent([]).run('Rude', ref);
  await createFixtureAgent([callTool('look')]).run('Too much', { ...ref, limits: { maxToolCalls: 0 } });
  await createFixtureAgent([{ text: 'Cut', finishReason: 'length' }]).run('Go on', ref);
  await createFixtureAgent(['No', '{"ok":true}'], { outputFormat: { type: 'object' } }).run('As JSON', ref);
  await createFixtureAgent([{ text: ['words '.repeat(2_000)] }]).run('At length', ref);
  await createFixtureAgent([createFailure('permanent'), 'A summary.', 'Short.'], {
    maxContextTokens: 4_000,
    maxOutputTokens: 100,
  }).run('Briefly', ref);

  await interruptSession(createFixtureAgent([callTool('look')]), (running) => running.run('Look', ref));
  await (await DurableSessionRecoveryCoordinator.open(store, ref.sessionId)).prepareTurnRecovery();
  await resumeAgentRun(createFixtureAgent(['Seen.']), ref, { action: 'continue' });

  const delegated = await createFixtureAgent([delegate, callTool('pay')]).run('Delegate', ref);
  await interruptSession(createFixtureAgent([]), (running) =>
    resumeAgentRun(running, delegated, { decision: 'approve' }),
  );
  const blocked = await resumeAgentRun(createFixtureAgent([]), ref, { action: 'continue' }).catch((error) => error);
  const coordinator = await DurableSessionRecoveryCoordinator.open(store, ref.sessionId);
  const [{ toolAttemptId }] = blocked.recoveryPlan.unknownToolAttempts;
  await coordinator.reconcileToolOutcome({
    commandId: 'settle',
    toolAttemptId,
    outcome: { status: 'completed', result: 'Receipt 9' },
  });
  await resumeAgentRun(createFixtureAgent(['Paid.', 'All paid.']), ref, { action: 'continue' });

  await coordinator.abort({ commandId: 'nothing-to-abort' });
  await coordinator.decide({ decision: 'deny' }, { commandId: 'too-late' }).catch(() => {});
  await resumeAgentRun(
    createFixtureAgent([callTool('pay', { order: 8 })]),
    await createFixtureAgent([callTool('pay', { order: 7 })]).run('Pay twice', ref),
    { decision: 'approve' },
  );

  await recordWaits(store);
  await recordRetries(store);
  await recordLabels(store);
  await recordModelLimits(store);
  await recordMessagesDuringWait(store);

  const sessions = await store.listSessions({ includeSubagents: true });
  const views = await Promise.all(
    sessions.map(async ({ sessionId }) => projectSession(sessionId, await store.read(sessionId))),
  );
  return `${JSON.stringify(views)}\n`;
}

const directory = join(import.meta.dirname, `format-${SCHEMA_VERSION}`);
if (existsSync(directory)) throw new Error(`${directory} is already recorded.`);
mkdirSync(directory);

writeFileSync(join(directory, 'jsonl.expected.json'), await recordSession(new JsonlDurableEventStore(directory)));
// The store's .gitignore would exclude the fixtures, and .blobs has only second hard links to the sessions' blobs.
for (const path of globSync(join(directory, 'sessions/{*.jsonl.{lock,lease-*},.gitignore,.blobs}'))) {
  rmSync(path, { recursive: true });
}

const server = await startPostgres();
const store = new PostgresDurableEventStore({ connectionString: server.url });
writeFileSync(join(directory, 'postgres.expected.json'), await recordSession(store));
const client = createClient({ store });
await client.send({ agentId: 'fixture', sessionId: 'source' }, 'Waiting in the inbox', { commandId: 'waiting' });
await client.close();
await store.close();
const dump = execFileSync(
  getPostgresProgram('pg_dump'),
  ['--schema=longhaul', '--no-owner', '--no-privileges', server.url],
  { encoding: 'utf8' },
);
// Comments name the server's build, and only recent versions of psql know the restrict lines.
writeFileSync(
  join(directory, 'postgres.sql'),
  dump
    .replace(/^(--|\\(un)?restrict ).*\n/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trimStart(),
);
await server.stop();
