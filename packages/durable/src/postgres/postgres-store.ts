import type {
  DurableEvent,
  DurableExecutionLeaseSnapshot as Lease,
  SessionTarget,
  SnapshotIndexValues,
  SnapshotRead,
  SnapshotWrite,
} from '@longhaul/core';
import type { AppendOptions, DurableEventStore, ReadOptions, SizeLimit } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore, LeaseRequest } from '../ports/lease-store.ts';
import type { LimiterRecord } from '../ports/limiter-store.ts';
import type { ScheduleQuery, ScheduleRecord, ScheduleStore } from '../ports/schedule-store.ts';
import type { UsageQuery, UsageRow, UsageStore } from '../ports/usage-store.ts';
import type { SearchCandidate, SessionCatalog, SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import type {
  ClaimedSession,
  ClaimReport,
  ClaimRequest,
  InboxStatus,
  QueuedCommand,
  WorkQueue,
} from '../ports/work-queue.ts';
import type { RegistryContents, WorkerRecord, WorkerRegistry } from '../ports/worker-registry.ts';
import { BlobTable } from './blob-table.ts';
import { deleteSession, deleteSessions, pruneSessions } from './delete-sessions.ts';
import { listSessions } from './list-sessions.ts';
import { findSearchCandidates } from './search-batches.ts';
import { readUsage } from './usage-table.ts';
import type { SessionCountQuery, SessionCounts } from '../ports/stats-store.ts';
import { countSessions } from './count-sessions.ts';
import { Database } from './database.ts';
import { InboxTable } from './inbox-table.ts';
import { swapLimiterRecord } from './limiter-rows.ts';
import { LogTable } from './log-table.ts';
import { Notifications } from './notifications.ts';
import { type PostgresStoreOptions, parsePostgresOptions } from './postgres-options.ts';
import { deleteSchedule, readSchedules, writeSchedule } from './schedule-rows.ts';
import { QueueTable } from './queue-table.ts';
import { readRegistry, registerWorker, removeWorkers } from './worker-rows.ts';
import { SessionRows } from './session-rows.ts';
import { SnapshotTable } from './snapshot-table.ts';

/** Logs, leases and the work queue in PostgreSQL, for any number of hosts. */
export class PostgresDurableEventStore
  implements
    DurableEventStore,
    DurableExecutionLeaseStore,
    SessionCatalog,
    UsageStore,
    WorkQueue,
    WorkerRegistry,
    ScheduleStore
{
  readonly kind: string = 'postgres';
  readonly #database: Database;
  readonly #sessions: SessionRows;
  readonly #logs: LogTable;
  readonly #snapshots: SnapshotTable;
  readonly #inboxes: InboxTable;
  readonly #queue: QueueTable;
  readonly #notifications: Notifications;

  constructor(options: PostgresStoreOptions) {
    const database = new Database(parsePostgresOptions(options));
    const blobs = new BlobTable(database);
    this.#database = database;
    this.#sessions = new SessionRows(database);
    this.#logs = new LogTable(database, this.#sessions, blobs);
    this.#snapshots = new SnapshotTable(database, blobs);
    this.#inboxes = new InboxTable(database, this.#sessions);
    this.#queue = new QueueTable(database);
    this.#notifications = new Notifications(database);
  }

  append(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): Promise<void> {
    return this.#logs.appendEvents(sessionId, events, options);
  }

  read(sessionId: string, options?: ReadOptions): Promise<DurableEvent[]> {
    return this.#logs.readEvents(sessionId, options);
  }

  async getHeadSequence(sessionId: string): Promise<number> {
    return (await this.#sessions.readState(sessionId)).head;
  }

  watch(sessionId: string, onChange: () => void): Promise<() => void> {
    return this.#notifications.watchSession(sessionId, onChange);
  }

  readSnapshot(sessionId: string, options?: { keys?: readonly string[] }): Promise<SnapshotRead | undefined> {
    return this.#snapshots.readSnapshot(sessionId, options?.keys);
  }

  writeSnapshot(sessionId: string, snapshot: SnapshotWrite): Promise<boolean> {
    return this.#snapshots.writeSnapshot(sessionId, snapshot);
  }

  readSnapshotIndex(sessionId: string, keys: readonly string[]): Promise<SnapshotIndexValues | undefined> {
    return this.#snapshots.readIndex(sessionId, keys);
  }

  acquireExecutionLease(sessionId: string, request: LeaseRequest): Promise<Lease> {
    return this.#sessions.acquireLease(sessionId, request);
  }

  renewExecutionLease(lease: Lease, { ttlMs }: { ttlMs: number }): Promise<Lease> {
    return this.#sessions.renewLease(lease, ttlMs);
  }

  releaseExecutionLease(lease: Lease): Promise<void> {
    return this.#sessions.releaseLease(lease);
  }

  async getExecutionLease(sessionId: string): Promise<Lease | null> {
    return (await this.#sessions.readState(sessionId)).live;
  }

  listSessions(filter?: SessionFilter): Promise<SessionListing[]> {
    return listSessions(this.#database, filter);
  }

  deleteSession(sessionId: string): Promise<boolean> {
    return deleteSession(this.#database, this.#sessions, sessionId);
  }

  deleteSessions(sessionIds: readonly string[]): Promise<string[]> {
    return deleteSessions(this.#database, sessionIds);
  }

  findSearchCandidates(text: string, filter: SessionFilter): AsyncIterable<SearchCandidate> {
    return findSearchCandidates(this.#database, text, filter);
  }

  readUsage(query: UsageQuery): Promise<UsageRow[]> {
    return readUsage(this.#database, query);
  }

  pruneSessions(options: { olderThanMs: number }): Promise<string[]> {
    return pruneSessions(this.#database, options);
  }

  postCommand(target: SessionTarget, command: QueuedCommand): Promise<void> {
    return this.#inboxes.postCommand(target, command);
  }

  readCommands(
    sessionIds: readonly string[],
    options?: { sizeLimit?: SizeLimit },
  ): Promise<Map<string, QueuedCommand[]>> {
    return this.#inboxes.readCommands(sessionIds, options?.sizeLimit);
  }

  getInboxStatus(sessionId: string): Promise<InboxStatus> {
    return this.#inboxes.getStatus(sessionId);
  }

  discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void> {
    return this.#inboxes.discardCommands(sessionId, commandIds);
  }

  getNextWakeAt(agentIds: readonly string[], now: number): Promise<number | undefined> {
    return this.#queue.getNextWakeAt(agentIds, now);
  }

  claimSessions(request: ClaimRequest): Promise<ClaimedSession[]> {
    return this.#queue.claimSessions(request);
  }

  reportClaim(lease: Lease, report: ClaimReport): Promise<void> {
    return this.#queue.reportClaim(lease, report);
  }

  routeSession(lease: Lease, route: string): Promise<void> {
    return this.#queue.routeSession(lease, route);
  }

  reassignSession(sessionId: string, agentIds: { from: string; to: string }): Promise<void> {
    return this.#queue.reassignSession(sessionId, agentIds);
  }

  registerWorker(record: WorkerRecord, ttlMs: number): Promise<void> {
    return registerWorker(this.#database, record, ttlMs);
  }

  unregisterWorker(instanceId: string): Promise<void> {
    return removeWorkers(this.#database, instanceId);
  }

  readRegistry(): Promise<RegistryContents> {
    return readRegistry(this.#database);
  }

  countSessions(query: SessionCountQuery): Promise<Partial<SessionCounts>[] | undefined> {
    return countSessions(this.#database, query);
  }

  swapLimiterRecord(key: string, record: LimiterRecord, expectedRevision: string | undefined): Promise<LimiterRecord> {
    return swapLimiterRecord(this.#database, key, record, expectedRevision);
  }

  readSchedules(query: ScheduleQuery): Promise<ScheduleRecord[]> {
    return readSchedules(this.#database, query);
  }

  writeSchedule(record: ScheduleRecord, expectedRevision: string | undefined): Promise<boolean> {
    return writeSchedule(this.#database, record, expectedRevision);
  }

  deleteSchedule(id: string): Promise<boolean> {
    return deleteSchedule(this.#database, id);
  }

  publishMessage(topic: string, message: string): Promise<void> {
    return this.#notifications.publishMessage(topic, message);
  }

  listenForMessages(topic: string, listener: (message?: string) => void): Promise<() => void> {
    return this.#notifications.listenToTopic(topic, listener);
  }

  secrets(): readonly string[] {
    return this.#database.settings.secrets;
  }

  /** Closes the connections that the store opened. */
  async close(): Promise<void> {
    await Promise.all([this.#database.close(), this.#notifications.close()]);
  }
}
