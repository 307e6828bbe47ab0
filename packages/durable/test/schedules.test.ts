import { expect, it, vi } from 'vitest';
import { describeEachStore, waitUntil } from './fleet-fixture.ts';

const DAILY = { id: 'daily', agentId: 'x', cron: '0 9 * * *', input: 'Report' };
const listSessionIds = async (client) => (await client.list()).map(({ sessionId }) => sessionId).sort();

/** Waits until workers have processed every occurrence up to the fleet's time. */
function waitUntilProcessed(store, nextRunAt) {
  return waitUntil(async () => {
    const [record] = await store.readSchedules({});
    expect(record.dueAt).toBe(Date.parse(nextRunAt));
  });
}

describeEachStore((createFleet) => {
  it.each([
    ['none', []],
    ['latest', ['08']],
    ['all', ['02', '03', '04', '05', '06', '07', '08']],
  ])(
    'starts each occurrence once with three workers and catchUp %s, after a week of downtime',
    async (catchUp, days) => {
      const { client, setTime, startWorker, openStore } = createFleet();
      setTime('2030-01-01T12:00Z');
      await client.upsertSchedule({ ...DAILY, catchUp });
      setTime('2030-01-08T12:00Z');
      // The schedule is upserted again, as a program does at every start.
      await client.upsertSchedule({ ...DAILY, catchUp });
      await Promise.all([startWorker(), startWorker(), startWorker()]);
      const store = openStore();
      await waitUntilProcessed(store, '2030-01-09T09:00Z');
      const sessionIds = await listSessionIds(client);
      expect(sessionIds).toEqual(days.map((day) => `daily-203001${day}T090000Z`));
      for (const sessionId of sessionIds) {
        await waitUntil(async () =>
          expect((await store.read(sessionId)).filter(({ type }) => type === 'request_completed')).toHaveLength(1),
        );
      }
    },
  );

  it('fires between polls, into one session', async () => {
    const { client, startWorker } = createFleet();
    await startWorker({ pollIntervalMs: 600_000 });
    await client.upsertSchedule({ ...DAILY, cron: '* * * * * *', sessionId: 'digest' });
    await waitUntil(async () =>
      expect((await client.listMessages({ sessionId: 'digest' })).messages.length).toBeGreaterThanOrEqual(4),
    );
  });

  it('skips an occurrence until the previous request has ended', async () => {
    const { client, setTime, startWorker, openStore } = createFleet(
      async (context) => (await context.waitForSignal('done')).status,
    );
    const store = openStore();
    setTime('2030-01-01T08:00Z');
    await client.upsertSchedule({ ...DAILY, input: 'Go' });
    await startWorker();
    for (const day of [1, 2]) {
      setTime(`2030-01-0${day}T09:00Z`);
      await waitUntilProcessed(store, `2030-01-0${day + 1}T09:00Z`);
    }
    const [{ lastRun }] = await client.listSchedules();
    await client.sendSignal(lastRun, 'done');
    await client.result(lastRun, { until: 'end' });
    setTime('2030-01-03T09:00Z');
    await waitUntilProcessed(store, '2030-01-04T09:00Z');
    expect(await listSessionIds(client)).toEqual(['daily-20300101T090000Z', 'daily-20300103T090000Z']);
  });

  it('delivers an occurrence whose worker failed between the commit and the post', async () => {
    const { client, setTime, startWorker, openStore, logger } = createFleet();
    setTime('2030-01-01T08:00Z');
    await client.upsertSchedule(DAILY);
    setTime('2030-01-01T09:00Z');
    const store = openStore();
    const post = vi.spyOn(store, 'postCommand').mockRejectedValue(new Error('Connection lost.'));
    const failing = await startWorker({ store });
    await waitUntil(() => expect(logger.warn).toHaveBeenCalled());
    await failing.stop();
    post.mockRestore();
    await startWorker();
    await waitUntilProcessed(store, '2030-01-02T09:00Z');
    expect(await listSessionIds(client)).toEqual(['daily-20300101T090000Z']);
  });

  it('pauses, triggers, resumes and deletes a schedule', async () => {
    const { client, setTime, startWorker } = createFleet();
    setTime('2030-01-01T12:00Z');
    const created = await client.upsertSchedule({ ...DAILY, timeZone: 'Asia/Kolkata' });
    expect(created.nextRunTimes[0]).toBe(Date.parse('2030-01-02T03:30Z'));
    await client.pauseSchedule('daily');
    expect(await client.upsertSchedule(DAILY)).toMatchObject({ paused: true, nextRunTimes: [] });
    setTime('2030-01-08T12:00Z');
    await startWorker();
    const receipt = await client.triggerSchedule('daily');
    expect((await client.result(receipt)).status).toBe('succeeded');
    expect((await client.resumeSchedule('daily')).nextRunTimes[0]).toBe(Date.parse('2030-01-09T09:00Z'));
    expect(await listSessionIds(client)).toEqual([receipt.sessionId]);
    expect(await client.deleteSchedule('daily')).toBe(true);
    await expect(client.pauseSchedule('daily')).rejects.toMatchObject({ code: 'SCHEDULE_NOT_FOUND' });
  });

  it('rejects a bad schedule and stores nothing', async () => {
    const { client } = createFleet();
    const crons = ['', '* * *', '61 * * * *', '0 0 31 2 *', '* * * * * * *'].map((cron) => ({ cron }));
    for (const fields of [
      ...crons,
      { timeZone: 'Mars/Olympus' },
      { id: '../a' },
      { input: 5 },
      { sessionId: 'a/b' },
      { overlap: 'both' },
    ]) {
      await expect(client.upsertSchedule({ ...DAILY, ...fields })).rejects.toMatchObject({ code: 'INPUT_INVALID' });
    }
    expect(await client.listSchedules()).toEqual([]);
  });
});
