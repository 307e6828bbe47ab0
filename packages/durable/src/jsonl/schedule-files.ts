import { createHash, randomUUID } from 'node:crypto';
import { closeSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScheduleRecord } from '../ports/schedule-store.ts';
import { ScheduleTable } from '../stores/schedule-table.ts';
import { type LockSettings, tryLockFile, waitForLock } from './file-lock.ts';
import {
  createDirectory,
  FILE_MODE,
  getQueuePath,
  ignoreMissingFile,
  syncEntries,
  toFileError,
  writeFileDurably,
} from './files.ts';

/** One file for each schedule, changed under one OS lock. A `version` file tells readers when their cache is stale. */
export class ScheduleFiles {
  readonly #directory: string;
  readonly #getLockSettings: () => Promise<LockSettings>;
  #cache: { version: string | undefined; table: ScheduleTable } | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(storeDirectory: string, getLockSettings: () => Promise<LockSettings>) {
    this.#directory = getQueuePath(storeDirectory, 'schedules');
    this.#getLockSettings = getLockSettings;
  }

  /** With `readOnly`, takes no lock and therefore caches nothing. */
  async readTable(readOnly: boolean): Promise<ScheduleTable> {
    if (readOnly || !existsSync(this.#directory)) return this.#loadTable();
    if (this.#cache && this.#cache.version === this.#readVersion()) return this.#cache.table;
    return this.#withLock(async (table) => table);
  }

  writeSchedule(record: ScheduleRecord, expectedRevision: string | undefined): Promise<boolean> {
    return this.#withLock(async (table) => {
      if (table.getRevision(record.id) !== expectedRevision) return false;
      await this.#changeSchedule(table, () => writeFileDurably(this.#getPath(record.id), JSON.stringify(record)));
      table.setRecord(record);
      return true;
    });
  }

  deleteSchedule(id: string): Promise<boolean> {
    return this.#withLock(async (table) => {
      await this.#changeSchedule(table, async () => rmSync(this.#getPath(id), { force: true }));
      return table.deleteRecord(id);
    });
  }

  /**
   * Returns the path of schedule `id`. The name is a digest, so that ids which differ only in case have different files
   * on every file system.
   */
  #getPath(id: string): string {
    return join(this.#directory, `${createHash('sha256').update(id).digest('hex')}.json`);
  }

  #readVersion(): string | undefined {
    return ignoreMissingFile(() => readFileSync(join(this.#directory, 'version'), 'utf8'));
  }

  /** The version changes first, so that no cache outlives a change whose writer crashed. */
  async #changeSchedule(table: ScheduleTable, changeFile: () => Promise<void>): Promise<void> {
    const version = randomUUID();
    writeFileSync(join(this.#directory, 'version'), version, { mode: FILE_MODE });
    await changeFile();
    await syncEntries(this.#directory);
    this.#cache = { version, table };
  }

  #loadTable(): ScheduleTable {
    const names = (ignoreMissingFile(() => readdirSync(this.#directory)) ?? []).filter((name) =>
      name.endsWith('.json'),
    );
    return new ScheduleTable(names.flatMap((name) => readRecord(join(this.#directory, name)) ?? []));
  }

  #withLock<T>(work: (table: ScheduleTable) => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      const settings = await this.#getLockSettings();
      await createDirectory(this.#directory);
      const lockPath = join(this.#directory, 'lock');
      const fd = await waitForLock(settings, lockPath, () => tryLockFile(settings.locks, lockPath));
      try {
        const version = this.#readVersion();
        if (!this.#cache || this.#cache.version !== version) this.#cache = { version, table: this.#loadTable() };
        return await work(this.#cache.table);
      } finally {
        closeSync(fd);
      }
    });
    this.#queue = result.catch(() => {});
    return result.catch((error: unknown) => Promise.reject(toFileError('write', this.#directory, error)));
  }
}

function readRecord(path: string): ScheduleRecord | undefined {
  try {
    // `ScheduleFiles.write` wrote the file.
    return ignoreMissingFile(() => JSON.parse(readFileSync(path, 'utf8')) as ScheduleRecord);
  } catch (error) {
    throw toFileError('read', path, error);
  }
}
