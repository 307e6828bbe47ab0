import { setTimeout as sleep } from 'node:timers/promises';
import { type DurableExecutionLeaseSnapshot as Lease, SdkError } from '@longhaul/core';
import { assertSessionId } from '@longhaul/core/internal';
import type { LeaseRequest } from '../ports/lease-store.ts';
import { WAKE_TOPIC, WORK_TOPIC } from '../ports/work-queue.ts';
import { MAX_FAILED_CLAIMS } from '../stores/claim-counts.ts';
import { assertFence, assertNoOtherOwner, isSameLease, type LeaseState } from '../stores/fencing.ts';
import type { InboxState } from '../stores/inbox-rules.ts';
import type { Database } from './database.ts';
import { GroupedStatement, type GroupSql } from './grouped-statement.ts';
import { TENANT_SCHEMA_VERSION } from './migrations.ts';
import { getChannelName, type SchemaNames } from './schema-names.ts';
import {
  buildExpirySql,
  buildFromInboxSql,
  buildHasContentSql,
  buildNextTokenSql,
  buildTryLockSql,
  IS_LEASED,
  LEASE_COLUMNS,
  NOW_MS,
  prepareStatement,
  type Statement,
} from './sql.ts';

export type SessionRowState = LeaseState & InboxState & { head: number };

const MAX_BACKOFF_MS = 200;
const RELEASE_COLUMN_TYPES = { id: 'text', lease_id: 'text', fencing_token: 'int' };

/** Reads session rows, and grants, renews and releases the leases that they hold. */
export class SessionRows {
  readonly #database: Database;
  readonly #sql: ReturnType<typeof buildStatements>;
  readonly #release: GroupedStatement<keyof typeof RELEASE_COLUMN_TYPES>;

  constructor(database: Database) {
    this.#database = database;
    this.#sql = buildStatements(database.settings.names);
    const buildSql = (group: GroupSql): string => buildReleaseSql(database.settings.names, group);
    this.#release = new GroupedStatement(database, { columnTypes: RELEASE_COLUMN_TYPES, isWrite: true, buildSql });
  }

  async createRow(sessionId: string): Promise<void> {
    await this.#database.writeRows(this.#sql.create, [sessionId]);
  }

