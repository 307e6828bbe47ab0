import assert from 'node:assert/strict';
import type { SnapshotStore, SnapshotWrite } from '@longhaul/core';
import type { DurableEventStore } from '../ports/event-store.ts';
import { type Checks, createSampleEvents, FIRST_APPEND } from './fixtures.ts';

type Store = DurableEventStore & SnapshotStore;

function writeSnapshot(
  store: Store,
  sequence: number,
  baseSequence: number,
  entries: SnapshotWrite['entries'] = [],
): Promise<boolean> {
  return store.writeSnapshot('a', { sequence, baseSequence, entries, body: `{"at":${sequence}}`, blobs: [] });
}

export const snapshotChecks: Checks<Store> = {
  async 'returns the last snapshot with its blobs in order'(store) {
    assert.equal(await store.readSnapshot('a'), undefined);
    assert.equal(await store.readSnapshotIndex('a', ['key']), undefined);
    await store.append('a', createSampleEvents(0, 2), FIRST_APPEND);
    await writeSnapshot(store, 1, 0);
    const [first, second] = ['x'.repeat(70_000), '\0\ud800é'.repeat(30_000)];
    const snapshot = { body: '{"text":"é\\n"}', blobs: [second, first, second] };
    assert.equal(await store.writeSnapshot('a', { ...snapshot, sequence: 2, baseSequence: 1, entries: [] }), true);
    const stored = await store.readSnapshot('a');
    assert.deepEqual({ body: stored?.body, blobs: stored?.blobs }, snapshot);
  },

  async 'adds to a snapshot only the index values and the events that separate reads return'(store) {
    await store.append('a', createSampleEvents(0, 3), FIRST_APPEND);
    await writeSnapshot(store, 2, 0, Object.entries({ kept: '1', other: '2' }));
    await store.append('a', createSampleEvents(3, 2), { expectedLastSequence: 3 });
    const keys = ['kept', 'absent'];
    const expected = {
      indexValues: await store.readSnapshotIndex('a', keys),
      tail: await store.read('a', { after: 1 }),
    };
    const { indexValues = expected.indexValues, tail = expected.tail } =
      (await store.readSnapshot('a', { keys })) ?? {};
    assert.deepEqual({ indexValues, tail }, expected);
  },

  async 'updates the index of a snapshot that extends another, and replaces it otherwise'(store) {
    await store.append('a', createSampleEvents(0, 3), FIRST_APPEND);
    const keys = ['kept', 'changed', 'added é"', 'absent'];
    await writeSnapshot(store, 1, 0, Object.entries({ kept: '1', changed: '1' }));
    await writeSnapshot(store, 2, 1, Object.entries({ changed: '2', 'added é"': '2' }));
    const values = new Map(Object.entries({ kept: '1', changed: '2', 'added é"': '2' }));
    assert.deepEqual(await store.readSnapshotIndex('a', keys), { sequence: 2, values });
    await writeSnapshot(store, 3, 0, [['changed', '3']]);
    assert.deepEqual(await store.readSnapshotIndex('a', keys), { sequence: 3, values: new Map([['changed', '3']]) });
  },

  async 'finds every entry of a large index'(store) {
    await store.append('a', createSampleEvents(0, 2), FIRST_APPEND);
    const entries = Array.from({ length: 10_000 }, (_, index) => [`key-${index}`, String(index)] as const);
    await writeSnapshot(store, 1, 0, entries.slice(0, 9_000));
    await writeSnapshot(store, 2, 1, entries.slice(9_000));
    const keys = entries.map(([key]) => key);
    assert.deepEqual((await store.readSnapshotIndex('a', [...keys, 'absent']))?.values, new Map(entries));
  },

  async 'rejects a snapshot that is ahead of its log, or whose base is not stored'(store) {
    assert.equal(await writeSnapshot(store, 1, 0), false);
    await store.append('a', createSampleEvents(0, 5), FIRST_APPEND);
    assert.deepEqual([await writeSnapshot(store, 6, 0), await writeSnapshot(store, 3, 1)], [false, false]);
    await writeSnapshot(store, 3, 0);
    assert.deepEqual([await writeSnapshot(store, 5, 4), await writeSnapshot(store, 2, 1)], [false, false]);
    assert.equal((await store.readSnapshot('a'))?.body, '{"at":3}');
  },
};
