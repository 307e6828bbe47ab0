import type { SnapshotStore } from '@longhaul/core';
import { LoadedLog, type SessionState } from '@longhaul/core/log';
import { packSnapshot } from '../../../core/src/log/snapshot-format.ts';
import { readMessages } from '../../../core/src/log/read-messages.ts';
import { getRecordKey } from '../../../core/src/state/archived-records.ts';
import { decodeWorkingState, encodeWorkingState } from '../../../core/src/state/working-state.ts';
import type { MemoryDurableEventStore } from '../../src/stores/memory-store.ts';
import { LEASE_TTL_MS } from './scenario.ts';
import type { World } from './world.ts';

const SNAPSHOT_FAULTS = ['lost', 'torn', 'without its index'] as const;
const EXTRA_SNAPSHOT_RATE = 0.15;
const FAULT_RATE = 0.1;

/** The store's snapshots, with injected faults, and with extra ones so that sessions are reopened at every kind of state. */
export class SimulatedSnapshots implements SnapshotStore {
  readonly #world: World;
  readonly #store: MemoryDurableEventStore;
  #faultCount = 0;

  constructor(world: World, store: MemoryDurableEventStore) {
    this.#world = world;
    this.#store = store;
  }

  async readSnapshot(sessionId: string) {
    const snapshot = await this.#store.readSnapshot(sessionId);
    const fault = snapshot && this.#chooseFault();
    if (snapshot && !fault) this.#world.countCoverage('snapshot: read');
    if (fault === 'lost') return undefined;
    return fault === 'torn'
      ? { ...snapshot, body: snapshot.body.slice(0, this.#world.random.nextInteger(0, 500)) }
      : snapshot;
  }

  writeSnapshot(sessionId, snapshot) {
    this.#world.countCoverage('snapshot: written by its owner');
    return this.#store.writeSnapshot(sessionId, snapshot);
  }

  async readSnapshotIndex(sessionId, keys) {
    const index =
      this.#chooseFault() === 'without its index' ? undefined : await this.#store.readSnapshotIndex(sessionId, keys);
    if (index?.values.size) this.#world.countCoverage('snapshot: a duplicate found in the index');
    return index;
  }

  /** Sometimes stores a snapshot of `state`, at once or so late that it replaces a newer one. */
  onCommit(state: SessionState, lastEventId: string): void {
    const { random, scheduler, scenario } = this.#world;
    if (!scenario.snapshots || !random.nextBoolean(EXTRA_SNAPSHOT_RATE)) return;
    const { sessionId, sequence } = state;
    const { graph, entries } = encodeWorkingState(state);
    const snapshot = { ...packSnapshot(graph, lastEventId), sequence, baseSequence: 0, entries };
    const delayMs = random.nextBoolean(0.2) ? random.nextInteger(1, LEASE_TTL_MS) : 0;
    if (delayMs > 0) this.#world.countCoverage('fault: a snapshot late');
    scheduler.schedule(delayMs, () => void this.#store.writeSnapshot(sessionId, snapshot));
  }

  /** Compares the stored snapshot, however stale or damaged, plus its tail with `expected`, the fold of the whole log. */
  async checkAgainstFold(expected: SessionState): Promise<void> {
    const store = this.#store;
    const { sessionId } = expected;
    const reader = {
      snapshots: this,
      async *readPages(_sessionId, { after = 0, until = expected.sequence } = {}) {
        // Pages of a few events, so that the fold also crosses page boundaries.
        for (let position = after; position < until; position += 7) {
          yield await store.read(sessionId, { after: position, limit: Math.min(7, until - position) });
        }
      },
    };
    const earlierFaultCount = this.#faultCount;
    const log = await LoadedLog.loadLog(reader, sessionId);
    const stored = await store.readSnapshotIndex(sessionId, []);
    if (stored && stored.sequence < expected.sequence) this.#world.countCoverage('fault: a snapshot stale');
    const comparePart = (part: string, actual: unknown, folded: unknown): void => {
      if (serializeSorted(actual) === serializeSorted(folded)) return;
      this.#world.reportViolation('a snapshot plus its tail differs from the fold', `${part} of ${sessionId}`);
    };
    if (this.#faultCount > earlierFaultCount) this.#world.countCoverage('snapshot: compared after a fault');
    else comparePart('the snapshot used', log.snapshotSequence, stored?.sequence ?? 0);
    const [actual, folded] = [log.state, expected].map((state) => decodeWorkingState(encodeWorkingState(state).graph));
    for (const field of Object.keys(folded)) comparePart(field, actual[field], folded[field]);
    for (const map of ['commands', 'inputs', 'decisions', 'subagents'] as const) {
      await log.loadRecords(Array.from(expected[map].keys(), (id) => getRecordKey(map, id)));
      comparePart(`the ids of ${map}`, getIds(log.state[map]), getIds(expected[map]));
    }
    comparePart('the command outcomes', log.state.commands, expected.commands);
    const messages = [];
    let before: string | undefined;
    do {
      const page = await readMessages(log, { limit: 9, before });
      messages.unshift(...page.messages);
      before = page.before;
    } while (before);
    comparePart('the paged messages', messages, expected.messages);
  }

  #chooseFault(): (typeof SNAPSHOT_FAULTS)[number] | undefined {
    const { random } = this.#world;
    const fault = random.nextBoolean(FAULT_RATE) ? random.pickItem(SNAPSHOT_FAULTS) : undefined;
    if (fault) this.#faultCount++;
    if (fault) this.#world.countCoverage(`fault: a snapshot ${fault}`);
    return fault;
  }
}

function getIds(records: ReadonlyMap<string, unknown>): string[] {
  return [...records.keys()].sort();
}

/** JSON with sorted keys, which ignores undefined members as a store does. */
function serializeSorted(root: unknown): string {
  return JSON.stringify(root, (_key, value) => {
    if (value instanceof Set) return [...value];
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = value instanceof Map ? [...value] : Object.entries(value);
    return Object.fromEntries(entries.sort(([left], [right]) => (left < right ? -1 : 1)));
  });
}
