import { expect, test } from 'vitest';
import { createScenario } from './scenario.ts';
import { simulateSeed } from './simulate.ts';

const REPLAY = 'Replay a seed with: node --conditions=longhaul-source packages/durable/test/simulator/run.ts --seed N';

/** Coverage labels that the seeds must reach, so that the test cannot pass by skipping a code path. */
const MUST_BE_REACHED = [
  ...['before append', 'after append', 'before an effect', 'after an effect'].map((where) => `crash: ${where}`),
  ...['in a model call', 'in a hook', 'in reconcile', 'before release'].map((where) => `crash: ${where}`),
  ...['fails', 'fails after executing', 'hangs', 'hangs after executing', 'executes late'].map(
    (how) => `fault: an append ${how}`,
  ),
  ...['a freeze', 'a drain', 'a duplicate command', 'a store outage'].map((label) => `fault: ${label}`),
  ...['now', 'next', 'later'].map((priority) => `event: input_accepted ${priority}`),
  ...['decision', 'handoff', 'takeover', 'continue'].map((after) => `event: request_resumed ${after}`),
  ...['completed', 'not_started', 'unknown'].map((status) => `reconcile: ${status}`),
  ...['agent.run', 'session.send', 'client.result'].map((by) => `reported: ${by}`),
  ...[
    'none',
    'resume_request',
    'resume_turn',
    'resolve_permissions',
    'reconcile_model_outcome',
    'reconcile_tool_outcomes',
    'reconcile_request_inputs',
    'reconcile_request_outcome',
  ].map((action) => `plan after a takeover: ${action}`),
  'append refused: DURABLE_EXECUTION_LEASE_LOST',
  ...['lost', 'torn', 'stale', 'late', 'without its index'].map((how) => `fault: a snapshot ${how}`),
  ...['read', 'written by its owner', 'a duplicate found in the index'].map((label) => `snapshot: ${label}`),
  ...['timer', 'signal', 'signal received', 'decision'].flatMap((kind) => [
    `wait ended: ${kind}`,
    `wait ended: ${kind} in a subagent`,
  ]),
  ...['signal_rejected', 'signal_forwarded', 'timer_fired', 'permission_resolved expired'].map(
    (type) => `event: ${type}`,
  ),
  ...['step_completed reconciled', 'step_failed with a retry', 'step_failed TOOL_OUTCOME_UNKNOWN'].map(
    (type) => `event: ${type}`,
  ),
  ...['before a step', 'after a step'].map((where) => `crash: ${where}`),
  ...['between a blob and its event', 'before schedule', 'after schedule', 'after post'].map(
    (where) => `crash: ${where}`,
  ),
  ...['queue, all', 'queue, latest', 'skip, all', 'skip, latest'].map((policy) => `occurrence: ${policy}`),
  'snapshot: compared after a fault',
  'signal: sent before its session exists',
  'wait ended: subagent',
  'fault: a clock jump',
  'effect: fenced off',
  'fault: a throw after an effect',
  'event: tool_failed TOOL_OUTCOME_UNKNOWN',
  'event: command_rejected DECISION_UNBOUND',
  'event: subagent_started foreground',
  'event: subagent_started background',
  'event: subagent_tool_reconciled',
  'event: context_compacted summary',
  'event: model_request_failed PROVIDER_ERROR',
  'event: request_interrupted ABORTED',
  'final status: blocked',
];

test('keeps every invariant through 2,000 seeds of faults', { timeout: 600_000 }, async () => {
  const coverage = new Map();
  const failures = [];
  for (let seed = 1; seed <= 2_000; seed++) {
    const { violation } = await simulateSeed(seed, { coverage });
    if (violation) failures.push(`Seed ${seed}: ${violation}`);
  }
  expect(failures, REPLAY).toEqual([]);
  expect(MUST_BE_REACHED.filter((label) => !coverage.has(label))).toEqual([]);
});

test.each([
  { checkpointPolicy: 'every-turn', tools: ['look', 'put', 'pay', 'ship', 'wire', 'refund'] },
  { checkpointPolicy: 'decision', tools: ['look', 'wire', 'refund', 'Task'] },
] as const)('survives one crash at each boundary in turn, under $checkpointPolicy', async (features) => {
  const base = createScenario(1);
  const scenario = {
    ...base,
    ...features,
    tools: [...features.tools],
    isLarge: true,
    schedule: false,
    sessions: 1,
    actions: 1,
    faultsForMs: 0,
  };
  const { boundaries } = await simulateSeed(1, { scenario });
  const failures = [];
  for (let crashAt = 1; crashAt <= boundaries; crashAt++) {
    const { violation } = await simulateSeed(1, { scenario, crashAt });
    if (violation) failures.push(`Boundary ${crashAt}: ${violation}`);
  }
  expect(boundaries).toBeGreaterThan(30);
  expect(failures).toEqual([]);
});

test('gives the same trace for the same seed, and another for another', async () => {
  const getTrace = async (seed: number) => {
    const trace: string[] = [];
    await simulateSeed(seed, { trace });
    return trace.join('\n');
  };
  const first = [];
  for (let seed = 1; seed <= 40; seed++) first.push(await getTrace(seed));
  // The seeds are rerun in descending order, so that state that leaks between runs changes a trace.
  for (let seed = 40; seed >= 1; seed--) expect(await getTrace(seed)).toBe(first[seed - 1]);
  expect(new Set(first).size).toBe(40);
});
