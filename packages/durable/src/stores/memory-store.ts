import type {
  Clock,
  DurableEvent,
  DurableExecutionLeaseSnapshot,
  SessionTarget,
  SnapshotIndexValues,
  SnapshotWrite,
  StoredSnapshot,
} from '@longhaul/core';
import { assertSessionId, createSystemClock, createOptionsSchema, parseOptions } from '@longhaul/core/internal';
import { clockOption } from '../option-schemas.ts';
import type { AppendOptions, DurableEventStore, ReadOptions } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore, LeaseRequest } from '../ports/lease-store.ts';
import type { LimiterRecord } from '../ports/limiter-store.ts';
import type { ScheduleQuery, ScheduleRecord, ScheduleStore } from '../ports/schedule-store.ts';
import type { SessionCatalog, SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import {
  type ClaimedSession,
  type ClaimRequest,
  type InboxStatus,
  type QueuedCommand,
  WORK_TOPIC,
  type WorkQueue,
} from '../ports/work-queue.ts';
import { type Batch, encodeBatch, IDLE_SUMMARY } from './batch.ts';
import { loadBlobs } from './blobs.ts';
import {
  deleteScannedSession,
  deleteScannedSessions,
  type ScanOptions,
  getRetentionCutoff,
  listScannedSessions,
  pruneScannedSessions,
  type ScannedStore,
  toListing,
} from './catalog-rules.ts';
import { EventPage } from './event-page.ts';
import {
  assertFence,
  assertHead,
  createLeaseConflictError,
  grantLease,
  isSameLease,
  type LeaseState,
} from './fencing.ts';
import { decodeCommand, encodeCommand, getCommandIds } from './inbox-rules.ts';
import {
  addCommand,
  assertAcceptsCommand,
  getWorkState,
  hasContent,
  readIndexValues,
  type StoredSession,
  storeSnapshot,
} from './memory-session.ts';
import type { RegistryContents, WorkerRecord, WorkerRegistry } from '../ports/worker-registry.ts';
import { MemoryClaims } from './memory-claims.ts';
import { addWorker, getRegistryContents, removeWorker, type StoredRegistry } from './registry-rules.ts';
import { MemoryBlobs } from './memory-blobs.ts';
import { canWriteSnapshot } from './snapshot-rules.ts';
import { ScheduleTable } from './schedule-table.ts';
import { Topics } from './topics.ts';
import { UsageTable } from './usage-table.ts';
import type { UsageQuery, UsageRow, UsageStore } from '../ports/usage-store.ts';
import { getEarliestTime, getReleaseNotice, hasWork } from './work-index.ts';

const optionsSchema = createOptionsSchema({ clock: clockOption });

/** Logs, leases and a work queue in this process's memory: for tests, and for trying a fleet without a database. */
export class MemoryDurableEventStore
  implements
    DurableEventStore,
    DurableExecutionLeaseStore,
    SessionCatalog,
    UsageStore,
    WorkQueue,
    WorkerRegistry,
    ScheduleStore
{
  readonly kind: string = 'memory';
  readonly persistent: boolean = false;
  readonly #clock: Clock;
  readonly #sessions = new Map<string, StoredSession>();
  readonly #blobs = new MemoryBlobs();
  readonly #watchers = new Topics();
  readonly #topics = new Topics();
  readonly #claims = new MemoryClaims({
    isLeased: (sessionId) => this.#getLeaseState(sessionId).live !== null,
    getWorkState: (sessionId) => {
      const session = this.#sessions.get(sessionId);
      return session && getWorkState(session);
    },
  });
  readonly #limiterRecords = new Map<string, LimiterRecord>();
  readonly #schedules = new ScheduleTable();
  readonly #usage = new UsageTable();
  readonly #catalog: ScannedStore = {
    scanSessions: (options) => this.#scanSessions(options),
    removeSession: (sessionId, idleAtHead) => this.#removeSession(sessionId, idleAtHead),
  };
  #tokenFloor = 0;

  /** `clock` determines when leases expire. Default: the system clock. */
  constructor(options: { clock?: Clock } = {}) {
    this.#clock = parseOptions(optionsSchema, options, 'MemoryDurableEventStore').clock ?? createSystemClock();
  }

  async append(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): Promise<void> {
    const { body, blobs, lastSequence, lastRecordedAt } = encodeBatch(sessionId, events, options);
    assertFence(this.#getLeaseState(sessionId), options.executionFence);
    assertHead(sessionId, this.#sessions.get(sessionId)?.head ?? 0, options.expectedLastSequence);
    const session = this.#ensureSession(sessionId);
    this.#blobs.addReferences(session.blobDigests, blobs);
    session.head = lastSequence;
    session.batches.push({ lastSequence, body });
    const { labels, usage, ...summary } = options.summary ?? IDLE_SUMMARY;
    if (labels) session.labels = JSON.stringify(labels);
    if (usage) this.#usage.addRows(usage, summary);
    session.summary = { ...summary, agentId: summary.agentId ?? session.summary.agentId };
    session.updatedAt = lastRecordedAt;
    for (const commandId of getCommandIds(events)) session.inbox.delete(commandId);
    this.#claims.indexSession(sessionId);
    this.#watchers.emitMessage(sessionId);
  }

  async read(sessionId: string, options?: ReadOptions): Promise<DurableEvent[]> {
    const page = new EventPage(sessionId, options);
    const batches = this.#sessions.get(sessionId)?.batches ?? [];
    for (const { body } of batches.slice(batches.findLastIndex((batch) => batch.lastSequence <= page.after) + 1)) {
      if (page.isFull) break;
      // The cast holds because only `append` writes bodies.
      page.addBatch(JSON.parse(body) as Batch, body.length);
    }
    return page.resolveEvents((digests) => this.#blobs.readBodies(digests));
  }

  async getHeadSequence(sessionId: string): Promise<number> {
    assertSessionId(sessionId);
    return this.#sessions.get(sessionId)?.head ?? 0;
  }

  async watch(sessionId: string, onChange: () => void): Promise<() => void> {
    return this.#watchers.addListener(sessionId, onChange);
  }

  async readSnapshot(sessionId: string): Promise<StoredSnapshot | undefined> {
    const snapshot = this.#sessions.get(sessionId)?.snapshot;
    if (!snapshot) return undefined;
    const blobs = await loadBlobs(sessionId, snapshot.digests, (digests) => this.#blobs.readBodies(digests));
    return { body: snapshot.body, blobs };
  }

  async writeSnapshot(sessionId: string, snapshot: SnapshotWrite): Promise<boolean> {
    const session = this.#sessions.get(sessionId);
    if (!session || !canWriteSnapshot(snapshot, session.head, session.snapshot?.sequence)) return false;
    storeSnapshot(session, snapshot, this.#blobs);
    return true;
  }

  async readSnapshotIndex(sessionId: string, keys: readonly string[]): Promise<SnapshotIndexValues | undefined> {
    return readIndexValues(this.#sessions.get(sessionId), keys);
  }

  async acquireExecutionLease(sessionId: string, request: LeaseRequest): Promise<DurableExecutionLeaseSnapshot> {
    return this.#grantLease(sessionId, request);
  }

  async renewExecutionLease(
    lease: DurableExecutionLeaseSnapshot,
    { ttlMs }: { ttlMs: number },
  ): Promise<DurableExecutionLeaseSnapshot> {
    assertFence(this.#getLeaseState(lease.sessionId), lease);
    return this.#grantLease(lease.sessionId, { ...lease, ttlMs });
  }

  async releaseExecutionLease(lease: DurableExecutionLeaseSnapshot): Promise<void> {
    const session = this.#sessions.get(lease.sessionId);
    if (!session || !isSameLease(session.lease, lease)) return;
    session.lease = { ...lease, expiresAt: Number.NEGATIVE_INFINITY };
    this.#claims.indexSession(lease.sessionId);
    const notice = getReleaseNotice(lease.sessionId, getWorkState(session));
    if (notice) this.#topics.emitMessage(...notice);
  }

  async getExecutionLease(sessionId: string): Promise<DurableExecutionLeaseSnapshot | null> {
    return this.#getLeaseState(sessionId).live;
  }

  listSessions(filter?: SessionFilter): Promise<SessionListing[]> {
    return listScannedSessions(this.#catalog, filter);
  }

  deleteSession(sessionId: string): Promise<boolean> {
    return deleteScannedSession(this.#catalog, sessionId);
  }

  deleteSessions(sessionIds: readonly string[]): Promise<string[]> {
    return deleteScannedSessions(this.#catalog, sessionIds);
  }

  async readUsage(query: UsageQuery): Promise<UsageRow[]> {
    return structuredClone(this.#usage.selectRows(query));
  }

  async pruneSessions(options: { olderThanMs: number }): Promise<string[]> {
    return pruneScannedSessions(this.#catalog, getRetentionCutoff(options, this.#clock.now()));
  }

  async postCommand(target: SessionTarget, command: QueuedCommand): Promise<void> {
    const body = encodeCommand(target, command);
    assertAcceptsCommand(this.#sessions.get(target.sessionId), target, command);
    const session = this.#ensureSession(target.sessionId);
    addCommand(session, { target, command, body }, this.#clock.now());
    this.#claims.indexSession(target.sessionId);
    this.#topics.emitMessage(WORK_TOPIC, target.sessionId);
  }

  async readCommands(sessionIds: readonly string[]): Promise<Map<string, QueuedCommand[]>> {
    const inboxes = sessionIds.map((sessionId) => [sessionId, this.#decodeInbox(sessionId)] as const);
    return new Map(inboxes.filter(([, commands]) => commands.length > 0));
  }

  async getInboxStatus(sessionId: string): Promise<InboxStatus> {
    const session = this.#sessions.get(sessionId);
    return { agentId: session?.summary.agentId, commandIds: [...(session?.inbox.keys() ?? [])], isBlocked: false };
  }

  async discardCommands(sessionId: string, commandIds: readonly string[]): Promise<void> {
    const session = this.#sessions.get(sessionId);
    for (const commandId of commandIds) session?.inbox.delete(commandId);
    this.#claims.indexSession(sessionId);
  }

  claimSessions(request: ClaimRequest): Promise<ClaimedSession[]> {
    return this.#claims.claimSessions(request, (sessionId, agentId) => ({
      agentId,
      lease: this.#grantLease(sessionId, request),
      commands: this.#decodeInbox(sessionId),
    }));
  }

  async routeSession(lease: DurableExecutionLeaseSnapshot, route: string): Promise<void> {
    if (isSameLease(this.#sessions.get(lease.sessionId)?.lease, lease))
      this.#claims.routeSession(lease.sessionId, route);
  }

  async reassignSession(sessionId: string, { from, to }: { from: string; to: string }): Promise<void> {
    const session = this.#sessions.get(sessionId);
    if (session?.head !== 0 || session.summary.agentId !== from || this.#getLeaseState(sessionId).live) return;
    session.summary = { ...session.summary, agentId: to };
    this.#claims.indexSession(sessionId);
  }

  async getNextWakeAt(_agentIds: readonly string[], now: number): Promise<number | undefined> {
    return getEarliestTime(await this.#claims.getNextWakeAt(now), this.#schedules.getNextDueAt(now));
  }

  async registerWorker(record: WorkerRecord, ttlMs: number): Promise<void> {
    this.#replaceRegistry(addWorker(this.#claims.registry, record, ttlMs, this.#clock.now()));
  }

  async unregisterWorker(instanceId: string): Promise<void> {
    this.#replaceRegistry(removeWorker(this.#claims.registry, instanceId, this.#clock.now()));
  }

  async readRegistry(): Promise<RegistryContents> {
    return getRegistryContents(this.#claims.registry, this.#clock.now());
  }

  async swapLimiterRecord(
    key: string,
    record: LimiterRecord,
    expectedRevision: string | undefined,
  ): Promise<LimiterRecord> {
    const stored = this.#limiterRecords.get(key);
    if (stored && stored.revision !== expectedRevision) return stored;
    this.#limiterRecords.set(key, Object.freeze({ ...record }));
    return record;
  }

  async readSchedules(query: ScheduleQuery): Promise<ScheduleRecord[]> {
    return this.#schedules.selectRecords(query);
  }

  async writeSchedule(record: ScheduleRecord, expectedRevision: string | undefined): Promise<boolean> {
    if (this.#schedules.getRevision(record.id) !== expectedRevision) return false;
    this.#schedules.setRecord(record);
    return true;
  }

  async deleteSchedule(id: string): Promise<boolean> {
    return this.#schedules.deleteRecord(id);
  }

  async publishMessage(topic: string, message: string): Promise<void> {
    this.#topics.emitMessage(topic, message);
  }

  async listenForMessages(topic: string, listener: (message?: string) => void): Promise<() => void> {
    return this.#topics.addListener(topic, listener);
  }

  /** Does nothing. It exists so that this store can replace the JSONL and PostgreSQL stores in a program. */
  async close(): Promise<void> {}

  #replaceRegistry(registry: StoredRegistry): void {
    for (const sessionId of this.#claims.replaceRegistry(registry)) this.#topics.emitMessage(WORK_TOPIC, sessionId);
  }

  #ensureSession(sessionId: string): StoredSession {
    let session = this.#sessions.get(sessionId);
    if (!session) {
      const updatedAt = this.#clock.now();
      session = { batches: [], blobDigests: new Set(), head: 0, summary: IDLE_SUMMARY, updatedAt, inbox: new Map() };
      this.#sessions.set(sessionId, session);
    }
    return session;
  }

  #getLeaseState(sessionId: string): LeaseState {
    assertSessionId(sessionId);
    const lease = this.#sessions.get(sessionId)?.lease;
    const live = lease && lease.expiresAt > this.#clock.now() ? lease : null;
    return { sessionId, lastToken: lease?.fencingToken ?? 0, live };
  }

  #grantLease(sessionId: string, request: LeaseRequest): DurableExecutionLeaseSnapshot {
    const lease = grantLease(this.#getLeaseState(sessionId), request, this.#clock.now(), () => this.#tokenFloor);
    this.#ensureSession(sessionId).lease = Object.freeze(lease);
    this.#claims.indexSession(sessionId);
    return lease;
  }

  #decodeInbox(sessionId: string): QueuedCommand[] {
    return [...(this.#sessions.get(sessionId)?.inbox.values() ?? [])].map(({ body }) => decodeCommand(sessionId, body));
  }

  #scanSessions({ sessionIds = [...this.#sessions.keys()], includeEmptySessions }: ScanOptions = {}): SessionListing[] {
    return sessionIds.flatMap((sessionId) => {
      const session = this.#sessions.get(sessionId);
      if (!session || !(includeEmptySessions || hasContent(session))) return [];
      const { head, updatedAt, inbox, labels } = session;
      const summary = { ...session.summary, labels: labels && JSON.parse(labels) };
      const ownerId = this.#getLeaseState(sessionId).live?.ownerId;
      return toListing(sessionId, summary, { headSequence: head, updatedAt, ownerId, pendingCommands: inbox.size });
    });
  }

  #removeSession(sessionId: string, idleAtHead?: number): boolean {
    const { live, lastToken } = this.#getLeaseState(sessionId);
    if (live) throw createLeaseConflictError(live);
    const session = this.#sessions.get(sessionId);
    if (!session || (idleAtHead !== undefined && (session.head !== idleAtHead || hasWork(getWorkState(session)))))
      return false;
    this.#tokenFloor = Math.max(this.#tokenFloor, lastToken);
    this.#blobs.removeReferences(session.blobDigests);
    this.#sessions.delete(sessionId);
    this.#claims.indexSession(sessionId);
    this.#watchers.emitMessage(sessionId);
    return hasContent(session);
  }
}
