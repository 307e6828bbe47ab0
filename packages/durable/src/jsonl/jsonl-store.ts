import type {
  DurableEvent,
  DurableExecutionLeaseSnapshot,
  SessionTarget,
  SnapshotIndexValues,
  SnapshotWrite,
  StoredSnapshot,
} from '@longhaul/core';
import { assertSessionId } from '@longhaul/core/internal';
import type { AppendOptions, DurableEventStore, ReadOptions } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore, LeaseRequest } from '../ports/lease-store.ts';
import type { LimiterRecord } from '../ports/limiter-store.ts';
import type { ScheduleQuery, ScheduleRecord, ScheduleStore } from '../ports/schedule-store.ts';
import {
  type ClaimedSession,
  type ClaimReport,
  type ClaimRequest,
  type InboxStatus,
  type QueuedCommand,
  WORK_TOPIC,
  type WorkQueue,
} from '../ports/work-queue.ts';
import type { UsageQuery, UsageRow, UsageStore } from '../ports/usage-store.ts';
import type { SearchCandidate, SessionCatalog, SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import { encodeBatch, getLastSequence } from '../stores/batch.ts';
import {
  deleteScannedSession,
  deleteScannedSessions,
  getRetentionCutoff,
  listScannedSessions,
  pruneScannedSessions,
  type ScannedStore,
} from '../stores/catalog-rules.ts';
import { EventPage } from '../stores/event-page.ts';
import { assertPostable, encodeCommand, getCommandIds } from '../stores/inbox-rules.ts';
import { getEarliestTime, getReleaseNotice } from '../stores/work-index.ts';
import { readBlobs } from './blob-files.ts';
import type { RegistryContents, WorkerRecord, WorkerRegistry } from '../ports/worker-registry.ts';
import { getRegistryContents } from '../stores/registry-rules.ts';
import { applyClaimReport } from './claim-file.ts';
import { readRegistryFile, writeRegistryFile } from './registry-file.ts';
import { JsonlClaims } from './claims.ts';
import { readCommandFiles } from './inbox-files.ts';
import { swapLimiterFile } from './limiter-files.ts';
import { MarkerSet } from './markers.ts';
import { NoticeFile } from './notice-file.ts';
import { ScheduleFiles } from './schedule-files.ts';
import { DirectoryWatcher } from './directory-watcher.ts';
import { createDirectory, createStoreDirectory, LOG_SUFFIX, syncData, syncEntries, toFileError } from './files.ts';
import { peekLease } from './lease-file.ts';
import { readSessionState, scanDecisionIndex, scanDirectory } from './listing.ts';
import { inspectLog, readPage } from './log-reader.ts';
import { findSearchCandidates } from './search-logs.ts';
import { readUsageFiles } from './usage-files.ts';
import { hasSnapshotFile, readSnapshotFile, readSnapshotIndexFile } from './snapshot-files.ts';
import { type JsonlStoreOptions, StoreDirectory } from './store-directory.ts';

/** One file of checksummed batches for each session, under `{path}/sessions/`. For the processes of one host. */
export class JsonlDurableEventStore
  implements
    DurableEventStore,
    DurableExecutionLeaseStore,
    SessionCatalog,
    UsageStore,
    WorkQueue,
    WorkerRegistry,
    ScheduleStore
{
  readonly kind: string = 'jsonl';
  /** The absolute path of the directory that contains the logs. */
  readonly directory: string;
  readonly #files: StoreDirectory;
  readonly #watcher: DirectoryWatcher;
  readonly #claims: JsonlClaims;
  readonly #changed: MarkerSet;
  readonly #notices: NoticeFile;
  readonly #schedules: ScheduleFiles;
  readonly #catalog: ScannedStore = {
    scanSessions: (options = {}) => {
      this.#files.assertReadable();
      return scanDirectory(this.directory, options, (sessionId) => this.getExecutionLease(sessionId));
    },
    scanDecisionIndex: () => {
      this.#files.assertReadable();
      return scanDecisionIndex(this.directory, this.#files.options.readOnly, (sessionId) =>
        this.getExecutionLease(sessionId),
      );
    },
    removeSession: async (sessionId, idleAtHead) => {
      const existed = await this.#files.withFiles(sessionId, undefined, (files) => files.removeFiles(idleAtHead));
      this.#changed.addMarker(sessionId);
      if (existed) this.#notices.clearNotices();
      return existed;
    },
  };

  constructor(path: string, options: JsonlStoreOptions = {}) {
    this.#files = new StoreDirectory(path, options);
    this.directory = this.#files.path;
    this.#watcher = new DirectoryWatcher(this.directory);
    this.#claims = new JsonlClaims(this.directory, this);
    this.#changed = new MarkerSet(this.directory, 'changed');
    this.#notices = new NoticeFile(this.directory);
    this.#schedules = new ScheduleFiles(this.directory, () => this.#files.prepareWrite());
  }

  async append(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): Promise<void> {
    const batch = encodeBatch(sessionId, events, options);
    await this.#files.withFiles(sessionId, options.executionFence, (files) =>
      files.appendBatch(batch, options, getCommandIds(events)),
    );
    // A leased session is marked when its lease is acquired and released.
    if (!options.executionFence) this.#changed.addMarker(sessionId);
  }

  async read(sessionId: string, options?: ReadOptions): Promise<DurableEvent[]> {
    const page = new EventPage(sessionId, options);
    const path = this.#files.getReadablePath(sessionId);
    await inspectLog(this.directory, sessionId, async ({ last, end }, file) => {
      if (!last || getLastSequence(last) <= page.after) return;
      await readPage(file, end, page);
      // A follower can read a batch before its writer has synced it. A failure is ignored, since some platforms do not
      // allow a sync on a read-only descriptor.
      const mayBeUnsynced = page.nextSequence > last.sequence;
      if (page.after > 0 && mayBeUnsynced) await syncData(file.fd).catch(() => {});
    });
    return page.resolveEvents((digests) => readBlobs(path, digests));
  }

  async getHeadSequence(sessionId: string): Promise<number> {
    assertSessionId(sessionId);
    this.#files.assertReadable();
    return (await inspectLog(this.directory, sessionId, ({ last }) => last && getLastSequence(last))) ?? 0;
  }

  async watch(sessionId: string, onChange: () => void): Promise<() => void> {
    assertSessionId(sessionId);
    this.#files.assertReadable();
    try {
      await createDirectory(this.directory);
      return this.#watcher.addListener(sessionId + LOG_SUFFIX, onChange);
    } catch (error) {
      throw toFileError('read', this.directory, error);
    }
  }

  async readSnapshot(sessionId: string): Promise<StoredSnapshot | undefined> {
    return readSnapshotFile(this.#files.getReadablePath(sessionId), sessionId);
  }

  writeSnapshot(sessionId: string, snapshot: SnapshotWrite): Promise<boolean> {
    return this.#files.withFiles(sessionId, undefined, (files) => files.writeSnapshot(snapshot));
  }

  async readSnapshotIndex(sessionId: string, keys: readonly string[]): Promise<SnapshotIndexValues | undefined> {
    const path = this.#files.getReadablePath(sessionId);
    const values = readSnapshotIndexFile(path, keys);
    if (values || this.#files.options.readOnly || !hasSnapshotFile(path)) return values;
    return this.#files.withFiles(sessionId, undefined, (files) => files.verifySnapshotIndex(keys));
  }

  async acquireExecutionLease(sessionId: string, request: LeaseRequest): Promise<DurableExecutionLeaseSnapshot> {
    const lease = await this.#files.acquireLease(sessionId, request);
    this.#changed.addMarker(sessionId);
    return lease;
  }

  renewExecutionLease(
    lease: DurableExecutionLeaseSnapshot,
    { ttlMs }: { ttlMs: number },
  ): Promise<DurableExecutionLeaseSnapshot> {
    return this.#files.withFiles(lease.sessionId, lease, (files) => files.renewLease(lease, ttlMs));
  }

  async releaseExecutionLease(lease: DurableExecutionLeaseSnapshot): Promise<void> {
    await this.#files.releaseLease(lease);
    this.#changed.addMarker(lease.sessionId);
    if (!this.#notices.mayHaveListeners) return;
    const state = await readSessionState(this.directory, lease.sessionId).catch(() => undefined);
    const notice = state && getReleaseNotice(lease.sessionId, state);
    if (notice) this.#notices.publishNotice(...notice);
  }

  async getExecutionLease(sessionId: string): Promise<DurableExecutionLeaseSnapshot | null> {
    const path = this.#files.getReadablePath(sessionId);
    try {
      return await peekLease(() => this.#files.loadLocks(), { sessionId, path }, this.#files.options.clock.now());
    } catch (error) {
      throw toFileError('read', path, error);
    }
  }

  listSessions(filter?: SessionFilter): Promise<SessionListing[]> {
    return listScannedSessions(this.#catalog, filter);
  }

  async deleteSession(sessionId: string): Promise<boolean> {
    const existed = await deleteScannedSession(this.#catalog, sessionId);
    await syncEntries(this.directory);
    return existed;
  }

  async deleteSessions(sessionIds: readonly string[]): Promise<string[]> {
    return deleteScannedSessions(this.#catalog, sessionIds).finally(() => syncEntries(this.directory));
  }

  async *findSearchCandidates(text: string, filter: SessionFilter): AsyncIterable<SearchCandidate> {
    yield* findSearchCandidates(this.directory, text, await this.listSessions(filter));
  }

  async readUsage(query: UsageQuery): Promise<UsageRow[]> {
    this.#files.assertReadable();
    return readUsageFiles(this.directory, query);
  }

  async pruneSessions(options: { olderThanMs: number }): Promise<string[]> {
    return pruneScannedSessions(this.#catalog, getRetentionCutoff(options, this.#files.options.clock.now()));
  }

  async postCommand(target: SessionTarget, command: QueuedCommand): Promise<void> {
    const body = encodeCommand(target, command);
    const { sessionId } = target;
    this.#files.assertReadable();
    // Checked before the lock is taken, so that a command for an unknown session creates no file.
    if (!(await readSessionState(this.directory, sessionId)))
      assertPostable({ exists: false, head: 0, pendingCount: 0 }, target, command);
    await this.#files.withFiles(sessionId, undefined, (files) => files.postCommand({ target, command, body }));
    this.#changed.addMarker(sessionId);
    this.#notices.publishNotice(WORK_TOPIC, sessionId);
  }

  async readCommands(sessionIds: readonly string[]): Promise<Map<string, QueuedCommand[]>> {
    const inboxes = sessionIds.map((id) => [id, readCommandFiles(id, this.#files.getReadablePath(id))] as const);
    return new Map(inboxes.filter(([, commands]) => commands.length > 0));
  }

  async getInboxStatus(sessionId: string): Promise<InboxStatus> {
    const commands = readCommandFiles(sessionId, this.#files.getReadablePath(sessionId));
    const state = await readSessionState(this.directory, sessionId);
    const commandIds = commands.map(({ commandId }) => commandId);
    return { agentId: state?.summary.agentId, commandIds, isBlocked: state?.isBlocked ?? false };
  }

  async discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void> {
    await this.#files.withFiles(sessionId, undefined, (files) => files.discardCommands(commandIds));
    this.#changed.addMarker(sessionId);
  }

  async claimSessions(request: ClaimRequest): Promise<ClaimedSession[]> {
    await this.#files.prepareWrite();
    return this.#claims.claimSessions(request);
  }

  async reportClaim({ sessionId }: DurableExecutionLeaseSnapshot, report: ClaimReport): Promise<void> {
    applyClaimReport(this.#files.getReadablePath(sessionId), report);
  }

  async reassignSession(sessionId: string, agentIds: { from: string; to: string }): Promise<void> {
    await this.#files.withFiles(sessionId, undefined, (files) => files.reassignInbox(agentIds));
    this.#changed.addMarker(sessionId);
  }

  async registerWorker(record: WorkerRecord, ttlMs: number): Promise<void> {
    await this.#files.prepareWrite();
    await writeRegistryFile(this.directory, [record, ttlMs, this.#files.options.clock.now()]);
  }

  async unregisterWorker(): Promise<void> {
    await this.#files.prepareWrite();
    await writeRegistryFile(this.directory);
  }

  async readRegistry(): Promise<RegistryContents> {
    this.#files.assertReadable();
    return getRegistryContents(readRegistryFile(this.directory), this.#files.options.clock.now());
  }

  async getNextWakeAt(_agentIds: readonly string[], now: number): Promise<number | undefined> {
    await this.#files.prepareWrite();
    const schedules = await this.#schedules.readTable(false);
    return getEarliestTime(await this.#claims.getNextWakeAt(now), schedules.getNextDueAt(now));
  }

  async tryLockWorker(): Promise<(() => void) | undefined> {
    return this.#claims.tryLockWorker((await this.#files.prepareWrite()).locks);
  }

  async publishMessage(topic: string, message: string): Promise<void> {
    if (!this.#files.options.readOnly) this.#notices.publishNotice(topic, message);
  }

  /** A read-only store receives no messages, because listening creates a file. */
  async listenForMessages(topic: string, listener: (message?: string) => void): Promise<() => void> {
    this.#files.assertReadable();
    if (this.#files.options.readOnly) return () => {};
    try {
      await createStoreDirectory(this.directory);
      return await this.#notices.listenForNotices(topic, listener);
    } catch (error) {
      throw toFileError('write', this.directory, error);
    }
  }

  async swapLimiterRecord(
    key: string,
    record: LimiterRecord,
    expectedRevision: string | undefined,
  ): Promise<LimiterRecord> {
    await this.#files.prepareWrite();
    return swapLimiterFile(this.directory, key, record, expectedRevision);
  }

  async readSchedules(query: ScheduleQuery): Promise<ScheduleRecord[]> {
    this.#files.assertReadable();
    return (await this.#schedules.readTable(this.#files.options.readOnly)).selectRecords(query);
  }

  writeSchedule(record: ScheduleRecord, expectedRevision: string | undefined): Promise<boolean> {
    return this.#schedules.writeSchedule(record, expectedRevision);
  }

  deleteSchedule(id: string): Promise<boolean> {
    return this.#schedules.deleteSchedule(id);
  }

  /** Closes every file, which ends the leases that this store still holds. */
  close(): Promise<void> {
    this.#watcher.close();
    this.#notices.close();
    this.#claims.close();
    return this.#files.close();
  }
}
