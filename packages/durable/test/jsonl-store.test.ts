import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  closeSync,
  copyFileSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { createSystemClock } from '@longhaul/core/internal';
import locks from 'fs-native-extensions';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createJournal, JsonlDurableEventStore, withExecutionLease } from '../src/index.ts';
import {
  createInputCommand,
  createLeaseRequest,
  closeAfterTest,
  FIRST_APPEND,
  RUNNING,
  createSampleEvents,
  createTempDirectory,
} from './support.ts';

async function createThreeBatchLog(options) {
  const directory = createTempDirectory();
  const store = closeAfterTest(new JsonlDurableEventStore(directory, options));
  const events = createSampleEvents(0, 6);
  for (const at of [0, 2, 4]) await store.append('a', events.slice(at, at + 2), { expectedLastSequence: at });
  const path = join(directory, 'sessions', 'a.jsonl');
  const editLog = (change) => writeFileSync(path, change(readFileSync(path, 'utf8')));
  return { directory, store, events, path, editLog };
}

async function startOwnerProcess(directory, { ttlMs = 60_000, fileBlocks = 'unlimited' } = {}) {
  const command = [
    process.execPath,
    '--conditions=longhaul-source',
    join(import.meta.dirname, 'jsonl-owner-process.ts'),
  ];
  const child = spawn('sh', ['-c', `ulimit -f ${fileBlocks}; exec "$@"`, 'sh', ...command, directory, String(ttlMs)], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'message');
  const appendEvent = async (chars = 1) => {
    child.send({ chars });
    return (await once(child, 'message'))[0];
  };
  return { child, append: appendEvent };
}

describe('a torn last batch', () => {
  it('is ignored by readers and truncated by the next append, wherever it was torn', async () => {
    const { store, events, path } = await createThreeBatchLog();
    const whole = readFileSync(path);
    const lastLine = whole.lastIndexOf('\n', -2) + 1;
    for (let length = lastLine + 1; length < whole.length - 1; length += 23) {
      writeFileSync(path, whole.subarray(0, length));
      expect([await store.read('a'), statSync(path).size]).toEqual([events.slice(0, 4), length]);
      await store.append('a', events.slice(4), { expectedLastSequence: 4 });
      expect(readFileSync(path).equals(whole)).toBe(true);
    }
  });

  it('may also be a line with blocks that were never written', async () => {
    const { store, events, path } = await createThreeBatchLog();
    appendFileSync(path, `${'\0'.repeat(5_000)}"runnable":false}}\n`);
    await store.append('a', createSampleEvents(6, 1), { expectedLastSequence: 6 });
    expect(await store.read('a')).toHaveLength(events.length + 1);
  });

  it('is rolled back when the disk fills, so the next append is not joined to it', async () => {
    const { directory, store, path } = await createThreeBatchLog();
    const before = readFileSync(path, 'utf8');
    const { append } = await startOwnerProcess(directory, { fileBlocks: 16 });
    expect(await append(40_000)).toBe('SESSION_JSONL_WRITE_FAILED');
    expect(readFileSync(path, 'utf8')).toBe(before);
    expect([await append(), (await store.read('a')).length]).toEqual([7, 7]);
  });
});

