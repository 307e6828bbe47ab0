import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { JsonlDurableEventStore, projectSession, projectTimeline } from '@longhaul/sdk';
import { createTempDirectory } from '@longhaul/test-support/sessions';
import { createFuzzCases, mutateJson, catchExpectedError } from './mutate.ts';

const FIXTURE = join(import.meta.dirname, '../../../packages/sdk/test/format/format-1');
const ID = 'everything';
const EXPECTED_CODES = ['DURABLE_LOG_INVALID', 'SESSION_JSONL_CORRUPT_LOG', 'DURABLE_FORMAT_UNSUPPORTED'];
const events = await new JsonlDurableEventStore(FIXTURE, { readOnly: true }).read(ID);

it('refuses a log with damaged bytes, and drops no batch but the one that was damaged at its end', async () => {
  const whole = readFileSync(join(FIXTURE, `sessions/${ID}.jsonl`));
  const dir = createTempDirectory();
  mkdirSync(join(dir, 'sessions'));
  const lastLine = JSON.parse(whole.toString().trimEnd().split('\n').at(-1));
  for (const { seed, random } of createFuzzCases(150)) {
    const at = random.nextInteger(0, whole.length - 1);
    const junk = Buffer.from(random.pickItem(['', '\n', '\r', '\0\0\0\0', '"', '}', '9', '\ufeff', '\nnull\n']));
    const rest = whole.subarray(at + random.pickItem([0, 1, 1, 40]));
    writeFileSync(join(dir, `sessions/${ID}.jsonl`), Buffer.concat([whole.subarray(0, at), junk, rest]));
    const store = new JsonlDurableEventStore(dir, { readOnly: true });
    await store.listSessions();
    const read = await catchExpectedError(EXPECTED_CODES, `seed ${seed}`, () => store.read(ID));
    if (!read) continue;
    expect.soft(read.length, `seed ${seed}`).toBeGreaterThanOrEqual(lastLine.sequence - 1);
    expect(read).toEqual(events.slice(0, read.length));
  }
});

it('reads a log with a malformed event, or refuses it with a typed error', async () => {
  let refused = 0;
  for (const { seed, random } of createFuzzCases(500)) {
    const at = random.nextInteger(0, events.length - 1);
    const log = events.with(at, mutateJson(random, events[at])).slice(0, random.nextInteger(at + 1, events.length));
    const label = `seed ${seed}, ${events[at].type}`;
    if (!(await catchExpectedError(EXPECTED_CODES, label, () => projectSession(ID, log)))) refused++;
    await catchExpectedError(EXPECTED_CODES, label, () => projectTimeline(log));
  }
  expect(refused).toBeGreaterThan(50);
});
