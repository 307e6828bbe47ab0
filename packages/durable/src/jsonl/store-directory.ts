import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Clock, DurableExecutionLeaseSnapshot, ExecutionFence } from '@longhaul/core';
import {
  assertSessionId,
  createSystemClock,
  createOptionsSchema,
  parseOptions,
  positiveInteger,
} from '@longhaul/core/internal';
import * as v from 'valibot';
import { clockOption } from '../option-schemas.ts';
import type { LeaseRequest } from '../ports/lease-store.ts';
import { createReadOnlyError, createStoreClosedError, createUnusableStoreError } from '../stores/store-errors.ts';
import type { LockSettings } from './file-lock.ts';
import { createStoreDirectory, getLogPath, toFileError } from './files.ts';
import { type FileLocks, loadFileLocks } from './lease-file.ts';
import { type CallQueues, SessionFiles } from './session-files.ts';

export interface JsonlStoreOptions {
  /** Creates and changes nothing, and rejects a directory that contains no store. Default false. */
  readOnly?: boolean;
  /** How long to wait for another process to finish one write. Default 10,000. */
  lockTimeoutMs?: number;
  /** Determines when leases expire. Default: the system clock. */
  clock?: Clock;
}

const pathSchema = v.pipe(
  v.string(),
  v.nonEmpty('must not be empty.'),
  // A connection URL would otherwise become a directory name that contains its password.
  v.check(
    (path) => !/^[a-z][a-z\d+.-]+:\/\//i.test(path),
    'must be a directory, and not a URL. For PostgreSQL, set durableEventStore to a PostgresDurableEventStore.',
  ),
);
const optionsSchema = createOptionsSchema({
  readOnly: v.optional(v.boolean(), false),
  lockTimeoutMs: v.optional(positiveInteger, 10_000),
  clock: clockOption,
});

/** One store's access to its directory. It checks that a call is allowed, and owns the descriptors of leased sessions. */
export class StoreDirectory {
  readonly path: string;
  readonly options: Required<JsonlStoreOptions>;
  /** The open files of each lease that this store granted, by `getLeaseKey`. */
  readonly #leasedFiles = new Map<string, SessionFiles>();
  readonly #queues: CallQueues = new Map();
  #locks: Promise<FileLocks> | undefined;
  #isClosed = false;

  constructor(storePath: string, options: JsonlStoreOptions) {
    const parsed = parseOptions(optionsSchema, options, 'JsonlDurableEventStore');
    this.options = { ...parsed, clock: parsed.clock ?? createSystemClock() };
    this.path = join(resolve(parseOptions(pathSchema, storePath, 'The path of a JsonlDurableEventStore')), 'sessions');
  }

  /** Acquires a lease, and keeps the session's files open until it is released. */
  acquireLease(sessionId: string, request: LeaseRequest): Promise<DurableExecutionLeaseSnapshot> {
    return this.withFiles(sessionId, undefined, async (files) => {
      const lease = await files.acquireLease(request);
      if (files.holdsLease) this.#leasedFiles.set(getLeaseKey(sessionId, lease), files);
      return lease;
    });
  }

  releaseLease(lease: DurableExecutionLeaseSnapshot): Promise<void> {
    return this.withFiles(lease.sessionId, lease, (files) => {
      this.#leasedFiles.delete(getLeaseKey(lease.sessionId, lease));
      return files.releaseLease(lease).finally(() => files.close());
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const leasedFiles = [...this.#leasedFiles.values()];
    this.#leasedFiles.clear();
    await Promise.all(leasedFiles.map((files) => files.close()));
  }

  loadLocks(): Promise<FileLocks> {
    return (this.#locks ??= loadFileLocks());
  }

  /** Throws unless the store may be changed, and creates its directory. */
  async prepareWrite(): Promise<LockSettings> {
    this.assertReadable();
    if (this.options.readOnly) throw createReadOnlyError();
    const locks = await this.loadLocks();
    await createStoreDirectory(this.path);
    return { ...this.options, locks };
  }

  assertReadable(): void {
    if (this.#isClosed) throw createStoreClosedError();
    if (this.options.readOnly && !existsSync(this.path)) {
      throw createUnusableStoreError(`There is no store here: ${this.path} does not exist. Check the path.`);
    }
  }

  getReadablePath(sessionId: string): string {
    assertSessionId(sessionId);
    this.assertReadable();
    return getLogPath(this.path, sessionId);
  }

  /** Runs `work` on the files that the lease with `fence` keeps open, or else on files opened for this call. */
  async withFiles<T>(
    sessionId: string,
    fence: ExecutionFence | undefined,
    work: (files: SessionFiles) => Promise<T>,
  ): Promise<T> {
    const leasedFiles = fence && this.#leasedFiles.get(getLeaseKey(sessionId, fence));
    try {
      if (leasedFiles) return await work(leasedFiles);
      const logPath = this.getReadablePath(sessionId);
      const files = new SessionFiles(sessionId, logPath, await this.prepareWrite(), this.#queues);
      let keepOpen = false;
      try {
        const result = await work(files);
        keepOpen = files.holdsLease;
        return result;
      } finally {
        if (!keepOpen) await files.close();
      }
    } catch (error) {
      throw toFileError('write', getLogPath(this.path, sessionId), error);
    }
  }
}

function getLeaseKey(sessionId: string, { leaseId, fencingToken }: ExecutionFence): string {
  return `${sessionId}/${fencingToken}/${leaseId}`;
}
