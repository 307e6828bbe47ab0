import assert from 'node:assert/strict';
import type { ScheduleQuery, ScheduleRecord, ScheduleStore } from '../ports/schedule-store.ts';
import type { WorkQueue } from '../ports/work-queue.ts';
import type { Checks, LeasedStore } from './fixtures.ts';

const RECORD: ScheduleRecord = { id: 'daily', agentId: 'x', revision: 'r1', dueAt: 1_000, body: '{"text":"é"}' };

export const scheduleChecks: Checks<LeasedStore & WorkQueue & ScheduleStore> = {
  async 'writes a schedule only over the expected revision'(store) {
    const updated = { id: 'daily', agentId: 'y', revision: 'r2', body: '{}' };
    assert.equal(await store.writeSchedule(RECORD, 'r0'), false);
    assert.equal(await store.writeSchedule(RECORD, undefined), true);
    assert.equal(await store.writeSchedule(updated, undefined), false);
    assert.deepEqual(await store.readSchedules({}), [RECORD]);
    assert.equal(await store.writeSchedule(updated, 'r1'), true);
    assert.deepEqual(await store.readSchedules({ id: 'daily' }), [updated]);
  },

  async 'accepts one of several concurrent writes to a schedule'(store) {
    await store.writeSchedule(RECORD, undefined);
    const writes = ['a', 'b', 'c', 'd'].map((revision) => store.writeSchedule({ ...RECORD, revision }, 'r1'));
    assert.equal((await Promise.all(writes)).filter(Boolean).length, 1);
  },

  async 'does not restore a deleted schedule for a stale writer'(store) {
    await store.writeSchedule(RECORD, undefined);
    assert.deepEqual([await store.deleteSchedule('daily'), await store.deleteSchedule('daily')], [true, false]);
    assert.equal(await store.writeSchedule({ ...RECORD, revision: 'r2' }, 'r1'), false);
    assert.deepEqual(await store.readSchedules({}), []);
  },

  async 'finds the due schedules of these agents, and the next due time'(store) {
    const variants = [
      {},
      { id: 'later', dueAt: 5_000 },
      { id: 'paused', dueAt: undefined },
      { id: 'other', agentId: 'y' },
    ];
    for (const variant of variants) await store.writeSchedule({ ...RECORD, ...variant }, undefined);
    const readIds = async (query: ScheduleQuery): Promise<string[]> =>
      (await store.readSchedules(query)).map(({ id }) => id);
    assert.deepEqual(await readIds({ agentIds: ['x'], dueBy: 999 }), []);
    assert.deepEqual(await readIds({ agentIds: ['x'], dueBy: 1_000 }), ['daily']);
    assert.equal((await readIds({ limit: 2 })).length, 2);
    assert.equal(await store.getNextWakeAt?.(['x'], 1_000), 5_000);
  },
};
