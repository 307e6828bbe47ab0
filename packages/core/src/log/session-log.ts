import { createDeferred, type Deferred } from '../base/async.ts';
import { coalesceCalls } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { SecretRedactor } from '../base/redactor.ts';
import type { CheckpointPolicy } from '../contracts/agent-options.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type {
  DurableEvent,
  DurableEventData,
  DurableEventLinks,
  DurableEventType,
} from '../contracts/durable-events.ts';
import { EVENT_TABLE, getEventFormat } from '../contracts/event-table.ts';
import type { JournalWriter, LogReader } from '../contracts/journal.ts';
import { applyEvent, foldEvents } from '../state/apply-event.ts';
import { getCommandRecordKeys } from '../state/archived-records.ts';
import type { SessionState } from '../state/state.ts';
import type { LoadOptions } from './load-state.ts';
import { LoadedLog } from './loaded-log.ts';
import { LogSecrets } from './log-secrets.ts';
import { SnapshotWriter } from './snapshot-writer.ts';
import { SummaryBuilder } from './summary-builder.ts';

export interface LogListener {
  /** An event was staged, and `state` includes it. */
  onStaged?(event: DurableEvent): void;
  /** These events are committed, and may be sent to callers and viewers. */
  onCommitted?(events: DurableEvent[]): void;
  /** The log accepts no more events, and the session must be reopened. */
  onFailed?(error: Error): void;
}

interface LogOptions extends Pick<LoadOptions, 'ignoreSnapshot' | 'keepHistory' | 'recordKeys'> {
  /** The journal that `writer` came from. */
  journal: LogReader;
  clock: Clock;
  checkpointPolicy?: CheckpointPolicy;
  redactor?: SecretRedactor;
  logger?: AgentLogger;
}

const MAX_DEFERRED_EVENTS = 1_000;
const MAX_AUTO_COMMIT_POSTPONEMENTS = 8;

/** The writable log of a session: `recordEvent` stages an event, and `commitEvents` makes the staged events durable. */
export class SessionLog {
  readonly writer: JournalWriter;
  /** The events, staged ones included, and access to the history that the working state omits. */
  readonly history: LoadedLog;
  /** The working state, staged events included. Only the loop and commands may act on it. */
  readonly state: SessionState;
  readonly secrets: LogSecrets;
  readonly listeners = new Set<LogListener>();
  failure: Error | undefined;
  /** The sequence of the last committed event. */
  head: number;
  /** The sequence of the last event in the store. It is below `head` while the checkpoint policy defers events. */
  storedHead: number;

  readonly clock: Clock;
  readonly #idPrefix: string;
  readonly #defersAppends: boolean;
  readonly #snapshots: SnapshotWriter | undefined;
  readonly #summaries: SummaryBuilder;
  /** The last sequence that a commit has started on, and the last that was passed to the store. */
  #commitSequence: number;
  #storedSequence: number;
  #mustStore = false;
  readonly #scheduleBatch = coalesceCalls(() => this.#writeBatch());
  #lastCommit: Promise<void> = Promise.resolve();
  #cancelAutoCommit: (() => void) | undefined;
  #postponementCount = 0;
  #nextCommit: Deferred<void> | undefined;
  #committedState: SessionState | undefined;
  #commandId: string | undefined;

  /** Loads the session that `writer` appends to, from its snapshot and the events after it. */
  static async open(sessionId: string, writer: JournalWriter, options: LogOptions): Promise<SessionLog> {
    const loadOptions = { ...options, isOwner: true };
    return new SessionLog(await LoadedLog.loadLog(options.journal, sessionId, loadOptions), writer, options);
  }

  private constructor(history: LoadedLog, writer: JournalWriter, options: LogOptions) {
    const { journal, clock, checkpointPolicy, redactor } = options;
    this.writer = writer;
    this.history = history;
    this.state = history.state;
    this.head = this.storedHead = this.#commitSequence = this.#storedSequence = history.state.sequence;
    this.clock = clock;
    this.#idPrefix = `${clock.uniqueId().slice(-12)}.`;
    this.#defersAppends = checkpointPolicy === 'decision';
    this.#snapshots = journal.snapshots && new SnapshotWriter(journal.snapshots, history, options);
    this.secrets = new LogSecrets(this.state, redactor);
    this.#summaries = new SummaryBuilder(this.state, this.secrets.redactor);
    writer.onLost((error) => this.markFailed(error));
  }

