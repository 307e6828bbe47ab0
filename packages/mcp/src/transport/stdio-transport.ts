import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import type { AgentLogger } from '@longhaul/core';
import { createDeferred, getErrorMessage, terminateProcessGroup } from '@longhaul/core/internal';
import type { StdioSettings } from '../config/parse-entry.ts';
import { parseMessages } from './parse-messages.ts';
import type { ProcessLibraries } from './process-libraries.ts';
import { RequestError } from './request-error.ts';
import { MAX_MESSAGE_BYTES, type OutgoingMessage, type Transport } from './transport.ts';

const GRACE_MS = 1_000;
const STDERR_TAIL_CHARS = 2_000;
const NEWLINE = 0x0a;
const HAS_GROUPS = process.platform !== 'win32';
// `read` returns when the host process exits, even on SIGKILL, which runs no exit handler.
const WATCHDOG = 'read _; sleep 1; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/** Runs a server in its own process group, since the direct child of `npx` or `uvx` is not the server. */
export class StdioTransport implements Transport {
  onclose?: Transport['onclose'];
  onmessage?: Transport['onmessage'];
  closeReason: string | undefined;
  readonly #settings: StdioSettings;
  readonly #logger: Pick<AgentLogger, 'debug'>;
  readonly #libraries: ProcessLibraries;
  readonly #pipesClosed = createDeferred<true>();
  #child: ChildProcess | undefined;
  #watchdog: ChildProcess | undefined;
  #closing: Promise<void> | undefined;
  #lineChunks: Buffer[] = [];
  #lineBytes = 0;
  #stderrTail = '';

  constructor(settings: StdioSettings, logger: Pick<AgentLogger, 'debug'>, libraries: ProcessLibraries) {
    this.#libraries = libraries;
    this.#settings = settings;
    this.#logger = logger;
  }

  async start(): Promise<void> {
    const { spawn, getDefaultEnvironment } = this.#libraries;
    const { command, args, env, cwd } = this.#settings;
    const options = { cwd, env: { ...getDefaultEnvironment(), ...env }, detached: HAS_GROUPS, windowsHide: true };
    const child = (this.#child = unrefProcess(spawn(command, args, options)));
    if (HAS_GROUPS && child.pid !== undefined) {
      const stdio = ['pipe' as const, 'ignore' as const, 'ignore' as const];
      const watchdog = { stdio, detached: true, env: getDefaultEnvironment() };
      this.#watchdog = unrefProcess(spawn('/bin/sh', ['-c', WATCHDOG, String(child.pid)], watchdog));
    }
    child.stdout?.on('data', (chunk: Buffer) => this.#readLines(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderrTail = (this.#stderrTail + text).slice(-STDERR_TAIL_CHARS);
    });
    child.once('close', () => this.#pipesClosed.resolve(true));
    child.once(
      'exit',
      (code, signal) => void this.#closeWithReason(`the process exited with ${signal ?? `code ${code}`}`),
    );
    await once(child, 'spawn').catch((error: unknown) => {
      const advice = command.includes(' ') ? '. No shell parses "command": put its arguments in "args"' : '';
      throw new Error(
        `"${command}" cannot be started${cwd ? ` in "${cwd}"` : ''} (${getErrorMessage(error)})${advice}`,
      );
    });
  }

  send(message: OutgoingMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      // The server cannot execute a message whose line was not written completely.
      const rejectUnsent = (): void =>
        reject(new RequestError('not_delivered', 'the stdin of the server process is closed'));
      if (!this.#child?.stdin?.writable) rejectUnsent();
      else this.#child.stdin.write(`${JSON.stringify(message)}\n`, (error) => (error ? rejectUnsent() : resolve()));
    });
  }

  close(): Promise<void> {
    return this.#closeWithReason('the connection was closed');
  }

  #readLines(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline + 1;
      this.#lineBytes += end - start;
      if (this.#lineBytes > MAX_MESSAGE_BYTES)
        return void this.#closeWithReason(`the server sent a message over ${MAX_MESSAGE_BYTES} bytes`);
      this.#lineChunks.push(chunk.subarray(start, end));
      start = end;
      if (newline < 0) return;
      const line = Buffer.concat(this.#lineChunks).toString().trim();
      this.#lineChunks = [];
      this.#lineBytes = 0;
      try {
        for (const message of parseMessages(line)) this.onmessage?.(message);
      } catch {
        this.#logger.debug('MCP server printed a line that is not JSON');
      }
    }
  }

  #closeWithReason(reason: string): Promise<void> {
    return (this.#closing ??= this.#stopProcess().then(() => {
      const stderr = this.#stderrTail.trim();
      this.closeReason = stderr ? `${reason}; stderr: ${stderr}` : reason;
      this.onclose?.();
    }));
  }

  async #stopProcess(): Promise<void> {
    const child = this.#child;
    if (child?.pid === undefined) return;
    child.stdin?.end();
    await this.#waitForExit();
    await terminateProcessGroup(child.pid, () => this.#waitForExit());
    await this.#waitForExit();
    for (const pipe of child.stdio) pipe?.destroy();
    this.#watchdog?.kill('SIGKILL');
  }

  #waitForExit(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, GRACE_MS, false);
      void this.#pipesClosed.promise.then(resolve).finally(() => clearTimeout(timer));
    });
  }
}

/** Lets the host exit while `child` runs. Error events are ignored, because writes and `exit` report the failures. */
function unrefProcess(child: ChildProcess): ChildProcess {
  child.on('error', () => {}).unref();
  for (const pipe of child.stdio ?? []) if (pipe instanceof Socket) pipe.on('error', () => {}).unref();
  return child;
}
