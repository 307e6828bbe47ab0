import {
  defineTool,
  NoEffectError,
  type ExecutionContext,
  type ReconcileResult,
  type ToolDefinition,
} from '@longhaul/core';
import { raceSignal, sleep } from '@longhaul/core/internal';
import * as v from 'valibot';
import { padToBlob } from './blobs.ts';
import type { Host } from './fleet.ts';
import { TOOL_TIMEOUT_MS } from './scenario.ts';

type Input = { operation: string };

/** The message of the error that a tool throws after its effect. The model answers it by repeating the call. */
export const CONNECTION_RESET = 'The connection was reset.';

const common = { description: 'Acts.', parameters: v.object({ operation: v.string() }), execute() {} };
// The tools are defined once, since compiling a schema costs more than the rest of starting a process.
const TOOLS = [
  defineTool({ ...common, name: 'look', kind: 'readonly', interruptBehavior: 'cancel' }),
  defineTool({ ...common, name: 'put', kind: 'write', sideEffect: 'idempotent', isConcurrencySafe: true }),
  defineTool({ ...common, name: 'pay', kind: 'execute' }),
  defineTool({ ...common, name: 'ship', kind: 'execute', isConcurrencySafe: true, interruptBehavior: 'cancel' }),
  defineTool({ ...common, name: 'wire', kind: 'execute', isConcurrencySafe: true }),
  defineTool({ ...common, name: 'refund', kind: 'execute' }),
];

/** Only `refund` needs an approval. */
export const ALLOW_RULES = ['put', 'pay', 'ship', 'wire', 'collect'].map((toolName) => ({ toolName }));

/** `pay` and `refund` cannot be reconciled, `ship` is looked up, and `wire` is fenced, so it can be `not_started`. */
export function createSimulatedTools(host: Host): ToolDefinition[] {
  return TOOLS.map((tool) => ({
    ...tool,
    execute: (input: Input, context: ExecutionContext) => executeTool(host, tool, input, context),
    ...((tool.name === 'ship' || tool.name === 'wire') && {
      reconcile: (input: Input, context: ExecutionContext) => reconcileTool(host, tool, input, context),
    }),
  }));
}

async function executeTool(host: Host, tool: ToolDefinition, { operation }: Input, context: ExecutionContext) {
  const { world, process, bank } = host;
  if (process.alive) checkStart(host, tool, context);
  const declined = world.random.nextBoolean(0.05);
  const failsAfterEffect = tool.sideEffect === 'non_idempotent' && world.random.nextBoolean(0.05);
  const runOperation = async (): Promise<string> => {
    host.passBoundary('before an effect');
    await sleep(process.clock, world.random.nextInteger(0, 20));
    const performEffect = (): boolean => bank.performEffect(operation, tool.sideEffect, context);
    if (declined || !(await callBank(host, 'after an effect', performEffect)))
      throw new NoEffectError('It was declined.');
    if (failsAfterEffect) {
      world.countCoverage('fault: a throw after an effect');
      throw new Error(CONNECTION_RESET);
    }
    return world.scenario.smallWindow
      ? operation.padEnd(world.random.pickItem([100, 1_200, 3_000]), ' x')
      : padToBlob(world, operation);
  };
  // Some tools ignore their signal, and no tool can cancel a request that it has sent.
  return world.random.nextBoolean(0.5) ? runOperation() : raceSignal(runOperation(), context.signal);
}

function reconcileTool(host: Host, tool: ToolDefinition, { operation }: Input, context: ExecutionContext) {
  const { world, bank } = host;
  return callBank(host, 'in reconcile', (): ReconcileResult => {
    if (tool.name === 'wire') bank.fenceOwner(operation, context.executionFence?.fencingToken ?? 0);
    const status = bank.effects.has(operation) ? 'completed' : tool.name === 'wire' ? 'not_started' : 'unknown';
    world.countCoverage(`reconcile: ${status}`);
    return { status, result: operation };
  });
}

/** Calls the bank. The request arrives even if its sender has crashed, and occasionally after the tool's timeout. */
export function callBank<T>(host: Host, boundary: string, handle: () => T): Promise<T> {
  const { world, process, bank } = host;
  const sampleDelayMs = (): number =>
    world.random.nextInteger(0, world.random.nextBoolean(0.03) ? TOOL_TIMEOUT_MS * 1.5 : 80);
  return new Promise((resolve) => {
    if (!process.alive) return;
    bank.inFlight++;
    world.scheduler.schedule(sampleDelayMs(), () => {
      const answer = handle();
      bank.inFlight--;
      host.passBoundary(boundary);
      process.deliverLater(sampleDelayMs(), () => resolve(answer));
    });
  });
}

function checkStart({ world, oracle, process }: Host, tool: ToolDefinition, context: ExecutionContext): void {
  const { sessionId, idempotencyKey, executionFence } = context;
  const subject = `${tool.name} ${idempotencyKey} in ${sessionId}`;
  world.addTraceLine(process.name, () => `runs ${subject}`);
  if (!executionFence || !oracle.holdsLease(process, sessionId, executionFence)) {
    world.reportViolation('a stale owner acted', `${process.name} ran ${subject}`);
  }
  if (tool.sideEffect === 'pure' && world.scenario.checkpointPolicy === 'decision') return;
  const request = oracle.states.get(sessionId)?.request;
  const call = request?.turn?.calls.get(idempotencyKey);
  if (call?.status !== 'started') return world.reportViolation('a call ran before its start was stored', subject);
  if (request?.ending) world.reportViolation('a call ran after its request was told to end', subject);
  const answer = call.decision?.resolution ?? request?.grants.get(tool.name);
  if (tool.name === 'refund' && !answer?.outcome.startsWith('allow'))
    world.reportViolation('a call ran unapproved', subject);
}