describe('damage', () => {
  it.each([
    ['a changed byte in the middle', (text) => text.replace('"turn":3', '"turn":8')],
    ['a changed byte in the last batch', (text) => text.replace('"turn":6', '"turn":8')],
    ['a missing line', (text) => text.split('\n').toSpliced(1, 1).join('\n')],
    ['a missing first line', (text) => text.slice(text.indexOf('\n') + 1)],
    ['zeros in the middle', (text) => text.replace('"turn":3', '\0'.repeat(8))],
  ])('is reported, and changes nothing: %s', async (_, change) => {
    const { store, path, editLog } = await createThreeBatchLog();
    editLog(change);
    const damaged = readFileSync(path, 'utf8');
    await expect(withExecutionLease(store, 'a', () => store.read('a'))).rejects.toMatchObject({
      code: 'SESSION_JSONL_CORRUPT_LOG',
    });
    expect([readFileSync(path, 'utf8'), await store.getExecutionLease('a')]).toEqual([damaged, null]);
  });

  it('does not hide the other sessions, and can be deleted', async () => {
    const { store, editLog } = await createThreeBatchLog();
    await store.append('b', createSampleEvents(0, 1), FIRST_APPEND);
    editLog((text) => text.replace('"turn":6', '"turn":8'));
    const listed = Object.fromEntries((await store.listSessions()).map((entry) => [entry.sessionId, entry]));
    expect(listed).toMatchObject({
      a: { status: 'damaged', error: { code: 'SESSION_JSONL_CORRUPT_LOG' } },
      b: { status: 'idle' },
    });
    expect(await store.deleteSession('a')).toBe(true);
  });

  it("includes another session's file under this name", async () => {
    const { store, path } = await createThreeBatchLog();
    copyFileSync(path, path.replace('a.jsonl', 'b.jsonl'));
    await expect(store.read('b')).rejects.toThrow(/it is the log of session "a"/);
  });
});

it('refuses a newer format by name', async () => {
  const { store, editLog } = await createThreeBatchLog();
  editLog((text) => `${text}{"format":99}\n`);
  await expect(store.read('a')).rejects.toMatchObject({
    code: 'DURABLE_FORMAT_UNSUPPORTED',
    message: expect.stringMatching(/format 99/),
  });
});

it('reads and extends a file saved with a byte order mark, CRLF and no last newline', async () => {
  const { store, events, editLog } = await createThreeBatchLog();
  editLog((text) => `\uFEFF${text.trimEnd().replaceAll('\n', '\r\n')}`);
  expect(await store.read('a')).toEqual(events);
  await store.append('a', createSampleEvents(6, 1), { expectedLastSequence: 6 });
  expect(await store.read('a')).toHaveLength(7);
});

it('ignores blank lines at the end', async () => {
  const { store, events, editLog } = await createThreeBatchLog();
  editLog((text) => `${text}\n\r\n`);
  expect(await store.read('a')).toEqual(events);
});

it('leaves no file of a pruned session, or of one that was only opened', async () => {
  const { directory, store } = await createThreeBatchLog({
    clock: { ...createSystemClock(), now: () => Date.now() + 60_000 },
  });
  await (await createJournal(store).open('never-written')).release();
  expect(await store.pruneSessions({ olderThanMs: 1_000 })).toEqual(['a']);
  expect(readdirSync(join(directory, 'sessions'))).toEqual(['.gitignore', '.token-floor']);
});

it('keeps its files private, and names the cause when it cannot write', async () => {
  const { path, store } = await createThreeBatchLog();
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(createJournal(new JsonlDurableEventStore(path)).open('a')).rejects.toMatchObject({
    code: 'SESSION_JSONL_WRITE_FAILED',
    message: expect.stringMatching(/ENOTDIR/),
  });
  await expect(store.read('../a')).rejects.toMatchObject({ code: 'INPUT_INVALID' });
});

it('creates nothing when it is read-only', async () => {
  const { directory } = await createThreeBatchLog();
  const missing = join(directory, 'missing');
  await expect(new JsonlDurableEventStore(missing, { readOnly: true }).listSessions()).rejects.toThrow(/no store here/);
  const reader = new JsonlDurableEventStore(directory, { readOnly: true });
  expect([await reader.read('b'), await reader.getExecutionLease('b')]).toEqual([[], null]);
  await expect(reader.acquireExecutionLease('b', createLeaseRequest('one'))).rejects.toThrow(/readOnly/);
  expect(readdirSync(directory, { recursive: true }).map(String).sort()).toEqual([
    'sessions',
    'sessions/.gitignore',
    'sessions/a.jsonl',
    'sessions/a.jsonl.lock',
  ]);
});

