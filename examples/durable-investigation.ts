// An agent investigates an incident and rolls a deploy back. Its process is killed in the middle of the rollback.
// A second process continues the same request, starts to wait for a monitoring webhook, and is killed too. The webhook
// arrives while nothing runs, and a third process finishes. The rollback happens once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, mkdir, mkdtemp, readdir, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Agent,
  type AgentOptions,
  createAgent,
  createClient,
  defineTool,
  JsonlDurableEventStore,
  resumeAgentRunStream,
  type SessionStreamEvent,
} from 'longhaul';
import { type ModelServerReply, type ServerConversation, startModelServer } from 'longhaul/testing';
import * as v from 'valibot';

type Model = Pick<AgentOptions, 'provider' | 'model'>;

const sessionId = 'incident-checkout';
const ONE_DAY_MS = 86_400_000;

const EVIDENCE = {
  'alerts.log': '14:07 checkout error rate 31% (threshold 2%)\n',
  'deploys.log': '09:12 search v88\n13:40 checkout v411\n14:02 checkout v412\n',
  'checkout.log':
    '14:01 v411 order ok\n14:03 v412 TypeError: cart.total is undefined\n14:04 v412 TypeError: cart.total is undefined\n',
};

function createInvestigator(directory: string, model: Model, afterRollback?: () => Promise<void>): Agent {
  const ledger = join(directory, 'rollbacks.log');

  const listLogs = defineTool({
    name: 'list_logs',
    description: 'List the log files of the incident',
    kind: 'readonly',
    execute: () => readdir(join(directory, 'logs')),
  });

  const readLog = defineTool({
    name: 'read_log',
    description: 'Read one log file',
    parameters: v.object({ name: v.picklist(Object.keys(EVIDENCE)) }),
    kind: 'readonly',
    execute: ({ name }) => readFile(join(directory, 'logs', name), 'utf8'),
  });

  const rollBack = defineTool({
    name: 'roll_back',
    description: 'Roll a service back by one version. Doing it twice goes back two versions.',
    parameters: v.object({ service: v.string() }),
    kind: 'execute',
    sideEffect: 'non_idempotent',
    async execute({ service }, { idempotencyKey }) {
      await appendFile(ledger, `${idempotencyKey} ${service}\n`, { flush: true });
      await afterRollback?.();
      return `${service} was rolled back.`;
    },
    // Called after a crash instead of `execute`, to determine whether the call took effect.
    async reconcile({ service }, { idempotencyKey }) {
      if (!(await readFile(ledger, 'utf8')).includes(idempotencyKey)) return { status: 'unknown' };
      console.log('   reconcile(): the ledger already has this call, so it is not run again');
      return { status: 'completed', result: `${service} was rolled back.` };
    },
  });

  const waitForRecovery = defineTool({
    name: 'wait_for_recovery',
    description: 'Wait until monitoring reports that the service has recovered',
    kind: 'readonly',
    durable: true,
    async execute(_input, context) {
      const result = await context.waitForSignal('recovered', { timeoutMs: ONE_DAY_MS });
      return result.status === 'received' ? result.payload : 'The service has not recovered after one day.';
    },
  });

  return createAgent({
    ...model,
    id: 'investigator',
    systemPrompt:
      'You are on call. Read the logs, find the cause, roll the bad deploy back once, wait for recovery, and report briefly.',
    tools: [listLogs, readLog, rollBack, waitForRecovery],
    permissionRules: { allow: [{ toolName: 'roll_back' }] },
    storagePath: directory,
  });
}

async function printEvents(events: AsyncIterable<SessionStreamEvent>): Promise<void> {
  let text = '';
  let hasPrintedRequestId = false;
  for await (const event of events) {
    if (!hasPrintedRequestId) console.log(`   request ${event.requestId}`);
    hasPrintedRequestId = true;
    if (event.type === 'content') text += event.delta;
    else if (event.type === 'model_retry') text = '';
    else if (event.type === 'error') throw new Error(event.message);
    else if (text !== '') {
      console.log(`   ${text}`);
      text = '';
    }
    if (event.type === 'tool_use') console.log(`   → ${event.name} ${JSON.stringify(event.input)}`);
  }
}

async function waitToBeKilled(): Promise<void> {
  setImmediate(() => process.send?.('ready'));
  await once(process, 'disconnect');
}

/**
 * Runs in a child process. The first process is killed after the rollback's side effect, and the second during the
 * wait.
 */
