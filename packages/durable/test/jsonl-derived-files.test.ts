import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { JsonlDurableEventStore } from '../src/index.ts';
import { closeAfterTest, createLargeEvents, createSampleEvents, createTempDirectory, FIRST_APPEND } from './support.ts';

const openStore = (directory = createTempDirectory()) => closeAfterTest(new JsonlDurableEventStore(directory));

it.each([
  ['clean', '-fd'],
  ['stash', '--include-untracked'],
  ['add', '--all'],
])('is skipped by git %s %s', async (...args) => {
  const workspace = createTempDirectory();
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const runGit = (...gitArgs) => execFileSync('git', [...identity, ...gitArgs], { cwd: workspace, encoding: 'utf8' });
  runGit('init', '--quiet');
  runGit('commit', '--quiet', '--allow-empty', '--message', 'Start');
  const store = openStore(join(workspace, 'var', 'agent'));
  await store.append('a', createSampleEvents(0, 1), FIRST_APPEND);
  runGit(...args);
  expect([await store.getHeadSequence('a'), runGit('status', '--porcelain')]).toEqual([1, '']);
});

describe('a blob', () => {
  const events = createLargeEvents(['x'.repeat(70_000)]);

  it('is one file for all its sessions, and is removed with the last of them', async () => {
    const store = openStore();
    for (const sessionId of ['a', 'b']) await store.append(sessionId, events, FIRST_APPEND);
    const sharedDirectory = join(store.directory, '.blobs');
    expect(readdirSync(sharedDirectory).map((name) => statSync(join(sharedDirectory, name)).nlink)).toEqual([3]);
    expect(statSync(join(store.directory, 'a.jsonl')).size).toBeLessThan(1_000);
    for (const sessionId of ['a', 'b']) await store.deleteSession(sessionId);
    expect(readdirSync(store.directory, { recursive: true }).map(String).sort()).toEqual(['.blobs', '.gitignore']);
  });

  it('is used again after a crash between the blob and its event', async () => {
    const store = openStore();
    await store.append('a', events, FIRST_APPEND);
    truncateSync(join(store.directory, 'a.jsonl'), 20);
    expect(await store.read('a')).toEqual([]);
    await store.append('a', events, FIRST_APPEND);
    expect(await store.read('a')).toEqual(events);
  });

  it.each([
    ['missing', rmSync],
    ['damaged', (path) => writeFileSync(path, '"y"')],
  ])('fails only the reads that need it when it is %s', async (_, damageFile) => {
    const store = openStore();
    await store.append('a', [...events, ...createSampleEvents(1, 1)], FIRST_APPEND);
    const directory = join(store.directory, 'a.jsonl.blobs');
    damageFile(join(directory, readdirSync(directory)[0]));
    await expect(store.read('a')).rejects.toMatchObject({
      code: 'DURABLE_LOG_INVALID',
      message: expect.stringMatching(/Blob \w{64}/),
    });
    expect(await store.read('a', { after: 1 })).toHaveLength(1);
  });
});

describe('a snapshot after a power failure', () => {
  const entries = Array.from({ length: 400 }, (_, index) => [`key-${index}`, String(index)]);
  const keys = entries.map(([key]) => key);

  async function writeTwoSnapshots() {
    const store = openStore();
    const path = join(store.directory, 'a.jsonl');
    await store.append('a', createSampleEvents(0, 3), FIRST_APPEND);
    await store.writeSnapshot('a', {
      sequence: 1,
      baseSequence: 0,
      body: 'first',
      blobs: [],
      entries: entries.slice(0, 200),
    });
    const oldIndex = readFileSync(`${path}.index`);
    await store.writeSnapshot('a', {
      sequence: 2,
      baseSequence: 1,
      body: 'second',
      blobs: [],
      entries: entries.slice(200),
    });
    return { store, path, oldIndex };
  }

  it('is discarded, and reports no key as absent, whichever block of its index was not written', async () => {
    const { store, path, oldIndex } = await writeTwoSnapshots();
    const [snapshot, index] = [readFileSync(`${path}.snapshot`), readFileSync(`${path}.index`)];
    for (let offset = 0; offset < index.length; offset += 4_096) {
      const damaged = Buffer.from(index).fill(0, offset, Math.min(index.length, offset + 4_096));
      if (offset < oldIndex.length) oldIndex.copy(damaged, offset, offset, offset + 4_096);
      if (damaged.equals(index)) continue;
      writeFileSync(`${path}.snapshot`, snapshot);
      writeFileSync(`${path}.index`, damaged);
      expect([await store.readSnapshotIndex('a', keys), await store.readSnapshot('a')]).toEqual([undefined, undefined]);
    }
  });

  it('is not extended if its index is older than it', async () => {
    const { store, path, oldIndex } = await writeTwoSnapshots();
    writeFileSync(`${path}.index`, oldIndex);
    expect(await store.writeSnapshot('a', { sequence: 3, baseSequence: 2, body: 'third', blobs: [], entries })).toBe(
      false,
    );
  });

  it("is not returned for another session's id", async () => {
    const { store, path } = await writeTwoSnapshots();
    writeFileSync(join(store.directory, 'b.jsonl.snapshot'), readFileSync(`${path}.snapshot`));
    expect(await store.readSnapshot('b')).toBeUndefined();
  });

  it('is absent wherever it was truncated', async () => {
    const { store, path } = await writeTwoSnapshots();
    for (let size = statSync(`${path}.snapshot`).size - 1; size >= 0; size -= 37) {
      truncateSync(`${path}.snapshot`, size);
      expect(await store.readSnapshot('a')).toBeUndefined();
    }
  });
});
