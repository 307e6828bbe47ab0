import type { DurableEvent, JsonValue } from '@longhaul/core';
import type { SessionState } from '@longhaul/core/log';
import type { Bank } from './bank.ts';
import type { World } from './world.ts';

/** Checks the invariants of steps, timers and signals against the committed events. */
export class WaitChecks {
  /** The payloads of the acknowledged signals. Each is unique. */
  readonly sentPayloads = new Set<JsonValue>();
  readonly #world: World;
  readonly #usedPayloads = new Set<JsonValue>();
  readonly #endedWaitKeys = new Set<string>();

  constructor(world: World) {
    this.#world = world;
  }

  /** `state` does not include `event` yet. */
  checkEvent(state: SessionState, { type, data, toolAttemptId, recordedAt }: DurableEvent): void {
    const world = this.#world;
    if (type === 'signal_rejected') this.#useSignal(state, data.signalId);
    if (type !== 'wait_ended' && type !== 'step_started') return;
    const key = `${toolAttemptId}:${data.operationId}`;
    const operations = [...(state.request?.turn?.calls.get(toolAttemptId)?.durable?.operations.values() ?? [])];
    const index = operations.findIndex(({ id }) => id === data.operationId);
    const { name, wakeAt = 0, kind } = operations[index] ?? {};
    const signalId = type === 'wait_ended' ? data.signalId : undefined;
    if (!signalId && recordedAt < wakeAt)
      world.reportViolation('a timer fired early', `${key}, by ${wakeAt - recordedAt} ms`);
    if (type === 'step_started') return;
    world.countCoverage(
      `wait ended: ${kind}${signalId ? ' received' : ''}${state.identity.parent ? ' in a subagent' : ''}`,
    );
    if (this.#endedWaitKeys.has(key)) world.reportViolation('a wait ended twice', key);
    this.#endedWaitKeys.add(key);
    if (!signalId) return;
    this.#useSignal(state, signalId);
    if (name === 'raced' && operations[index + 1]?.outcome)
      world.reportViolation('a signal went to a wait that had lost its race', key);
  }

  checkFinalState(states: SessionState[], bank: Bank, earlySignals: { payload?: JsonValue }[]): void {
    const world = this.#world;
    // A finished subagent has returned its unused signals to its parent.
    const storedPayloads = states.flatMap(({ signals, identity, request }) =>
      identity.parent && !request ? [] : signals.map(({ payload }) => payload),
    );
    storedPayloads.push(...earlySignals.map(({ payload }) => payload));
    const forwardedPayloads = states.flatMap(({ activeSubagents }) =>
      [...activeSubagents.values()].flatMap(({ pendingCommands }) => pendingCommands.map(({ payload }) => payload)),
    );
    for (const payload of this.sentPayloads) {
      const count =
        storedPayloads.filter((stored) => stored === payload).length + Number(this.#usedPayloads.has(payload));
      if (count === 0 && !forwardedPayloads.includes(payload))
        world.reportViolation('a signal was lost', JSON.stringify(payload));
      if (count > 1) world.reportViolation('a signal was duplicated', JSON.stringify(payload));
    }
    const effectKeys = [...bank.effects].filter(([operation]) => /\/(pay|wire) /.test(operation)).map(([, key]) => key);
    for (const { part, error } of states.flatMap(({ requests }) =>
      [...requests.values()].flatMap(({ calls }) => calls),
    )) {
      if (!error || /took effect|may have happened|output was withheld/.test(error.message)) continue;
      if (effectKeys.some((key) => key.startsWith(`${part.id}:`)))
        world.reportViolation('a result contradicts its effect', `${part.id}: ${error.message}`);
    }
  }

  #useSignal({ signals }: SessionState, signalId: string): void {
    const { payload } = signals.find((signal) => signal.signalId === signalId) ?? {};
    if (this.#usedPayloads.has(payload))
      this.#world.reportViolation('a signal was used twice', JSON.stringify(payload));
    this.#usedPayloads.add(payload);
  }
}
