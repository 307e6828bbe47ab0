import { setImmediate } from 'node:timers/promises';
import { loadHeapLibrary } from '../stores/heap.ts';
import { WorkIndex } from '../stores/work-index.ts';
import { type FindLease, listSessionIds, readSessionState } from './listing.ts';
import { MarkerSet } from './markers.ts';

const SESSIONS_PER_TICK = 200;
/** A holder that crashes leaves no marker, so leased sessions are checked again, at most this often. */
const LEASE_CHECK_INTERVAL_MS = 100;

/**
 * Keeps a worker's index of a directory current. It reads the last line of every log once, and afterwards only those of
 * the sessions that writers have marked as changed. Markers are not synced: after a power failure the index is rebuilt.
 */
export class WorkTracker {
  readonly #directory: string;
  readonly #findLease: FindLease;
  readonly #changed: MarkerSet;
  readonly #index = new WorkIndex();
  readonly #staleIds = new Set<string>();
  #leasesCheckedAt = 0;
  #hasScanned = false;
  #lastRefresh: Promise<unknown> = Promise.resolve();

  constructor(directory: string, findLease: FindLease) {
    this.#directory = directory;
    this.#findLease = findLease;
    this.#changed = new MarkerSet(directory, 'changed');
  }

  /** Returns the index of the directory, with every change that was complete before this call. */
  getIndex(): Promise<WorkIndex> {
    const refresh = this.#lastRefresh.then(() => this.#refreshSession());
    this.#lastRefresh = refresh.catch(() => {});
    return refresh.then(loadHeapLibrary).then(() => this.#index);
  }

  async #refreshSession(): Promise<void> {
    if (!this.#hasScanned) {
      // The marker directory is created before the scan, so that a change during the scan leaves a marker.
      await this.#changed.createDirectory();
      for (const sessionId of listSessionIds(this.#directory, true)) this.#staleIds.add(sessionId);
      this.#hasScanned = true;
    }
    for (const sessionId of this.#changed.listIds()) {
      this.#changed.removeMarker(sessionId);
      this.#staleIds.add(sessionId);
    }
    if (performance.now() - this.#leasesCheckedAt >= LEASE_CHECK_INTERVAL_MS) {
      this.#leasesCheckedAt = performance.now();
      for (const sessionId of this.#index.listLeasedIds()) this.#staleIds.add(sessionId);
    }
    for (const sessionId of this.#staleIds) {
      await this.#readSession(sessionId);
      this.#staleIds.delete(sessionId);
      if (this.#staleIds.size % SESSIONS_PER_TICK === SESSIONS_PER_TICK - 1) await setImmediate();
    }
  }

  async #readSession(sessionId: string): Promise<void> {
    // A session that cannot be read must not stop the others. Listings show it as `damaged`.
    if (await this.#findLease(sessionId).catch(() => null)) return this.#index.markLeased(sessionId);
    const state = await readSessionState(this.#directory, sessionId).catch(() => undefined);
    this.#index.updateSession(sessionId, state?.isBlocked ? undefined : state);
  }
}