async function runChildProcess(role: string, directory: string, model: Model): Promise<void> {
  if (role === 'first') {
    const agent = createInvestigator(directory, model, waitToBeKilled);
    return printEvents(agent.stream('Checkout is failing. Find out why, and fix it.', { sessionId }));
  }
  await printEvents(resumeAgentRunStream(createInvestigator(directory, model), { sessionId }, { action: 'continue' }));
  if (role === 'second') await waitToBeKilled();
}

/** Sends the signal, as a webhook handler would. A client needs only the store, and no agent. */
async function sendRecoverySignal(directory: string): Promise<void> {
  const store = new JsonlDurableEventStore(directory);
  const client = createClient({ store });
  await client.sendSignal({ sessionId }, 'recovered', { errorRate: '0.3%' });
  await client.close();
  await store.close();
}

function getScriptedReply({ toolResults }: ServerConversation): ModelServerReply {
  const last = toolResults.at(-1)?.name;
  if (last === undefined) return { text: 'I will start with the logs.', toolCalls: [{ name: 'list_logs' }] };
  if (last === 'list_logs')
    return { toolCalls: Object.keys(EVIDENCE).map((name) => ({ name: 'read_log', input: { name } })) };
  if (last === 'roll_back') return { toolCalls: [{ name: 'wait_for_recovery' }] };
  if (last === 'wait_for_recovery')
    return { text: 'Checkout v412 broke cart totals. I rolled it back, and errors are at 0.3%.' };
  return {
    text: 'The errors began a minute after checkout v412 went out.',
    toolCalls: [{ name: 'roll_back', input: { service: 'checkout' } }],
  };
}

function findConfiguredModel(): Model | undefined {
  const { MODEL_BASE_URL: baseUrl, MODEL_API_KEY: apiKey, MODEL_NAME: model = 'default' } = process.env;
  if (baseUrl) return { provider: { type: 'openai-compatible', baseUrl, apiKey }, model };
  if (process.env.ANTHROPIC_API_KEY) return { provider: { type: 'anthropic' }, model: 'claude-sonnet-5-5' };
  return process.env.OPENAI_API_KEY ? { provider: { type: 'openai' }, model: 'gpt-6-luna' } : undefined;
}

async function main(): Promise<void> {
  const directory = await mkdtemp(join(tmpdir(), 'longhaul-demo-'));
  await mkdir(join(directory, 'logs'));
  for (const [name, text] of Object.entries(EVIDENCE)) await writeFile(join(directory, 'logs', name), text);
  await writeFile(join(directory, 'rollbacks.log'), '');

  const real = findConfiguredModel();
  const server = real ? undefined : await startModelServer({ script: getScriptedReply });
  const model = real ?? { provider: server?.config(), model: 'scripted' };
  console.log(real ? `Using ${real.model}.` : 'No API key is set, so this uses a scripted model on loopback.');

  const runProcess = async (role: string): Promise<string | number> => {
    // The child reads a real model from the environment, so that no API key appears in its command line.
    const argv = [...process.execArgv, import.meta.filename, role, directory, JSON.stringify(real ? null : model)];
    const child = spawn(process.execPath, argv, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
    child.once('message', () => child.kill('SIGKILL'));
    const [code, signal] = await once(child, 'exit');
    return signal ?? code;
  };
  const runUntilKilled = async (stage: string): Promise<void> => {
    const exitStatus = await runProcess(stage);
    if (exitStatus !== 'SIGKILL') throw new Error(`The ${stage} process exited with ${exitStatus}; expected SIGKILL.`);
  };
  try {
    console.log('\n1. A first process takes the incident.');
    await runUntilKilled('first');
    console.log('   ✗ SIGKILL: the rollback has happened, and its result was never stored.');
    console.log('\n2. A second process continues the same request.');
    await runUntilKilled('second');
    console.log('   ✗ SIGKILL: the request is waiting for the signal "recovered".');
    console.log('\n3. The signal arrives while no agent process is running.');
    await sendRecoverySignal(directory);
    console.log('\n4. A third process finishes the request.');
    const exitStatus = await runProcess('third');
    if (exitStatus !== 0) throw new Error(`The third process exited with status ${exitStatus}; expected 0.`);
  } finally {
    await server?.close();
  }

  const rollbacks = (await readFile(join(directory, 'rollbacks.log'), 'utf8')).split('\n').filter(Boolean);
  console.log(`\nRollbacks performed: ${rollbacks.length}`);
  if (rollbacks.length !== 1) process.exitCode = 1;
  console.log(
    `\nSee this run in the inspector:\n  npm run longhaul -- inspect --store ${JSON.stringify(directory)} ${sessionId}`,
  );
}

const [role, directory, model] = process.argv.slice(2);
await (role && directory && model
  ? runChildProcess(role, directory, findConfiguredModel() ?? JSON.parse(model))
  : main());
