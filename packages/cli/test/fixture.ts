import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { JsonlDurableEventStore, PostgresDurableEventStore } from '@longhaul/sdk';
import { onTestFinished } from 'vitest';
import supportAgent from './support-agent.ts';

export const AGENT = join(import.meta.dirname, 'support-agent.ts');
/** LONGHAUL_TEST_BIN runs the same tests on an installed copy. */
export const COMMAND = process.env.LONGHAUL_TEST_BIN
  ? [process.env.LONGHAUL_TEST_BIN]
  : [process.execPath, '--conditions=longhaul-source', join(import.meta.dirname, '../src/bin.ts')];

/** Creates a working directory and a store, and functions that run the command on them. Cleans up after the test. */
export function createWorkspace(url?: string) {
  const directory = mkdtempSync(join(tmpdir(), "longhaul cli's "));
  const address = url ?? join(directory, '.longhaul');
  const store = url ? new PostgresDurableEventStore({ connectionString: url }) : new JsonlDurableEventStore(address);
  const agent = supportAgent.extend({ durableEventStore: store });
  const paymentsFile = join(directory, 'payments');
  const env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    NODE_COMPILE_CACHE: join(import.meta.dirname, '../../../.cache/node'),
    LONGHAUL_STORE: address,
    PAYMENTS: paymentsFile,
  };
  onTestFinished(async () => {
    await agent.close({ timeoutMs: 0 });
    await store.close();
    rmSync(directory, { recursive: true, force: true });
  });

  function spawnProcess([program, ...args], moreEnv = {}) {
    const child = spawn(program, args, {
      cwd: directory,
      env: { ...env, ...moreEnv },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const output = { stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
    const exited = once(child, 'close').then(([code]) => ({ code, ...output }));
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await exited;
    });
    async function waitForOutput(pattern: RegExp) {
      while (!pattern.test(output.stdout)) {
        const ended = await Promise.race([once(child.stdout, 'data').then(() => false), exited]);
        if (ended && !pattern.test(output.stdout))
          throw new Error(`Exited before ${pattern}: ${JSON.stringify(ended)}`);
      }
      return pattern.exec(output.stdout)[0];
    }
    return { child, exited, waitForOutput };
  }
  const startCli = (args: string[], moreEnv = {}) => spawnProcess([...COMMAND, ...args], moreEnv);
  const runCli = (args: string[], moreEnv = {}) => startCli(args, moreEnv).exited;

  return {
    directory,
    address,
    store,
    agent,
    env,
    startCli,
    runCli,
    runCliJson: async (args: string[]) => JSON.parse((await runCli([...args, '--json'])).stdout),
    /** Runs a line that the command printed, as a user would paste it. */
    runShellLine: (line: string, moreEnv = {}) =>
      spawnProcess(
        ['sh', '-c', `longhaul() { ${COMMAND.map((word) => `"${word}"`).join(' ')} "$@"; }; ${line}`],
        moreEnv,
      ).exited,
    countPayments: () => (existsSync(paymentsFile) ? readFileSync(paymentsFile, 'utf8').trim().split('\n').length : 0),
    /** Leaves a session whose process was killed inside the refund, after paying. */
    async crashSession(sessionId: string) {
      await agent.run('Refund order 7', { sessionId });
      await runCli(['approve', sessionId, '--agent', AGENT], { CRASH: '1' });
    },
  };
}
