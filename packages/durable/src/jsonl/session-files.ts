import { closeSync, constants, fstatSync, openSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  type DurableExecutionLeaseSnapshot,
  SdkError,
  type SnapshotIndexValues,
  type SnapshotWrite,
} from '@longhaul/core';
import type { AppendOptions } from '../ports/event-store.ts';
import type { LeaseRequest } from '../ports/lease-store.ts';
import { type EncodedBatch, IDLE_SUMMARY } from '../stores/batch.ts';
import { assertFence, createLeaseConflictError, grantLease, isSameLease, type LeaseState } from '../stores/fencing.ts';
import { resetsClaimCounts } from '../stores/claim-counts.ts';
import { removeBlobs } from './blob-files.ts';
import { removeClaimFile } from './claim-file.ts';
import { type LockSettings, waitForLock } from './file-lock.ts';
import { FILE_MODE, ignoreMissingFile, syncData } from './files.ts';
import {
  addCommandFile,
  type CommandPost,
  listCommandFiles,
  reassignCommandFiles,
  removeCommandFiles,
  removeInbox,
} from './inbox-files.ts';
import { getLivenessLockPath, getLockPath, isHolderAlive, readLease, writeLease } from './lease-file.ts';
import { inspectLog } from './log-reader.ts';
import { LogWriter } from './log-writer.ts';
import { MarkerSet } from './markers.ts';
import { readSnapshotIndexFile, removeSnapshotFiles, writeSnapshotFiles } from './snapshot-files.ts';
import { raiseTokenFloor, readTokenFloor } from './token-floor.ts';
import { retainUsage } from './usage-files.ts';

/**
 * The last pending call on each session of one store. Calls wait for each other in order, because a descriptor that has
 * the OS lock can take it again, and because polling for that lock is unfair.
 */
export type CallQueues = Map<string, Promise<void>>;

