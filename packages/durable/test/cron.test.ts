import { describe, expect, it } from 'vitest';
import { parseCron } from '../src/schedules/cron.ts';
import { advanceSchedule } from '../src/schedules/occurrences.ts';

const DAY_MS = 86_400_000;
const formatTime = (time) => new Date(time).toISOString().slice(5, 16);

describe('a daylight-saving change', () => {
  it.each([
    ['skipped', '30 2 * * *', 'America/New_York', '2027-03-13', ['03-13T07:30', '03-14T07:00', '03-15T06:30']],
    ['repeated', '30 1 * * *', 'America/New_York', '2027-11-06', ['11-06T05:30', '11-07T05:30', '11-08T06:30']],
    [
      'skipped',
      '*/30 1-3 28 3 *',
      'Europe/Berlin',
      '2027-03-27',
      ['03-28T00:00', '03-28T00:30', '03-28T01:00', '03-28T01:30'],
    ],
    ['repeated', '*/30 2-3 31 10 *', 'Europe/Berlin', '2027-10-30', ['10-31T00:00', '10-31T00:30', '10-31T02:00']],
    ['skipped', '15 2 * * *', 'Australia/Lord_Howe', '2027-10-01', ['10-01T15:45', '10-02T15:30', '10-03T15:15']],
  ])('runs a %s time once: %s in %s', async (_, expression, timeZone, start, expected) => {
    const cron = await parseCron({ id: 'a', cron: expression, timeZone });
    let time = Date.parse(start);
    for (const occurrence of expected) {
      const next = cron.getNext(time);
      expect(formatTime(next)).toBe(occurrence);
      // The result does not depend on where between two occurrences a worker reads the clock.
      for (let probe = time; probe < next; probe += 10 * 60_000) expect(cron.getNext(probe)).toBe(next);
      if (occurrence !== expected[0]) expect(cron.getLatest(next - 1)).toBe(time);
      expect(cron.getLatest(next)).toBe(next);
      time = next;
    }
  });
});

describe('an occurrence while the previous one runs', () => {
  it.each([
    ['skip', []],
    ['queue', [DAY_MS, 2 * DAY_MS]],
  ])('follows overlap %s', async (overlap, expected) => {
    const definition = {
      id: 'a',
      agentId: 'x',
      cron: '0 0 * * *',
      timeZone: 'UTC',
      input: 'Go',
      catchUp: 'none',
      overlap,
    };
    const cron = await parseCron(definition);
    let state = { definition, nextRunAt: DAY_MS, backlog: [] };
    for (const day of [1, 2]) state = advanceSchedule(state, cron, day * DAY_MS, true);
    const started = [];
    while (state.backlog.length > 0) {
      state = advanceSchedule(state, cron, 2.5 * DAY_MS, false);
      started.push(state.lastRun.scheduledAt);
    }
    expect(started).toEqual(expected);
  });
});
