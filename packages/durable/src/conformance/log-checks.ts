import assert from 'node:assert/strict';
import { createDeferred } from '@longhaul/core/internal';
import type { DurableEventStore } from '../ports/event-store.ts';
import {
  type Checks,
  createLargeEvents,
  FIRST_APPEND,
  assertRejectsWithCode,
  createSampleEvents,
  countFulfilled,
} from './fixtures.ts';

export const logChecks: Checks<DurableEventStore> = {
  async 'reads an unknown session as empty'(store) {
    assert.deepEqual(await store.read('a'), []);
    assert.equal(await store.getHeadSequence('a'), 0);
  },

  async 'returns every field of each event, in order'(store) {
    const events = [
      ...createSampleEvents(0, 2, { requestId: 'r1', turnId: 't1', recordedAt: 5 }),
      ...createSampleEvents(2, 1, { requestId: 'r1', commandId: 'c1', eventId: 'an id of another shape' }),
      ...createSampleEvents(3, 2, { modelAttemptId: 'm1', toolAttemptId: 'x1', causationEventId: 'w.1' }),
    ];
    await store.append('a', events.slice(0, 2), FIRST_APPEND);
    await store.append('a', events.slice(2), { expectedLastSequence: 2 });
    assert.deepEqual(await store.read('a'), events);
    assert.equal(await store.getHeadSequence('a'), 5);
  },

  async 'keeps NUL, broken Unicode, escapes and key order exactly'(store) {
    const data = {
      key: 'z',
      value: { z: 'a\0b', a: '\ud800 \\ud800 \\u0000 😀 \u2028\r\n"{}', m: 'é'.repeat(600_000) },
    };
    await store.append('a', createSampleEvents(0, 1, { type: 'tool_note_saved', data }), FIRST_APPEND);
    assert.ok(JSON.stringify((await store.read('a'))[0]?.data) === JSON.stringify(data));
  },

  async 'reads any range, across and within batches'(store) {
    const events = createSampleEvents(0, 90, { requestId: 'r'.repeat(900) });
    for (let offset = 0; offset < 90; offset += 3)
      await store.append('a', events.slice(offset, offset + 3), { expectedLastSequence: offset });
    for (const after of [0, 1, 3, 44, 86, 89, 90, 200]) {
      assert.deepEqual(await store.read('a', { after }), events.slice(after));
      for (const limit of [1, 3, 7])
        assert.deepEqual(await store.read('a', { after, limit }), events.slice(after, after + limit));
    }
  },

  async 'restores large strings wherever they are, without changing the events that it was given'(store) {
    const events = createLargeEvents(['a', '\0', '\ud800', 'a'].map((text) => text.repeat(70_000)));
    const original = structuredClone(events);
    await store.append('a', events, FIRST_APPEND);
    assert.deepEqual([events, await store.read('a')], [original, original]);
    assert.deepEqual(await store.read('a', { after: 1, limit: 2 }), original.slice(1, 3));
  },

  async 'returns at least one event under a size limit, and reports that it omitted others'(store) {
    const events = createLargeEvents(['a', 'b', 'c'].map((text) => text.repeat(70_000)));
    await store.append('a', events, FIRST_APPEND);
    let isTruncated = false;
    const page = await store.read('a', { sizeLimit: { maxBytes: 1, onReached: () => void (isTruncated = true) } });
    assert.ok(page.length > 0);
    assert.deepEqual(page, isTruncated ? events.slice(0, page.length) : events);
  },

  async 'refuses an append that does not follow the head, and stores none of it'(store) {
    const events = createSampleEvents(0, 2);
    await assertRejectsWithCode(
      store.append('a', createSampleEvents(1, 1), { expectedLastSequence: 1 }),
      'DURABLE_SEQUENCE_CONFLICT',
    );
    await store.append('a', events, FIRST_APPEND);
    await assertRejectsWithCode(store.append('a', events, FIRST_APPEND), 'DURABLE_SEQUENCE_CONFLICT');
    await assertRejectsWithCode(
      store.append('a', createSampleEvents(1, 3), { expectedLastSequence: 1 }),
      'DURABLE_SEQUENCE_CONFLICT',
    );
    assert.deepEqual(await store.read('a'), events);
  },

  async 'accepts exactly one of many concurrent appends'(store) {
    const batches = Array.from({ length: 8 }, (_, index) => createSampleEvents(0, 2, { requestId: `r${index}` }));
    assert.equal(await countFulfilled(batches.map((events) => store.append('a', events, FIRST_APPEND))), 1);
    const stored = await store.read('a');
    assert.deepEqual(stored, batches[Number(stored[0]?.requestId?.slice(1))]);
  },

  async 'keeps sessions apart when they append at once'(store) {
    const ids = ['order 7', "it's", 'заказ', '%_', 'x'.repeat(200), ...Array.from({ length: 20 }, (_, n) => `s${n}`)];
    await Promise.all(ids.map((id) => store.append(id, createSampleEvents(0, 1, { requestId: id }), FIRST_APPEND)));
    for (const id of ids)
      assert.deepEqual(
        (await store.read(id)).map((event) => event.requestId),
        [id],
      );
  },

  async 'gives each reader an array of its own'(store) {
    await store.append('a', createSampleEvents(0, 2), FIRST_APPEND);
    (await store.read('a')).length = 0;
    assert.equal((await store.read('a')).length, 2);
  },
};

export const watchChecks: Checks<DurableEventStore> = {
  async 'notifies a watcher of an append, even to a session that did not exist'(store) {
    const changed = createDeferred();
    const stop = await store.watch?.('a', () => changed.resolve());
    await store.append('a', createSampleEvents(0, 1), FIRST_APPEND);
    await changed.promise;
    stop?.();
  },
};