/** The descriptors through which a session is modified. They stay open for the life of a lease, or else for one call. */
export class SessionFiles {
  readonly #sessionId: string;
  readonly #path: string;
  readonly #settings: LockSettings;
  readonly #log: LogWriter;
  readonly #decisionMarkers: MarkerSet;
  /** Whether the last append through this object had open decisions. Undefined before the first append. */
  #hasDecisions: boolean | undefined;
  #lockFd: number | undefined;
  #livenessLock: { fd: number; fencingToken: number } | undefined;
  readonly #queues: CallQueues;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(sessionId: string, path: string, settings: LockSettings, queues: CallQueues) {
    this.#queues = queues;
    this.#sessionId = sessionId;
    this.#path = path;
    this.#settings = settings;
    this.#log = new LogWriter(sessionId, path);
    this.#decisionMarkers = new MarkerSet(dirname(path), 'decisions');
  }

  /** Whether these descriptors keep a lease alive. */
  get holdsLease(): boolean {
    return this.#livenessLock !== undefined;
  }

  appendBatch(
    batch: EncodedBatch,
    { executionFence, summary = IDLE_SUMMARY }: AppendOptions,
    commandIds: readonly string[],
  ): Promise<void> {
    return this.#withLock(async (fd) => {
      assertFence(this.#readLeaseState(fd), executionFence);
      // The marker is added before the append and removed after it, so a crash can only leave a stale marker.
      const hasDecisions = summary.openDecisions !== undefined;
      if (hasDecisions && !this.#hasDecisions) await this.#decisionMarkers.addDurably([this.#sessionId]);
      await this.#log.appendBatch(batch, summary);
      if (!hasDecisions && this.#hasDecisions !== false) this.#decisionMarkers.removeMarker(this.#sessionId);
      this.#hasDecisions = hasDecisions;
      removeCommandFiles(this.#path, commandIds);
    });
  }

  postCommand(post: CommandPost): Promise<void> {
    return this.#withLock(async () => {
      const summary = await inspectLog(dirname(this.#path), this.#sessionId, ({ last }) => last?.summary);
      await addCommandFile(this.#path, summary, post);
      if (resetsClaimCounts(post.command)) removeClaimFile(this.#path);
    });
  }

  reassignInbox(agentIds: { from: string; to: string }): Promise<void> {
    return this.#withLock(async (fd) => {
      if (this.#log.getHead() === 0 && !this.#readLeaseState(fd).live) await reassignCommandFiles(this.#path, agentIds);
    });
  }

  discardCommands(commandIds: readonly string[]): Promise<void> {
    return this.#withLock(() => removeCommandFiles(this.#path, commandIds));
  }

  writeSnapshot(snapshot: SnapshotWrite): Promise<boolean> {
    return this.#withLock(() => writeSnapshotFiles(this.#sessionId, this.#path, this.#log.getHead(), snapshot));
  }

  /** Repeats an index lookup under the lock, where a mismatch cannot be a write in progress, and discards a damaged index. */
  verifySnapshotIndex(keys: readonly string[]): Promise<SnapshotIndexValues | undefined> {
    return this.#withLock(() => {
      const values = readSnapshotIndexFile(this.#path, keys);
      if (!values) removeSnapshotFiles(this.#path);
      return values;
    });
  }

  acquireLease(request: LeaseRequest): Promise<DurableExecutionLeaseSnapshot> {
    return this.#withLock(async (fd) => {
      const state = this.#readLeaseState(fd);
      const lease = grantLease(state, request, this.#settings.clock.now(), () => readTokenFloor(dirname(this.#path)));
      if (!state.live) {
        rmSync(getLivenessLockPath(this.#path, state.lastToken), { force: true });
        this.#takeLivenessLock(lease.fencingToken);
      }
      writeLease(fd, lease);
      // Other systems receive tokens, so a token must not repeat after a power failure.
      await syncData(fd);
      return lease;
    });
  }

  renewLease(lease: DurableExecutionLeaseSnapshot, ttlMs: number): Promise<DurableExecutionLeaseSnapshot> {
    return this.#withLock((fd) => {
      assertFence(this.#readLeaseState(fd), lease);
      const renewed = { ...lease, expiresAt: this.#settings.clock.now() + ttlMs };
      writeLease(fd, renewed);
      return renewed;
    });
  }

  releaseLease(lease: DurableExecutionLeaseSnapshot): Promise<void> {
    return this.#withLock((fd) => {
      if (!isSameLease(readLease(fd, this.#sessionId), lease)) return;
      writeLease(fd, { ...lease, expiresAt: 0 });
      rmSync(getLivenessLockPath(this.#path, lease.fencingToken), { force: true });
    });
  }

  /** Deletes the session's files, unless `idleAtHead` is given and differs from its head. Returns whether it had a log. */
  removeFiles(idleAtHead?: number): Promise<boolean> {
    return this.#withLock(async (fd) => {
      const { live, lastToken } = this.#readLeaseState(fd);
      if (live) throw createLeaseConflictError(live);
      const hasCommands = listCommandFiles(this.#path).length > 0;
      if (idleAtHead !== undefined && (hasCommands || this.#log.getHead() !== idleAtHead)) return false;
      await raiseTokenFloor(dirname(this.#path), lastToken);
      await retainUsage(dirname(this.#path), this.#sessionId);
      // The snapshot is removed before the log, and the log before its blobs, so a crash leaves no snapshot without its
      // log and no log without its blobs. The lock file is removed last, so that `pruneSessions` finds and removes the
      // remaining files.
      removeSnapshotFiles(this.#path);
      removeInbox(this.#path);
      removeClaimFile(this.#path);
      const existed = ignoreMissingFile(() => rmSync(this.#path) ?? true) ?? hasCommands;
      this.#decisionMarkers.removeMarker(this.#sessionId);
      removeBlobs(this.#path);
      rmSync(getLivenessLockPath(this.#path, lastToken), { force: true });
      rmSync(getLockPath(this.#path));
      return existed;
    });
  }

  /** Closes every descriptor, after the pending calls have settled. */
  async close(): Promise<void> {
    await this.#lastCall;
    this.#log.close();
    for (const fd of [this.#lockFd, this.#livenessLock?.fd]) if (fd !== undefined) closeSync(fd);
    this.#lockFd = this.#livenessLock = undefined;
  }

  #takeLivenessLock(fencingToken: number): void {
    const path = getLivenessLockPath(this.#path, fencingToken);
    // No reader can have locked the new file, because the lease with this token is not written yet.
    rmSync(path, { force: true });
    this.#livenessLock = { fd: openSync(path, 'wx', FILE_MODE), fencingToken };
    if (!this.#settings.locks.tryLock(this.#livenessLock.fd)) {
      throw new SdkError('SESSION_JSONL_LOCK_FAILED', `Another program has locked ${path}. Stop it, and try again.`);
    }
  }

  #readLeaseState(fd: number): LeaseState {
    const { clock, locks } = this.#settings;
    const lease = readLease(fd, this.#sessionId);
    const lastToken = lease?.fencingToken ?? 0;
    const isUnexpired = lease !== undefined && lease.expiresAt > clock.now();
    const isLive =
      isUnexpired && (this.#livenessLock?.fencingToken === lastToken || isHolderAlive(locks, this.#path, lastToken));
    return { sessionId: this.#sessionId, lastToken, live: isLive ? lease : null };
  }

  #withLock<T>(work: (lockFd: number) => T | Promise<T>): Promise<T> {
    const result = (this.#queues.get(this.#sessionId) ?? Promise.resolve()).then(async () => {
      const fd = this.#tryLock() ?? (await waitForLock(this.#settings, getLockPath(this.#path), () => this.#tryLock()));
      try {
        return await work(fd);
      } finally {
        this.#settings.locks.unlock(fd);
      }
    });
    const leaveQueue = (): void => {
      if (this.#queues.get(this.#sessionId) === settled) this.#queues.delete(this.#sessionId);
    };
    const settled = (this.#lastCall = result.then(leaveQueue, leaveQueue));
    this.#queues.set(this.#sessionId, settled);
    return result;
  }

  #tryLock(): number | undefined {
    const fd = (this.#lockFd ??= openSync(getLockPath(this.#path), constants.O_RDWR | constants.O_CREAT, FILE_MODE));
    if (!this.#settings.locks.tryLock(fd)) return undefined;
    if (fstatSync(fd).nlink > 0) return fd;
    // The session was deleted, and a lock on an unlinked file excludes no other process.
    closeSync(fd);
    this.#lockFd = undefined;
    return this.#tryLock();
  }
}
