import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findFreePort, getServerAccount } from './postgres.ts';
import { findPgBouncer } from './programs.ts';

export interface PgBouncer {
  /** The URL that was passed to `startPgBouncer`, with the pooler's port. */
  url: string;
  /** Stops the pooler. This also happens when the process that started it ends. */
  stop(): Promise<void>;
}

/** Starts PgBouncer on a free loopback port, in front of the server of `databaseUrl`. */
export async function startPgBouncer(
  databaseUrl: string,
  poolMode: 'transaction' | 'session' = 'transaction',
): Promise<PgBouncer> {
  const program = findPgBouncer();
  if (!program) throw new Error("PgBouncer is not installed. Guard this test with hasPrerequisite('pgbouncer').");
  const url = new URL(databaseUrl);
  const port = await findFreePort();
  const directory = await mkdtemp(join(tmpdir(), 'longhaul-pgbouncer-'));
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port} user=${url.username}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    `pool_mode = ${poolMode}`,
    // Consecutive statements of one client then reach different backends, as they do under load.
    'server_round_robin = 1',
    'server_login_retry = 1',
    'log_connections = 0',
    'log_disconnections = 0',
  ];
  await writeFile(join(directory, 'pgbouncer.ini'), `${settings.join('\n')}\n`);
  const account = getServerAccount();
  if (account) await chown(directory, account.uid, account.gid);
  // Test workers are killed without running exit handlers, so the shell stops the pooler when its stdin closes.
  const script = '"$0" "$1/pgbouncer.ini" </dev/null & read -r _; kill $!; wait; rm -rf "$1"';
  const shell = spawn('sh', ['-c', script, program, directory], { ...account, stdio: ['pipe', 'ignore', 'pipe'] });
  const exited = once(shell, 'exit');
  await new Promise<void>((resolve, reject) => {
    let output = '';
    shell.stderr.on('data', (chunk) => {
      output += chunk;
      if (output.includes('process up')) resolve();
      if (output.includes('FATAL')) reject(new Error(`PgBouncer failed to start:\n${output}`));
    });
  });
  url.port = String(port);
  return {
    url: url.href,
    async stop() {
      shell.stdin.end();
      await exited;
    },
  };
}
