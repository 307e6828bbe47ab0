import type { DurableEvent } from '@longhaul/core';
import type { AppendOptions, ReadOptions } from '../ports/event-store.ts';
import { encodeBatch, IDLE_SUMMARY } from '../stores/batch.ts';
import { getMetadataDigests } from '../stores/catalog-rules.ts';
import { encodeSearchTerms } from '../stores/search-text.ts';
import { encodeUsage } from './usage-table.ts';
import { EventPage } from '../stores/event-page.ts';
import { assertFence, assertHead } from '../stores/fencing.ts';
import { getCommandIds } from '../stores/inbox-rules.ts';
import { addBatches, buildPageSql, type PageRow } from './batch-pages.ts';
import type { BlobTable } from './blob-table.ts';
import type { Database } from './database.ts';
import { type AppendRow, createGroupCommit } from './group-commit.ts';
import { GroupedStatement, type GroupSql } from './grouped-statement.ts';
import { getWatchBucket } from './schema-names.ts';
import type { SessionRows } from './session-rows.ts';

const READ_COLUMN_TYPES = { id: 'text', after: 'bigint', until: 'bigint' };

/** Appends to and reads from the table `batches`. */
export class LogTable {
  readonly #sessions: SessionRows;
  readonly #blobs: BlobTable;
  readonly #groupCommit: GroupedStatement<keyof AppendRow>;
  readonly #pageRead: GroupedStatement<keyof typeof READ_COLUMN_TYPES, PageRow>;

  constructor(database: Database, sessions: SessionRows, blobs: BlobTable) {
    this.#sessions = sessions;
    this.#blobs = blobs;
    this.#groupCommit = createGroupCommit(database);
    const buildSql = ({ requests, size }: GroupSql): string =>
      `SELECT slot, page.* FROM ${requests}, LATERAL (${buildPageSql(database.settings.names, size, 'a.after', 'a.until')}) page`;
    this.#pageRead = new GroupedStatement(database, { columnTypes: READ_COLUMN_TYPES, isWrite: false, buildSql });
  }

  async appendEvents(sessionId: string, events: readonly DurableEvent[], options: AppendOptions): Promise<void> {
    const batch = encodeBatch(sessionId, events, options);
    const { expectedLastSequence, executionFence: fence, summary = IDLE_SUMMARY, signal } = options;
    const commandIds = getCommandIds(events);
    const row: AppendRow = {
      id: sessionId,
      expected: expectedLastSequence,
      head: batch.lastSequence,
      lease_id: fence?.leaseId,
      fencing_token: fence?.fencingToken ?? 0,
      agent_id: summary.agentId,
      tenant_id: summary.tenantId,
      parent_id: summary.parentSessionId,
      last_outcome: summary.lastOutcome,
      attention: summary.attention,
      labels: summary.labels && JSON.stringify(summary.labels),
      metadata_digests: summary.labels?.metadata && getMetadataDigests(summary.labels.metadata),
      usage: summary.usage && encodeUsage(summary.usage),
      terms: encodeSearchTerms(sessionId, events),
      status: summary.status,
      runnable: summary.runnable,
      wake_at_ms: summary.wakeAt === undefined ? undefined : Math.ceil(summary.wakeAt),
      open_decisions: summary.openDecisions && JSON.stringify(summary.openDecisions),
      format: summary.format ?? 1,
      updated_at_ms: batch.lastRecordedAt,
      bucket: getWatchBucket(sessionId),
      command_ids: commandIds.length > 0 ? commandIds : null,
      body: batch.body,
    };
    if (!fence && expectedLastSequence === 0) await this.#sessions.createRow(sessionId);
    if (batch.blobs.size > 0) await this.#blobs.storeBlobs(sessionId, batch.blobs);
    await this.#sessions.writeConditionally(
      sessionId,
      () => this.#groupCommit.runRequest(row, signal),
      (state) => {
        assertFence(state, fence);
        assertHead(sessionId, state.head, expectedLastSequence);
      },
    );
  }

  /** Each statement returns at most one page of bytes, so the statement deadline does not limit the size of a log. */
  async readEvents(sessionId: string, options?: ReadOptions): Promise<DurableEvent[]> {
    const page = new EventPage(sessionId, options);
    const until = Math.min(page.until, Number.MAX_SAFE_INTEGER);
    for (let hasMore = true; hasMore && !page.isFull; ) {
      const row = await this.#pageRead.runRequest(
        { id: sessionId, after: page.nextSequence - 1, until },
        options?.signal,
      );
      if (row) addBatches(page, sessionId, row);
      hasMore = row?.hasMore ?? false;
    }
    return page.resolveEvents((digests) => this.#blobs.readBlobs(digests));
  }
}