it.skipIf(!existsSync('/proc/self/fd'))('holds no descriptor for a released session', async () => {
  const journal = createJournal((await createThreeBatchLog()).store);
  const before = readdirSync('/proc/self/fd').length;
  for (let n = 0; n < 20; n++) {
    const writer = await journal.open(`s${n}`);
    await writer.append(createSampleEvents(0, 1), RUNNING);
    await expect(journal.open(`s${n}`)).rejects.toThrow(/is held by/);
    await writer.release();
  }
  expect(readdirSync('/proc/self/fd').length).toBe(before);
});

it('times out behind a process that is frozen inside the session lock', async () => {
  const { store, path } = await createThreeBatchLog({ lockTimeoutMs: 30 });
  const fd = openSync(`${path}.lock`, 'r+');
  onTestFinished(() => closeSync(fd));
  locks.tryLock(fd);
  await expect(store.acquireExecutionLease('a', createLeaseRequest('one'))).rejects.toMatchObject({
    code: 'SESSION_JSONL_LOCK_TIMEOUT',
  });
  expect(await store.read('a')).toHaveLength(6);
});

describe('across processes', () => {
  it('pushes appends to a follower, and grants the lease to a successor as soon as the owner is killed', async () => {
    const { directory, store } = await createThreeBatchLog();
    const journal = createJournal(store);
    const { child, append } = await startOwnerProcess(directory);
    const changed = vi.fn();
    onTestFinished(await store.watch('a', changed));
    await append();
    await vi.waitFor(() => expect(changed).toHaveBeenCalled(), 10_000);
    await expect(journal.open('a')).rejects.toMatchObject({ code: 'DURABLE_EXECUTION_LEASE_CONFLICT' });
    child.kill('SIGKILL');
    await once(child, 'exit');
    const writer = await journal.open('a');
    expect([await store.getHeadSequence('a'), writer.lease.fencingToken]).toEqual([7, 2]);
    await writer.release();
  });

  it('grants the lease to a successor when it expires, and rejects the paused owner when it resumes', async () => {
    const { directory, store } = await createThreeBatchLog();
    const { child, append } = await startOwnerProcess(directory, { ttlMs: 600 });
    child.kill('SIGSTOP');
    await vi.waitFor(() => store.acquireExecutionLease('a', createLeaseRequest('successor')), 10_000);
    child.kill('SIGCONT');
    expect([await append(), await store.getHeadSequence('a')]).toEqual(['DURABLE_EXECUTION_LEASE_LOST', 6]);
  });
});

it('queues concurrent calls on one session, so that none waits for the OS lock', async () => {
  const store = closeAfterTest(new JsonlDurableEventStore(createTempDirectory(), { lockTimeoutMs: 1 }));
  const commands = Array.from({ length: 100 }, (_, index) => createInputCommand(`command-${index}`));
  await Promise.all(commands.map((command) => store.postCommand({ sessionId: 'a', agentId: 'x' }, command)));
  expect((await store.readCommands(['a'])).get('a')).toHaveLength(100);
});

it.each([1, 2])('restores the fields that only some events have, in a line of format %i', async (format) => {
  const directory = createTempDirectory();
  const store = closeAfterTest(new JsonlDurableEventStore(directory));
  const links = [{}, { requestId: 'a' }, { requestId: 'a', turnId: 't', recordedAt: 1 }, { requestId: 'b' }, {}];
  const events = links.flatMap((fields, index) => createSampleEvents(index, 1, { schemaVersion: 1, ...fields }));
  await store.append('a', events, { ...FIRST_APPEND, summary: { ...RUNNING, format } });
  expect(await store.read('a')).toStrictEqual(events);
  expect(JSON.parse(readFileSync(join(directory, 'sessions', 'a.jsonl'), 'utf8')).format).toBe(format);
});
