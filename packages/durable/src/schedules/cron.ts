import { SdkError } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import { TimeZone } from './time-zone.ts';

/** The occurrences of a cron expression in a time zone, in milliseconds since the epoch. */
export interface Cron {
  /** Returns the first occurrence later than `time`. */
  getNext(time: number): number;
  /** Returns the last occurrence at or before `time`. */
  getLatest(time: number): number;
}

type CronDefinition = { id: string; cron: string; timeZone: string };

const MAX_CACHED_CRONS = 1_000;
/** A schedule is parsed for each of its occurrences, and parsing costs more than the rest of starting one. */
const cachedCrons = new Map<string, Cron>();

/** Throws `INPUT_INVALID` for a bad expression or time zone. `id` seeds the `H` (hashed) values of the expression. */
export async function parseCron(definition: CronDefinition): Promise<Cron> {
  const key = JSON.stringify([definition.id, definition.cron, definition.timeZone]);
  const cron = cachedCrons.get(key) ?? (await compileCron(definition));
  if (cachedCrons.size >= MAX_CACHED_CRONS) cachedCrons.clear();
  cachedCrons.set(key, cron);
  return cron;
}

/** The library matches local times only, as if in UTC, because `TimeZone` defines what happens at a daylight-saving change. */
async function compileCron({ id, cron, timeZone }: CronDefinition): Promise<Cron> {
  const { CronExpressionParser } = await import('cron-parser');
  const zone = parseField('timeZone', timeZone, () => new TimeZone(timeZone));
  const expression = parseField('cron', cron, () => {
    const fieldCount = cron.trim().split(/\s+/).length;
    if (fieldCount !== 5 && fieldCount !== 6) throw new Error(`expected 5 or 6 fields, and found ${fieldCount}`);
    const parsed = CronExpressionParser.parse(cron, { tz: 'UTC', hashSeed: id, currentDate: new Date(0) });
    if (!parsed.hasNext()) throw new Error('the expression matches no date');
    return parsed;
  });
  return {
    getNext(time) {
      expression.reset(new Date(zone.getLatestLocalTime(Math.floor(time))));
      return zone.toInstant(expression.next().getTime());
    },
    getLatest(time) {
      // `prev()` excludes its starting point, so start at the next whole second.
      expression.reset(new Date((Math.floor(zone.getLatestLocalTime(Math.floor(time)) / 1_000) + 1) * 1_000));
      return zone.toInstant(expression.prev().getTime());
    },
  };
}

function parseField<T>(name: string, value: string, parse: () => T): T {
  try {
    return parse();
  } catch (cause) {
    const message = `The schedule's "${name}" (${JSON.stringify(value)}) is invalid: ${getErrorMessage(cause)}.`;
    throw new SdkError('INPUT_INVALID', message, { cause });
  }
}
