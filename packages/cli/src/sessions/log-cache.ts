import { LoadedLog } from '@longhaul/core/log';
import { createJournal, type FleetStore } from '@longhaul/sdk/advanced';

const MAX_CACHED_LOGS = 64;

/** Loads the working state of sessions, and reuses it while their logs are unchanged. */
export class LogCache {
  readonly #store: FleetStore;
  /** In order of last use. */
  readonly #entries = new Map<string, { log: LoadedLog; lastEventId: string | undefined }>();
  readonly #latestCalls = new Map<string, Promise<LoadedLog>>();

  constructor(store: FleetStore) {
    this.#store = store;
  }

  /** Calls for one session run in turn, so that a log without a snapshot is folded once, however often it is polled. */
  loadLog(sessionId: string): Promise<LoadedLog> {
    const loadCurrent = (): Promise<LoadedLog> => this.#loadCurrentLog(sessionId);
    const call = (this.#latestCalls.get(sessionId)?.then(loadCurrent) ?? loadCurrent()).finally(() => {
      if (this.#latestCalls.get(sessionId) === call) this.#latestCalls.delete(sessionId);
    });
    this.#latestCalls.set(sessionId, call);
    return call;
  }

  async #loadCurrentLog(sessionId: string): Promise<LoadedLog> {
    let entry = this.#entries.get(sessionId);
    if (!entry || !(await this.#isCurrent(entry.log, entry.lastEventId))) {
      const log = await LoadedLog.loadLog(createJournal(this.#store), sessionId);
      const [lastEvent] = await log.readEvents({ after: Math.max(0, log.state.sequence - 1) });
      entry = { log, lastEventId: lastEvent?.eventId };
    }
    this.#entries.delete(sessionId);
    this.#entries.set(sessionId, entry);
    for (const oldId of [...this.#entries.keys()].slice(0, -MAX_CACHED_LOGS)) this.#entries.delete(oldId);
    return entry.log;
  }

  /** Compares event ids, because a session may have been deleted and created again with the same length. */
  async #isCurrent({ state }: LoadedLog, lastEventId: string | undefined): Promise<boolean> {
    const latest = await this.#store.read(state.sessionId, { after: Math.max(0, state.sequence - 1), limit: 2 });
    return latest.length <= 1 && latest[0]?.eventId === lastEventId;
  }
}
