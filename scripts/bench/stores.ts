// A fresh store for each run: a directory, or a database on a private server with default durability settings.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  createTestDatabase,
  type PostgresServer,
  getPostgresProgram,
  startPostgres,
} from '@longhaul/test-support/postgres';
import type { StoreKind } from './implementations.ts';

export interface Store {
  /** The directory or database URL that the implementation opens. */
  location?: { dir?: string; url?: string };
  getSizeBytes(): number;
}

let postgres: Promise<PostgresServer> | undefined;

export async function withStore<T>(kind: StoreKind | undefined, use: (store: Store) => Promise<T>): Promise<T> {
  if (kind === 'dir')
    return withTempDirectory((dir) => use({ location: { dir }, getSizeBytes: () => getDirectoryBytes(dir) }));
  if (kind === 'postgres')
    return withDatabase((url) => use({ location: { url }, getSizeBytes: () => getTableBytes(url) }));
  return use({ getSizeBytes: () => 0 });
}

export async function withTempDirectory<T>(use: (directory: string) => Promise<T>): Promise<T> {
  const directory = mkdtempSync(join(tmpdir(), 'longhaul-bench-'));
  try {
    return await use(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function getPostgresServer(): Promise<PostgresServer> {
  return (postgres ??= startPostgres({ fsync: true }));
}

/** Returns the URL of an empty database, which is deleted when this process exits. */
export async function createDatabase(): Promise<string> {
  return createTestDatabase((await getPostgresServer()).url);
}

export async function withDatabase<T>(use: (url: string) => Promise<T>): Promise<T> {
  const server = await getPostgresServer();
  const url = await createDatabase();
  try {
    return await use(url);
  } finally {
    runSql(server.url, `DROP DATABASE ${new URL(url).pathname.slice(1)} WITH (FORCE)`);
  }
}

export function listFiles(directory: string): string[] {
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function getDirectoryBytes(directory: string): number {
  return listFiles(directory).reduce((sum, file) => sum + statSync(file).size, 0);
}

function getTableBytes(url: string): number {
  return Number(runSql(url, 'SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables'));
}

/** Returns the CPU time so far of the server's running processes, from Linux's scheduler statistics. */
export function getDatabaseCpuMs(url: string): number {
  const processIds = runSql(
    url,
    "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type <> 'autovacuum worker'",
  )
    .trim()
    .split('\n');
  return processIds.reduce(
    (sum, id) => sum + Number.parseInt(readFileSync(`/proc/${id}/schedstat`, 'utf8'), 10) / 1e6,
    0,
  );
}

export function runSql(url: string, statement: string): string {
  return execFileSync(getPostgresProgram('psql'), ['-XAtc', statement, url], { encoding: 'utf8' });
}

/** Calls `use` with the URL of a TCP proxy for the database at `url`, and counts the server's responses. */
export async function countRoundTrips(url: string, use: (proxyUrl: string) => Promise<unknown>): Promise<number> {
  // The protocol ends each response with a ReadyForQuery message: type "Z", length 5.
  const readyForQuery = 'Z\0\0\0\x05';
  const database = new URL(url);
  let roundTrips = 0;
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: database.hostname, port: Number(database.port), noDelay: true });
    server.on('data', (bytes) => {
      roundTrips += bytes.toString('latin1').split(readyForQuery).length - 1;
    });
    client.on('error', () => server.destroy());
    server.on('error', () => client.destroy());
    client.pipe(server).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const proxyUrl = new URL(url);
  // A TCP listener's address is never a string or null.
  proxyUrl.port = String((proxy.address() as AddressInfo).port);
  await use(proxyUrl.href).finally(() => proxy.close());
  return roundTrips;
}
