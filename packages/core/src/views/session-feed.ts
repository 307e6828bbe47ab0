import type { SecretRedactor } from '../base/redactor.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionUpdate } from '../contracts/gateway.ts';
import type { LoadedLog } from '../log/loaded-log.ts';
import type { SessionState } from '../state/state.ts';
import { type LiveUpdate, SessionFollower } from './follower.ts';
import type { Viewer } from './viewer.ts';

const MAX_BUFFERED_UPDATES = 1_000;

/** A live update from another process has the log's `head` at its emission, and waits until that sequence is read. */
export interface SequencedUpdate {
  head?: number;
  update: LiveUpdate;
}

interface FeedOptions {
  redactor: SecretRedactor;
  messageLimit: number | undefined;
  /** Throws if the viewer may not read the session. */
  assertReadable(state: SessionState): void;
}

/** Merges a session's committed events and live updates into one viewer's stream, which starts with a snapshot. */
export class SessionFeed {
  readonly #viewer: Pick<Viewer, 'pushUpdate' | 'failWatch'>;
  readonly #options: FeedOptions;
  readonly #bufferedEvents: DurableEvent[] = [];
  readonly #bufferedUpdates: SequencedUpdate[] = [];
  #follower: SessionFollower | undefined;

  /** Connect the feed to its sources before loading the log, so that nothing is missed in between. */
  constructor(viewer: Pick<Viewer, 'pushUpdate' | 'failWatch'>, options: FeedOptions) {
    this.#viewer = viewer;
    this.#options = options;
  }

  /** Pushes the snapshot of `log` and of everything buffered so far. Returns the state, which follows later events. */
  async pushSnapshot(log: LoadedLog): Promise<SessionState> {
    const follower = await SessionFollower.loadEvents(log, this.#options.redactor, this.#options.messageLimit);
    this.#applyBuffered(follower);
    this.#follower = follower;
    this.#viewer.pushUpdate({ type: 'snapshot', snapshot: follower.getSnapshot() });
    return follower.state;
  }

  addCommittedEvents(events: readonly DurableEvent[]): void {
    for (const event of events) this.#bufferedEvents.push(event);
    this.#pushBuffered();
  }

  addLiveUpdates(updates: readonly SequencedUpdate[]): void {
    this.#bufferedUpdates.push(...updates);
    this.#bufferedUpdates.splice(0, this.#bufferedUpdates.length - MAX_BUFFERED_UPDATES);
    this.#pushBuffered();
  }

  #pushBuffered(): void {
    if (!this.#follower) return;
    try {
      for (const update of this.#applyBuffered(this.#follower)) this.#viewer.pushUpdate(update);
    } catch (error) {
      this.#viewer.failWatch(error);
    }
  }

  #applyBuffered(follower: SessionFollower): SessionUpdate[] {
    const { state } = follower;
    const output = this.#bufferedEvents.splice(0).flatMap((event) => follower.applyDurableEvent(event));
    // Checked after every change, because another tenant or agent may create the session after the snapshot.
    this.#options.assertReadable(state);
    const updates = this.#bufferedUpdates;
    for (let next = updates[0]; next && (next.head ?? 0) <= state.sequence; next = updates[0]) {
      updates.shift();
      if (next.head === undefined || isCurrent(next.update, state))
        output.push(...follower.applyLiveUpdate(next.update));
    }
    return output;
  }
}

/** Returns false for an update about a call, subagent or request whose end the log has already reported. */
function isCurrent(update: LiveUpdate, state: SessionState): boolean {
  if (update.type === 'delta') return true;
  const { event } = update;
  if (event.type === 'subagent_update') return state.activeSubagents.has(event.subagentId);
  if ('id' in event) return state.request?.turn?.calls.get(event.id)?.status === 'started';
  return event.requestId === state.request?.id;
}
