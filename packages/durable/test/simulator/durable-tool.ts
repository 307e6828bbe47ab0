import { defineTool, type ExecutionContext, NoEffectError, type SideEffect, type StepContext } from '@longhaul/core';
import * as v from 'valibot';
import { padToBlob } from './blobs.ts';
import type { Host } from './fleet.ts';
import { Random } from './random.ts';
import { callBank, CONNECTION_RESET } from './tools.ts';

/** Waits on `raced` are always raced against the timer that is requested right after them. */
export const SIGNAL_NAMES = ['paid', 'raced'] as const;

const INSTRUCTIONS = [
  'pay',
  'wire',
  'put',
  'parallel',
  'sleep',
  'signal',
  'signal',
  'race',
  'race',
  'approval',
  'subagent',
] as const;
const payloadSchema = v.number();
const definition = defineTool({
  name: 'collect',
  description: 'Acts in steps.',
  parameters: v.object({ operation: v.string() }),
  kind: 'execute',
  durable: true,
  isConcurrencySafe: true,
  execute() {},
});

/** Returns the bank's name for the effect of a step. */
export const getStepOperation = (operation: string, stepName: string): string => `${operation}/${stepName}`;

/** Creates a durable tool whose instructions depend only on the seed and its `operation` argument. */
export function createDurableTool(host: Host) {
  const interruptBehavior = host.world.seed % 2 === 0 ? 'block' : 'cancel';
  return {
    ...definition,
    interruptBehavior,
    execute: ({ operation }, context) => runProgram(host, operation, context),
  };
}

async function runProgram(host: Host, operation: string, context: ExecutionContext): Promise<string> {
  const { world } = host;
  const random = new Random(world.seed, `program ${operation}`);
  const runStep = (name: string, sideEffect: SideEffect = 'non_idempotent') =>
    runBankStep(host, context, operation, name, sideEffect);
  for (let index = random.nextInteger(1, 4); index > 0; index--) {
    const instruction = random.pickItem(INSTRUCTIONS);
    const durationMs = random.nextInteger(0, random.pickItem([100, 3_000]));
    if (instruction === 'pay' || instruction === 'wire') await runStep(`${instruction} ${index}`);
    else if (instruction === 'put') await runStep(`put ${index}`, 'idempotent');
    else if (instruction === 'parallel')
      await Promise.all([runStep(`pay ${index}`), context.sleep({ durationMs }), runStep(`wire ${index}`)]);
    else if (instruction === 'sleep') await context.sleep({ durationMs });
    else if (instruction === 'signal')
      await context.waitForSignal('paid', { timeoutMs: durationMs, schema: payloadSchema });
    else if (instruction === 'race') {
      const wrapWait = random.nextBoolean(0.5) ? async (wait) => await wait : (wait) => wait;
      const waits = [context.waitForSignal('raced'), context.sleep({ durationMs })];
      const winner = await Promise.race(waits.map(wrapWait));
      // The winner is part of the step's name, so a different winner on replay blocks the request.
      await runStep(`put ${index} after ${winner?.payload}`, 'idempotent');
    } else if (instruction === 'approval') {
      const { outcome } = await context.requestApproval({ reason: 'Pay?', timeoutMs: durationMs });
      if (outcome === 'allow_once') await runStep(`pay ${index}`);
    } else if (world.scenario.tools.includes('Task') && operation.split('.').length === 3) {
      await context.runSubagent('helper', `${operation}-${index}`);
    }
  }
  return operation;
}

/** `pay` steps cannot be reconciled, `wire` steps are fenced, and `put` steps are retried. */
function runBankStep(
  host: Host,
  context: ExecutionContext,
  callOperation: string,
  name: string,
  sideEffect: SideEffect,
) {
  const { world, bank } = host;
  const operation = getStepOperation(callOperation, name);
  let wasAttempted = false;
  const execute = async ({ idempotencyKey }: StepContext): Promise<string> => {
    wasAttempted = true;
    if (host.process.alive) checkStepStart(host, context, idempotencyKey);
    host.passBoundary('before a step');
    const isDeclined = world.random.nextBoolean(sideEffect === 'idempotent' ? 0.3 : 0.05);
    const stepContext = { ...context, idempotencyKey };
    const performEffect = (): boolean => bank.performEffect(operation, sideEffect, stepContext);
    if (isDeclined || !(await callBank(host, 'after a step', performEffect)))
      throw new NoEffectError('It was declined.');
    if (sideEffect === 'non_idempotent' && world.random.nextBoolean(0.05)) throw new Error(CONNECTION_RESET);
    return padToBlob(world, operation);
  };
  const reconcile = () =>
    callBank(host, 'in reconcile', () => {
      // After a timeout in this process, its own token must be refused too.
      bank.fenceOwner(operation, (context.executionFence?.fencingToken ?? 0) + Number(wasAttempted));
      return bank.effects.has(operation) ? { status: 'completed', result: operation } : { status: 'not_started' };
    });
  const options =
    sideEffect === 'idempotent'
      ? { retry: { maxAttempts: 3, baseDelayMs: 200 } }
      : name.startsWith('wire') && { reconcile };
  return context.runStep(name, execute, { sideEffect, ...options });
}

function checkStepStart({ world, oracle, process }: Host, context: ExecutionContext, stepKey: string): void {
  const { sessionId, idempotencyKey, executionFence } = context;
  if (!oracle.holdsLease(process, sessionId, executionFence)) world.reportViolation('a stale owner acted', stepKey);
  const request = oracle.states.get(sessionId)?.request;
  const step = request?.turn?.calls
    .get(idempotencyKey)
    ?.durable?.operations.get(stepKey.slice(idempotencyKey.length + 1));
  if (!step?.isRunning) world.reportViolation('a step ran before its start was stored', stepKey);
  if (request?.ending) world.reportViolation('a step ran after its request was told to end', stepKey);
}
