import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { JsonlDurableEventStore } from '../src/index.ts';
import { closeAfterTest, FIRST_APPEND, createSampleEvents, createTempDirectory } from './support.ts';

const PROGRAM = `
  const { createJournal, JsonlDurableEventStore } = await import(process.argv[1]);
  const journal = createJournal(new JsonlDurableEventStore(process.argv[2]));
  const { code, message } = await journal.open('a').catch((error) => error);
  console.log(JSON.stringify({ code, message, read: (await journal.read('a')).length }));
`;

it('reads and refuses to write, naming another store, on a host that cannot load the lock addon', async () => {
  const directory = createTempDirectory();
  await closeAfterTest(new JsonlDurableEventStore(directory)).append('a', createSampleEvents(0, 2), FIRST_APPEND);
  const entry = pathToFileURL(join(import.meta.dirname, '../src/index.ts')).href;
  const flags = ['--no-addons', '--conditions=longhaul-source', '--input-type=module'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, '--eval', PROGRAM, entry, directory]);
  expect(JSON.parse(stdout)).toEqual({
    code: 'SESSION_JSONL_LOCK_FAILED',
    message: expect.stringContaining('use PostgresDurableEventStore'),
    read: 2,
  });
});
