import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFile, chown, mkdtemp, readFile } from 'node:fs/promises';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findPostgresPrograms } from './programs.ts';

export interface PostgresServer {
  /** The URL of the `postgres` database, as a superuser with no password. */
  url: string;
  /** The certificate of a server that was started with `tls`. */
  certificatePath: string;
  /** Closes every connection and restarts the server on the same port, with the same data. */
  restart(): Promise<void>;
  /** Stops the server and deletes its data. This also happens when the process that started it ends. */
  stop(): Promise<void>;
}

export interface PostgresOptions {
  fsync?: boolean;
  /** Also accepts TLS connections, with a self-signed certificate for the name `localhost`. */
  tls?: boolean;
  /** The URL of a primary to replicate as a hot standby. */
  standbyOf?: string;
}

const execFileAsync = promisify(execFile);

/** Starts a private server on a free loopback port. `fsync` is off by default: it matters only after a power failure. */
export async function startPostgres({
  fsync = false,
  tls = false,
  standbyOf,
}: PostgresOptions = {}): Promise<PostgresServer> {
  const account = getServerAccount();
  const directory = await mkdtemp(join(tmpdir(), 'longhaul-postgres-'));
  if (account) await chown(directory, account.uid, account.gid);
  const data = join(directory, 'data');
  const log = join(directory, 'log');
  const options = { ...account, cwd: directory };
  const pgCtl = getPostgresProgram('pg_ctl');
  const stop = spawnCleanupProcess(pgCtl, directory, options);

  const runPgCtl = async (action: 'start' | 'restart'): Promise<void> => {
    try {
      await execFileAsync(pgCtl, [action, '--wait', '--pgdata', data, '--log', log], options);
    } catch (cause) {
      throw new Error(`pg_ctl ${action} failed. Server log:\n${await readFile(log, 'utf8')}`, { cause });
    }
  };

  const initdbFlags = ['--auth=trust', '--username=postgres', '--encoding=UTF8', '--locale=C', '--no-sync'];
  const backupFlags = [`--dbname=${standbyOf}`, '--write-recovery-conf', '--checkpoint=fast', '--no-sync', '--pgdata'];
  const [program, flags] = standbyOf ? ['pg_basebackup', backupFlags] : ['initdb', initdbFlags];
  await execFileAsync(getPostgresProgram(program), [...flags, data], options);
  const certificatePath = join(data, 'server.crt');
  const certificateFlags = ['-x509', '-nodes', '-subj', '/CN=localhost', '-keyout', join(data, 'server.key'), '-out'];
  if (tls) await execFileAsync('openssl', ['req', '-new', ...certificateFlags, certificatePath], options);
  const port = await findFreePort();
  const settings = [
    "listen_addresses = '127.0.0.1'",
    "unix_socket_directories = ''",
    `port = ${port}`,
    'max_connections = 300',
    `fsync = ${fsync}`,
    `ssl = ${tls}`,
  ];
  await appendFile(join(data, 'postgresql.conf'), `${settings.join('\n')}\n`);
  await runPgCtl('start');
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    certificatePath,
    restart: () => runPgCtl('restart'),
    stop,
  };
}

let privateServer: Promise<PostgresServer> | undefined;

/** Creates an empty database on `serverUrl`, or on a private server if that is unset, and returns its URL. */
export async function createTestDatabase(serverUrl = process.env.LONGHAUL_TEST_POSTGRES_URL): Promise<string> {
  const url = new URL(serverUrl || (await (privateServer ??= startPostgres())).url);
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await execFileAsync(getPostgresProgram('createdb'), [`--maintenance-db=${url.href}`, name]);
  url.pathname = name;
  return url.href;
}

/**
 * Test workers are killed without running exit handlers, so a detached shell stops the server and deletes
 * `directory`. It does so when its stdin closes: when the returned function is called, or when this process exits.
 */
function spawnCleanupProcess(pgCtl: string, directory: string, options: object): () => Promise<void> {
  const script = 'read -r _; "$0" stop --mode=immediate --pgdata "$1/data"; rm -rf "$1"';
  const shell = spawn('sh', ['-c', script, pgCtl, directory], {
    ...options,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(shell, 'exit');
  shell.unref();
  // A child's pipes are sockets, although they are typed as plain streams.
  (shell.stdin as Socket).unref();
  return async () => {
    shell.ref();
    shell.stdin.end();
    await exited;
  };
}

/** Returns the ids of the user `nobody` if this process is root, because PostgreSQL refuses to run as root. */
export function getServerAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const readId = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: readId('-u'), gid: readId('-g') };
}

export function getPostgresProgram(name: string): string {
  const directory = findPostgresPrograms();
  if (!directory)
    throw new Error(`PostgreSQL's "${name}" is not installed. Guard this test with hasPrerequisite('postgres').`);
  return join(directory, name);
}

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  // A TCP listener's address is never a string or null.
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
