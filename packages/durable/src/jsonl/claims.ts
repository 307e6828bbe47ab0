import { closeSync } from 'node:fs';
import { dirname } from 'node:path';
import { isSdkError } from '@longhaul/core';
import type { DurableExecutionLeaseStore } from '../ports/lease-store.ts';
import type { ClaimedSession, ClaimRequest } from '../ports/work-queue.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import { describeCounts } from '../stores/claim-counts.ts';
import { countTakeover, hasUnreleasedLease, removeClaimFile } from './claim-file.ts';
import { tryLockFile } from './file-lock.ts';
import { createDirectory, getLogPath, getQueuePath } from './files.ts';
import { readCommandFiles } from './inbox-files.ts';
import type { FileLocks } from './lease-file.ts';
import { WorkTracker } from './work-tracker.ts';

type ClaimedStore = DurableExecutionLeaseStore & Pick<DurableEventStore, 'getHeadSequence'>;

/** The claims on one directory, and the OS lock that limits it to one worker. */
export class JsonlClaims {
  readonly #directory: string;
  readonly #store: ClaimedStore;
  #tracker: WorkTracker | undefined;
  #workerLockFd: number | undefined;

  constructor(directory: string, store: ClaimedStore) {
    this.#directory = directory;
    this.#store = store;
  }

  async claimSessions(request: ClaimRequest): Promise<ClaimedSession[]> {
    const candidates = (await this.#getTracker().getIndex()).takeSessions(request);
    const outcomes = await Promise.allSettled(candidates.map((candidate) => this.#claimSession(candidate, request)));
    const claimed = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' && outcome.value) || []);
    const failure = outcomes.find((outcome) => outcome.status === 'rejected');
    // The leases that were granted must reach the caller. A session that failed is tried again by a later claim.
    if (failure && claimed.length === 0) throw failure.reason;
    return claimed;
  }

  async getNextWakeAt(now: number): Promise<number> {
    return (await this.#getTracker().getIndex()).getNextWakeAt(now);
  }

  async tryLockWorker(locks: FileLocks): Promise<(() => void) | undefined> {
    const path = getQueuePath(this.#directory, 'worker.lock');
    await createDirectory(dirname(path));
    const fd = tryLockFile(locks, path);
    if (fd === undefined) return undefined;
    this.#workerLockFd = fd;
    // Another worker may have consumed markers since the index was built.
    this.#tracker = undefined;
    return () => {
      if (this.#workerLockFd === fd) this.close();
    };
  }

  close(): void {
    if (this.#workerLockFd !== undefined) closeSync(this.#workerLockFd);
    this.#workerLockFd = this.#tracker = undefined;
  }

  #getTracker(): WorkTracker {
    return (this.#tracker ??= new WorkTracker(this.#directory, (id) => this.#store.getExecutionLease(id)));
  }

  async #claimSession(
    { sessionId, agentId }: { sessionId: string; agentId: string },
    request: ClaimRequest,
  ): Promise<ClaimedSession | undefined> {
    const logPath = getLogPath(this.#directory, sessionId);
    try {
      const isTakeover = hasUnreleasedLease(sessionId, logPath);
      const lease = await this.#store.acquireExecutionLease(sessionId, request);
      if (!isTakeover) removeClaimFile(logPath);
      const counts = isTakeover
        ? describeCounts(countTakeover(logPath, await this.#store.getHeadSequence(sessionId)))
        : {};
      return { agentId, lease, commands: readCommandFiles(sessionId, logPath), ...counts };
    } catch (error) {
      if (isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT')) return undefined;
      throw error;
    }
  }
}
