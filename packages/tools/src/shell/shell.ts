import { type ChildProcess, spawn } from 'node:child_process';
import { createDeferred, getErrorMessage, signalProcessGroup, terminateProcessGroup } from '@longhaul/core/internal';
import { ShellOutput } from './shell-output.ts';

const DRAIN_MS = 100;
const FLUSH_MS = 2_000;
const KILL_GRACE_MS = 1_000;

// Descriptor 3 is a pipe from the host process. It closes when the host exits, even by SIGKILL, and the watchdog
// then kills the process group. As a member of the group, the watchdog also prevents reuse of the group id.
// Descriptor 4 is inherited by every descendant of the command, so it closes when the last one exits.
const LAUNCHER = `( (trap '' TERM INT HUP; read _ <&3; kill -s KILL 0) >/dev/null 2>&1 4>&- & ); exec "$@" 2>&1 3<&-`;

// Node's stdio pipes are sockets, which Linux cannot open as /dev/stdout or /dev/stderr, so `cat` adds a real pipe.
const THROUGH_PIPE = `exec bash --norc -c -- "$1" > >(trap '' TERM; command -p cat <&0 4>&- &) 2>&1`;

export interface ShellCommand {
  command: string;
  /** The sandbox executable and its arguments, or an empty list. */
  wrapper: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** Runs one command and its descendants as a process group with no stdin. */
export class Shell {
  readonly output = new ShellOutput();
  /** The command's exit status. Its descendants may still be running. */
  outcome: { exitCode: number | null; description: string } | undefined;
  /** Whether any process of the group is running. */
  isRunning = true;
  readonly #child: ChildProcess;
  readonly #exited = createDeferred();
  readonly #ended = createDeferred();

  constructor({ command, wrapper, cwd, env }: ShellCommand) {
    const argv = [...wrapper, 'bash', '--norc', '-c', THROUGH_PIPE, 'bash', command];
    const child = spawn('/bin/sh', ['-c', LAUNCHER, 'sh', ...argv], {
      cwd,
      env,
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    child.on('error', (error) => {
      this.#recordExit(null, `The shell could not start: ${getErrorMessage(error)}`);
      this.#releaseProcess();
    });
    child.on('exit', (code, signal) =>
      this.#recordExit(code, code === null ? `Ended by ${signal}` : `Exit code ${code}`),
    );
    if (child.pid === undefined) return;
    child.stdout?.on('data', (chunk: Buffer) => this.output.appendChunk(chunk));
    for (const pipe of child.stdio) pipe?.on('error', () => {});
    child.stdio[4]?.on('data', () => {});
    const closed = [child.stdout, child.stdio[4]].map((pipe) => new Promise((resolve) => pipe?.on('close', resolve)));
    void Promise.all([this.#exited.promise, ...closed]).then(() => this.#releaseProcess());
  }

  /** Resolves when the command has exited and its output is drained. Does not wait for its background processes. */
  async waitForCompletion(): Promise<void> {
    await this.#exited.promise;
    await this.#waitForEnd(DRAIN_MS);
    // Descriptor 4 has closed, so no descendant is running and only buffered output remains.
    if (this.#child.stdio?.[4]?.destroyed) await this.#waitForEnd(FLUSH_MS);
  }

  /** Sends the process group SIGTERM, and SIGKILL after `KILL_GRACE_MS`. */
  async killProcess(): Promise<void> {
    const { pid } = this.#child;
    if (this.isRunning && pid !== undefined) await terminateProcessGroup(pid, () => this.#waitForEnd(KILL_GRACE_MS));
    this.#releaseProcess();
    await this.#exited.promise;
  }

  #recordExit(exitCode: number | null, description: string): void {
    this.outcome ??= { exitCode, description };
    this.#exited.resolve();
  }

  #releaseProcess(): void {
    // After a normal exit, the signal to the process group kills the watchdog.
    if (this.isRunning && this.#child.pid !== undefined) signalProcessGroup(this.#child.pid, 'SIGKILL');
    this.isRunning = false;
    for (const pipe of this.#child.stdio ?? []) pipe?.destroy();
    this.#ended.resolve();
  }

  async #waitForEnd(waitMs: number): Promise<void> {
    const waited = createDeferred();
    // A busy event loop can fire the timer before it polls the pipes, so allow one more poll phase.
    const timer = setTimeout(() => setImmediate(waited.resolve), waitMs);
    await Promise.race([this.#ended.promise, waited.promise]);
    clearTimeout(timer);
  }
}