  async readState(sessionId: string): Promise<SessionRowState> {
    assertSessionId(sessionId);
    type Row = Lease &
      Pick<SessionRowState, 'head' | 'exists' | 'pendingCount'> & {
        isLive: boolean;
        agentId: string | null;
        parentId: string | null;
        tenantId: string | null;
      };
    const hasTenants = (await this.#database.getServerInfo()).schemaVersion >= TENANT_SCHEMA_VERSION;
    const [row] = await this.#database.readRows<Row>(this.#sql[hasTenants ? 'state' : 'stateBeforeTenants'], [
      sessionId,
    ]);
    if (!row) return { sessionId, lastToken: 0, live: null, head: 0, exists: false, pendingCount: 0 };
    const { isLive, head, exists, pendingCount, agentId, parentId, tenantId, ...lease } = row;
    const relations = {
      agentId: agentId ?? undefined,
      parentSessionId: parentId ?? undefined,
      tenantId: tenantId ?? undefined,
    };
    return {
      sessionId,
      lastToken: lease.fencingToken,
      live: isLive ? lease : null,
      head,
      exists,
      pendingCount,
      ...relations,
    };
  }

  /**
   * Runs a conditional write. If it changed nothing, `assertAllowed` throws the reason. If `assertAllowed` does not
   * throw, the row was locked or has changed since, and the write is retried with backoff, without holding a
   * connection.
   */
  async writeConditionally<T>(
    sessionId: string,
    write: () => Promise<T | undefined | false>,
    assertAllowed?: (state: SessionRowState) => void,
  ): Promise<T> {
    const { timeoutMs } = this.#database.settings;
    const deadline = performance.now() + timeoutMs;
    for (let delayMs = 0; ; delayMs = Math.min(MAX_BACKOFF_MS, delayMs * 2 + 1)) {
      const result = await write();
      if (result) return result;
      assertAllowed?.(await this.readState(sessionId));
      if (delayMs === 0) continue;
      if (performance.now() > deadline) break;
      await sleep(delayMs);
    }
    throw new SdkError(
      'DURABLE_STORE_UNAVAILABLE',
      `The row of session "${sessionId}" was locked by another transaction for longer than timeoutMs (${timeoutMs}).`,
    );
  }

  async acquireLease(sessionId: string, request: LeaseRequest): Promise<Lease> {
    assertSessionId(sessionId);
    const values = [sessionId, request.leaseId, request.ownerId, request.ttlMs];
    const tryAcquire = async (): Promise<Lease | undefined> =>
      (await this.#database.writeRows<Lease>(this.#sql.acquire, values))[0];
    return this.writeConditionally(
      sessionId,
      // For a new session, the first statement only creates the row.
      async () => (await tryAcquire()) ?? tryAcquire(),
      (state) => assertNoOtherOwner(state, request),
    );
  }

  renewLease(lease: Lease, ttlMs: number): Promise<Lease> {
    const values = [lease.sessionId, lease.leaseId, lease.fencingToken, ttlMs];
    return this.writeConditionally(
      lease.sessionId,
      async () => (await this.#database.writeRows<Lease>(this.#sql.renew, values))[0],
      (state) => assertFence(state, lease),
    );
  }

  async releaseLease(lease: Lease): Promise<void> {
    const { sessionId } = lease;
    const request = { id: sessionId, lease_id: lease.leaseId, fencing_token: lease.fencingToken };
    const tryRelease = async (): Promise<object | boolean> =>
      (await this.#release.runRequest(request)) ?? !isSameLease((await this.readState(sessionId)).live, lease);
    await this.writeConditionally(sessionId, tryRelease);
  }
}

function buildStatements(
  names: SchemaNames,
): Record<'create' | 'state' | 'stateBeforeTenants' | 'acquire' | 'renew', Statement> {
  const { schema } = names;
  const fromInbox = buildFromInboxSql(names);
  const isUnlocked = `s.id = $1 AND ${buildTryLockSql(names, '$1')}`;
  const create = `
    INSERT INTO ${schema}.sessions (id, updated_at_ms) SELECT $1::text, ${NOW_MS}
    WHERE NOT EXISTS (SELECT FROM ${schema}.sessions WHERE id = $1) ON CONFLICT DO NOTHING`;
  const buildStateStatement = (tenantId: string): Statement =>
    prepareStatement(`
      SELECT ${tenantId} AS "tenantId", ${LEASE_COLUMNS}, ${IS_LEASED} AS "isLive", s.head, s.agent_id AS "agentId", s.parent_id AS "parentId",
        ${buildHasContentSql(names)} AS exists, (SELECT count(*)::int ${fromInbox}) AS "pendingCount"
      FROM ${schema}.sessions s WHERE s.id = $1`);
  return {
    create: prepareStatement(create),
    state: buildStateStatement('s.tenant_id'),
    // A read-only store does not migrate.
    stateBeforeTenants: buildStateStatement('NULL'),
    // Only a row that existed before the statement is leased. The statement then also sees the token floor that was
    // raised by any earlier deletion of the same id, which an upsert could miss.
    acquire: prepareStatement(`
      WITH created AS (${create})
      UPDATE ${schema}.sessions s
      SET fencing_token = CASE WHEN ${IS_LEASED} THEN s.fencing_token ELSE ${buildNextTokenSql(names)} END,
        lease_id = $2, owner_id = $3, lease_expires_at = ${buildExpirySql('$4')}
      WHERE ${isUnlocked} AND (NOT ${IS_LEASED} OR (s.lease_id = $2 AND s.owner_id = $3))
      RETURNING ${LEASE_COLUMNS}`),
    renew: prepareStatement(`
      UPDATE ${schema}.sessions s SET lease_expires_at = ${buildExpirySql('$4')}
      WHERE ${isUnlocked} AND s.lease_id = $2 AND s.fencing_token = $3 AND ${IS_LEASED}
      RETURNING ${LEASE_COLUMNS}`),
  };
}

function buildReleaseSql(names: SchemaNames, { requests }: GroupSql): string {
  return `
    UPDATE ${names.schema}.sessions s SET lease_expires_at = '-infinity',
      claim_count = CASE WHEN s.claim_count > ${MAX_FAILED_CLAIMS} THEN s.claim_count ELSE 0 END
    FROM ${requests}
    WHERE s.id = a.id AND s.lease_id = a.lease_id AND s.fencing_token = a.fencing_token
      AND ${buildTryLockSql(names, 'a.id')}
    RETURNING a.slot, CASE WHEN s.parent_id IS NULL AND (s.runnable OR EXISTS (SELECT ${buildFromInboxSql(names)}))
      THEN pg_notify('${getChannelName(names, WORK_TOPIC)}', s.id)
      WHEN s.wake_at_ms IS NOT NULL THEN pg_notify('${getChannelName(names, WAKE_TOPIC)}', s.wake_at_ms::text) END`;
}