  /** The state without the staged events. Requires `keepHistory`. */
  get committed(): SessionState {
    if (this.head === this.state.sequence) return this.state;
    const state = (this.#committedState ??= foldEvents(this.state.sessionId));
    for (const event of this.history.getEvents(state.sequence, this.head)) applyEvent(state, event);
    return state;
  }

  /** Returns the committed events that are in memory. */
  getCommittedEvents(): DurableEvent[] {
    return this.history.getEvents(0, this.head);
  }

  /** Loads the records that show whether `commands` are duplicates. Await it before applying a caller's ids. */
  loadCommandRecords(commands: readonly SessionCommand[]): Promise<void> {
    const withAllEvents = commands.some(
      (command) => command.type === 'rewind' || (command.type === 'input' && command.rewindTo),
    );
    return this.history.loadRecords(commands.flatMap(getCommandRecordKeys), { withAllEvents });
  }

  /** Reads history during a request. A store error fails the log, so that it is never recorded as a result. */
  async readHistory<T>(read: (history: LoadedLog) => Promise<T>): Promise<T> {
    try {
      return await read(this.history);
    } catch (error) {
      this.markFailed(error);
      throw this.failure;
    }
  }

  createId(kind: string): string {
    return `${kind}_${this.clock.uniqueId()}`;
  }

  /** Redacts and stages an event. It is linked to the open request and turn, unless `links` overrides that. */
  recordEvent<Type extends DurableEventType>(
    type: Type,
    data: DurableEventData[Type],
    links?: DurableEventLinks,
  ): void {
    if (this.failure) throw this.failure;
    if (this.state.closed && type !== 'session_reopened') this.recordEvent('session_reopened', {});
    const { scope } = EVENT_TABLE[type];
    const request = scope === 'request' ? this.state.request : undefined;
    const sequence = this.state.sequence + 1;
    // Every field is set, because objects with one hidden class are faster to create and to read.
    // The signature ties `type` to `data`, which the compiler cannot carry into the union.
    const event = {
      schemaVersion: getEventFormat(type, data),
      sequence,
      eventId: this.#idPrefix + sequence,
      recordedAt: this.clock.now(),
      type,
      data,
      requestId: links && 'requestId' in links ? links.requestId : request?.id,
      turnId: links?.turnId ?? request?.turn?.id,
      modelAttemptId: links?.modelAttemptId,
      toolAttemptId: links?.toolAttemptId,
      causationEventId: links?.causationEventId,
      commandId: links?.commandId,
      secrets: undefined,
    } as DurableEvent;
    this.secrets.redactEvent(event);
    if (this.#commandId !== undefined && scope === 'request') {
      event.commandId = this.#commandId;
      this.#commandId = undefined;
    }
    this.history.appendEvent(event);
    this.#mustStore ||= !this.#defersAppends || !this.#isDeferrable(event);
    // Commits at the end of this tick, unless the caller commits first.
    this.#cancelAutoCommit ??= this.#deferCommit();
    for (const listener of this.listeners) listener.onStaged?.(event);
  }

  /** Runs `change`, and marks the first event that it records as the effect of the command. */
  runAsCommand<T>(commandId: string | undefined, change: () => T): T {
    this.#commandId = commandId;
    try {
      return change();
    } finally {
      this.#commandId = undefined;
    }
  }

  /** Resolves once every event staged before the call is committed. One append is in flight at a time. */
  commitEvents(): Promise<void> {
    this.#cancelAutoCommit?.();
    this.#cancelAutoCommit = undefined;
    this.#postponementCount = 0;
    const committed = this.#queueBatch();
    if (this.#nextCommit) committed.then(this.#nextCommit.resolve, this.#nextCommit.reject);
    this.#nextCommit = undefined;
    return committed;
  }

  /** Settles as `commitEvents` does, but starts no commit, so the events that follow in this tick share the append. */
  waitForCommit(): Promise<void> {
    return this.#cancelAutoCommit ? (this.#nextCommit ??= createDeferred()).promise : this.commitEvents();
  }

  /** Moves the automatic commit behind the callbacks that are deferred now, a bounded number of times. */
  postponeAutoCommit(): void {
    if (!this.#cancelAutoCommit || this.#postponementCount++ >= MAX_AUTO_COMMIT_POSTPONEMENTS) return;
    this.#cancelAutoCommit();
    this.#cancelAutoCommit = this.#deferCommit();
  }

  /** Commits, and also stores the events that the checkpoint policy has deferred. */
  flushEvents(): Promise<void> {
    this.#mustStore ||= this.#storedSequence < this.state.sequence;
    return this.commitEvents();
  }

  /** Flushes, and stores a snapshot if one is due. Call it before releasing the lease. */
  async flushBeforeRelease(): Promise<void> {
    await this.flushEvents();
    await this.#snapshots?.writeBeforeRelease(this.storedHead);
  }

  /** Throws unless this process still holds the session's lease. Called immediately before each effect. */
  assertHeld(): void {
    try {
      this.writer.assertHeld();
    } catch (error) {
      this.markFailed(error);
    }
    if (this.failure) throw this.failure;
  }

  markFailed(error: unknown): void {
    if (this.failure) return;
    this.failure = error instanceof Error ? error : new Error(String(error));
    for (const listener of this.listeners) listener.onFailed?.(this.failure);
  }

  #deferCommit(): () => void {
    return this.clock.defer(() => void this.commitEvents().catch(() => {}));
  }

  #queueBatch(): Promise<void> {
    if (this.failure) return Promise.reject(this.failure);
    if (this.#commitSequence < this.state.sequence || this.#mustStore) this.#lastCommit = this.#scheduleBatch();
    return this.#lastCommit;
  }

  async #writeBatch(): Promise<void> {
    if (this.failure) throw this.failure;
    const end = (this.#commitSequence = this.state.sequence);
    if (this.#mustStore || end - this.#storedSequence > MAX_DEFERRED_EVENTS) {
      const batch = this.history.getEvents(this.#storedSequence);
      this.#storedSequence = end;
      this.#mustStore = false;
      try {
        await this.writer.append(batch, this.#summaries.buildSummary(batch));
      } catch (error) {
        this.markFailed(error);
        throw this.failure;
      }
      this.storedHead = end;
      this.#snapshots?.handleAppend(batch);
    }
    const committed = this.history.getEvents(this.head, end);
    this.head = end;
    for (const listener of this.listeners) listener.onCommitted?.(committed);
  }

  #isDeferrable(event: DurableEvent): boolean {
    const { deferrable } = EVENT_TABLE[event.type];
    if (deferrable !== 'pure_call') return deferrable === 'always';
    const call = this.state.request?.turn?.calls.get(event.toolAttemptId ?? '');
    return call?.sideEffect === 'pure' && event.commandId === undefined;
  }
}
