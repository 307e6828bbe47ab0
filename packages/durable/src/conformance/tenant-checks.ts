import assert from 'node:assert/strict';
import type { SessionSummary } from '@longhaul/core';
import type { SessionCatalog, SessionFilter } from '../ports/session-catalog.ts';
import type { UsageStore } from '../ports/usage-store.ts';
import type { WorkQueue } from '../ports/work-queue.ts';
import { UsageTable } from '../stores/usage-table.ts';
import {
  assertRejectsWithCode,
  type Checks,
  countFulfilled,
  createInputCommand,
  createSampleEvents,
  type LeasedStore,
} from './fixtures.ts';

type Store = LeasedStore & SessionCatalog & WorkQueue & UsageStore;

function appendSummary(store: Store, sessionId: string, head: number, summary: Partial<SessionSummary>): Promise<void> {
  const options = { expectedLastSequence: head, summary: { status: 'idle' as const, runnable: false, ...summary } };
  return store.append(sessionId, createSampleEvents(head, 1), options);
}

export const tenantChecks: Checks<Store> = {
  async 'keeps labels until an append replaces them, and lists by tenant, metadata, outcome and attention'(store) {
    await appendSummary(store, 'a', 0, { tenantId: 't', labels: { title: 'A', metadata: { plan: 'pro' } } });
    await appendSummary(store, 'a', 1, { tenantId: 't', lastOutcome: 'failed', attention: 'failed' });
    await appendSummary(store, 'b', 0, { labels: { metadata: { plan: 'pro' } } });
    await appendSummary(store, 'b', 1, { labels: { title: 'B' }, lastOutcome: 'succeeded' });
    await store.postCommand({ sessionId: 'a' }, { type: 'unblock', commandId: 'c' });
    const filters: SessionFilter[] = [
      { hasPendingCommands: true },
      { tenantId: 't' },
      { metadata: { plan: 'pro' } },
      { lastOutcome: 'failed' },
      { needsAttention: true },
      { sessionIds: ['a', 'c'] },
    ];
    for (const filter of filters)
      assert.deepEqual(
        (await store.listSessions(filter)).map(({ title }) => title),
        ['A'],
        JSON.stringify(filter),
      );
  },

  async 'gives a new session to one of two tenants that post to it at once'(store) {
    const postInput = (tenantId: string): Promise<void> =>
      store.postCommand({ sessionId: 'a', agentId: 'x', tenantId }, createInputCommand(tenantId));
    assert.equal(await countFulfilled([postInput('t'), postInput('u')]), 1);
    const [listing] = await store.listSessions();
    assert.deepEqual(
      (await store.readCommands(['a'])).get('a')?.map(({ tenantId }) => tenantId),
      [listing?.tenantId],
    );
    await assertRejectsWithCode(postInput('v'), 'SESSION_NOT_FOUND');
  },

  async 'adds the usage of each stored append once, and keeps it after a deletion'(store) {
    const appendUsage = (head: number, day: number): Promise<void> =>
      appendSummary(store, 'a', head, { tenantId: 't', usage: [{ model: 'm', day, usage: { inputTokens: 5 } }] });
    await appendUsage(0, 1);
    await appendSummary(store, 'a', 1, { tenantId: 't' });
    await appendUsage(2, 1);
    await assertRejectsWithCode(appendUsage(2, 1), 'DURABLE_SEQUENCE_CONFLICT');
    await appendUsage(3, 2);
    await store.deleteSession('a');
    const rows = await store.readUsage({ tenantId: 't', toDay: 2, groupBy: ['model'] });
    assert.deepEqual(new UsageTable(['model']).addRows(rows).selectRows(), [
      { model: 'm', usage: { inputTokens: 10 } },
    ]);
  },
};
