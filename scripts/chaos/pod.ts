import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export type Fault = 'SIGKILL' | 'SIGSTOP' | 'SIGTERM';

export interface PodSettings {
  /** The worker's module, which calls `serveWorker`. */
  modulePath: string;
  /** The value that `readWorkerConfig` returns in the worker. A change applies to the next process. */
  config: object;
  /** Called with the error code of each session that failed in a worker. */
  onSessionError(code: string): void;
}

/** Without a compile cache, a worker that is restarted often spends most of the run compiling TypeScript. */
const COMPILE_CACHE_DIRECTORY = join(import.meta.dirname, '../../node_modules/.cache/chaos');

/** Runs one worker process, and replaces it after a fault terminates it. */
export class Pod {
  readonly #settings: PodSettings;
  #child: ChildProcess | undefined;

  constructor(settings: PodSettings) {
    this.#settings = settings;
  }

  /** Retries until a process is ready, because a worker exits if it starts while the database is down. */
  async start(): Promise<void> {
    const { modulePath } = this.#settings;
    let errors = '';
    for (let attempt = 0; attempt < 10; attempt++) {
      const child = fork(modulePath, [JSON.stringify(this.#settings.config)], {
        execArgv: ['--conditions=longhaul-source'],
        env: { ...process.env, NODE_COMPILE_CACHE: COMPILE_CACHE_DIRECTORY },
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      });
      this.#child = child;
      child.stderr?.on('data', (chunk) => (errors += chunk));
      child.on('message', (message) => {
        if (message instanceof Object && 'code' in message) this.#settings.onSessionError(String(message.code));
      });
      const [first] = await Promise.race([once(child, 'message'), once(child, 'exit')]);
      if (first === 'ready') return void child.stderr?.pipe(process.stderr);
    }
    throw new Error(`The worker process failed to start in 10 attempts:\n${errors}`);
  }

  /** Resolves once a worker is running again. A SIGSTOP lasts from 0.5 to 2 times `ttlMs`. */
  async injectFault(fault: Fault, ttlMs: number): Promise<void> {
    if (fault === 'SIGSTOP') {
      this.#child?.kill(fault);
      await sleep(ttlMs * (0.5 + Math.random() * 1.5));
      this.#child?.kill('SIGCONT');
    } else {
      await this.stop(fault);
      await this.start();
    }
  }

  async stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const child = this.#child;
    if (!child || child.signalCode) return;
    if (child.exitCode === null) {
      child.kill(signal);
      await once(child, 'exit');
    }
    if (child.exitCode) throw new Error(`The worker process exited unexpectedly with code ${child.exitCode}.`);
  }
}
