import type { CommandReceipt } from '@longhaul/core';
import { getRecoveryPlan, type SessionState, summarizeSession } from '@longhaul/core/log';
import type { Simulation } from './fleet.ts';

const UNKNOWN_OUTCOME_MESSAGE = /may have happened|output was withheld/;

/** Checks the invariants that hold once faults have stopped and no work is pending. */
export async function checkFinalState(
  simulation: Simulation,
  receipts: CommandReceipt[],
  hadFaults: boolean,
): Promise<void> {
  const { world, oracle, network } = simulation;
  const inboxes = await network.store.readCommands([...new Set(receipts.map(({ sessionId }) => sessionId))]);
  const earlySignals = [...inboxes.values()].flat().filter(({ type }) => type === 'signal');
  for (const { sessionId, commandId, inputId } of receipts) {
    if (earlySignals.some((signal) => signal.commandId === commandId)) continue;
    const state = oracle.states.get(sessionId);
    const command = state?.commands.get(commandId);
    if (!command || (inputId && !command.error && !state?.inputs.has(inputId))) {
      world.reportViolation('an acknowledged command was lost', `${commandId} of ${sessionId}`);
    }
  }
  oracle.waits.checkFinalState([...oracle.states.values()], simulation.bank, earlySignals);
  oracle.schedules.checkFinalState();
  for (const [sessionId, state] of oracle.states) {
    if ((await network.store.getHeadSequence(sessionId)) !== state.sequence) {
      world.reportViolation('a stored event was lost', sessionId);
    }
    if (!hadFaults && oracle.everBlocked.has(sessionId))
      world.reportViolation('a session was blocked with no crash', sessionId);
    if (world.scenario.snapshots) await network.snapshots.checkAgainstFold(state);
    checkInputs(simulation, state);
    checkResults(simulation, state);
    if (state.identity?.parent) checkSubagent(simulation, state);
    else checkEnding(simulation, state);
  }
}

function checkEnding({ world }: Simulation, state: SessionState): void {
  const { status } = summarizeSession(state);
  const { request, sessionId } = state;
  world.countCoverage(`final status: ${status}`);
  if (status !== 'blocked') return;
  const unknown = getRecoveryPlan(state).unknownToolAttempts;
  const reason = request?.block?.message ?? '';
  const stated = request
    ? unknown.some(({ toolAttemptId }) => reason.includes(toolAttemptId)) || reason.includes('without progress')
    : unknown.length > 0;
  if (!stated) world.reportViolation('a session is blocked for no stated reason', `${sessionId}: ${reason}`);
}

/** A subagent may have an open request only while its parent lists it as active. */
function checkSubagent({ world, oracle }: Simulation, { sessionId, identity, request }: SessionState): void {
  const parent = oracle.states.get(identity?.parent?.sessionId ?? '');
  if (!parent?.subagents.has(sessionId)) world.reportViolation('a subagent has no parent', sessionId);
  if (request && !parent?.activeSubagents.has(sessionId))
    world.reportViolation('a subagent was left unfinished', sessionId);
}

function checkInputs({ world }: Simulation, { inputs, messages, requests, request, sessionId }: SessionState): void {
  for (const input of inputs.values()) {
    const times = messages.filter(({ id }) => id === input.id).length;
    const first = requests.get(input.requestId ?? '');
    const endedEarly = first?.input === input && first.outcome?.error !== undefined;
    const accounted = input.status === 'applied' ? times === 1 : input.status === 'dropped' ? endedEarly : request;
    if (!accounted) world.reportViolation('an input was lost', `${input.id} of ${sessionId} is ${input.status}`);
  }
}

/** A call's result must agree with whether the bank performed its effect. */
function checkResults({ world, bank }: Simulation, { requests }: SessionState): void {
  for (const { part, status, sideEffect, error } of [...requests.values()].flatMap(({ calls }) => calls)) {
    const { operation } = part.input as { operation?: string };
    if (operation === undefined || part.name === 'collect' || sideEffect === 'pure' || status !== 'settled') continue;
    const happened = bank.effects.get(operation) === part.id;
    // An idempotent call may fail on its last attempt after an earlier one succeeded, and is safe to repeat.
    const deniesEffect = (message: string): boolean =>
      sideEffect === 'idempotent' ? message.includes('did not run') : !UNKNOWN_OUTCOME_MESSAGE.test(message);
    if (error ? happened && deniesEffect(error.message) : !happened) {
      world.reportViolation(
        'a result contradicts its effect',
        `${part.id} ${happened ? `happened, and says: ${error?.message}` : 'did not'}`,
      );
    }
  }
}
