import { getErrorMessage } from '../base/errors.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SnapshotStore } from '../contracts/snapshots.ts';
import { encodeWorkingState } from '../state/working-state.ts';
import type { LoadedLog } from './loaded-log.ts';
import { isCompaction } from './load-state.ts';
import { packSnapshot } from './snapshot-format.ts';

/** The number of events since the last snapshot at which releasing a session stores a new snapshot. */
const TAIL_AT_RELEASE = 48;
/** The minimum number of events between snapshots of an open session, which only speed up readers and a takeover. */
const MIN_TAIL_WHILE_OPEN = 512;

/** Decides when the owner of a session stores a snapshot, and stores it. A failure only makes the next open slower. */
export class SnapshotWriter {
  readonly #store: SnapshotStore;
  readonly #log: LoadedLog;
  readonly #logger: AgentLogger | undefined;
  /** The records that the stored index already has. */
  readonly #archived = new WeakSet<object>();
  readonly #isNewSession: boolean;
  #storedSequence: number;
  #attemptedSequence: number;
  /** True if the stored snapshot has payloads that have since left the context. */
  #hasCompacted: boolean;
  #writing: Promise<void> | undefined;

  /** With `keepHistory`, `log` was loaded without looking at the stored snapshot, so only new events count. */
  constructor(
    store: SnapshotStore,
    log: LoadedLog,
    { logger, keepHistory }: { logger?: AgentLogger; keepHistory?: boolean },
  ) {
    this.#store = store;
    this.#log = log;
    this.#logger = logger;
    this.#isNewSession = log.state.sequence === 0;
    this.#storedSequence = log.snapshotSequence;
    this.#attemptedSequence = keepHistory ? log.state.sequence : log.snapshotSequence;
    this.#hasCompacted = log.getEvents(this.#attemptedSequence).some(isCompaction);
  }

  /** Call it after `batch` is appended. It starts a write in the background if one is due. */
  handleAppend(batch: readonly DurableEvent[]): void {
    this.#hasCompacted ||= batch.some(isCompaction);
    const { sequence, context, lastRequest, inputs } = this.#log.state;
    // The threshold grows with the cost of serializing, which keeps that cost constant for each event.
    const cost = 4 * (context.length + (lastRequest?.calls.length ?? 0)) + inputs.size / 8;
    const isDue = sequence - this.#attemptedSequence >= Math.max(MIN_TAIL_WHILE_OPEN, cost);
    if (isDue && !this.#writing && sequence === batch.at(-1)?.sequence) this.#startWrite();
  }

  /** Call it before releasing the session, when the events up to `storedSequence` are in the store. Never rejects. */
  async writeBeforeRelease(storedSequence: number): Promise<void> {
    await this.#writing;
    const { sequence } = this.#log.state;
    // Until its first compaction, a new session's log is no larger than its snapshot, and it may never be reopened.
    const hasLongTail = !this.#isNewSession && sequence - this.#attemptedSequence >= TAIL_AT_RELEASE;
    if (sequence === storedSequence && (hasLongTail || this.#hasCompacted)) this.#startWrite();
    await this.#writing;
  }

  #startWrite(): void {
    const { sessionId } = this.#log.state;
    this.#writing = this.#writeSnapshot()
      .catch((error) => this.#logger?.warn('A snapshot was not stored', { sessionId, error: getErrorMessage(error) }))
      .finally(() => (this.#writing = undefined));
  }

  async #writeSnapshot(): Promise<void> {
    const { state } = this.#log;
    const { sessionId, sequence } = state;
    const [lastEvent] = this.#log.getEvents(sequence - 1);
    if (!lastEvent) return;
    this.#attemptedSequence = sequence;
    this.#hasCompacted = false;
    const baseSequence = this.#storedSequence;
    const { graph, entries, records } = encodeWorkingState(state, this.#archived);
    const snapshot = { ...packSnapshot(graph, lastEvent.eventId), sequence, baseSequence, entries };
    // A refusal means that the base snapshot is gone, so the next open folds the log and rebuilds the index.
    if (!(await this.#store.writeSnapshot(sessionId, snapshot))) return;
    this.#storedSequence = sequence;
    for (const record of records) this.#archived.add(record);
  }
}
