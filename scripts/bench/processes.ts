import { type ChildProcess, spawn } from 'node:child_process';
import { on } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ServerStats } from './model-server.ts';

const DEFAULT_TIMEOUT_MS = 180_000;

/** The complete environment of a measured process, so that it inherits no API keys, proxies or exporters. */
const ENV = {
  PATH: process.env.PATH,
  HOME: tmpdir(),
  BENCH_SCALE: process.env.BENCH_SCALE,
  CHROMIUM_PATH: process.env.CHROMIUM_PATH,
  NODE_ENV: 'production',
  NODE_NO_WARNINGS: '1',
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
  ANTHROPIC_OPEN_TELEMETRY: 'false',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LANGSMITH_TRACING: 'false',
  LANGCHAIN_TRACING_V2: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
  MASTRA_OFFLINE: '1',
  MASTRA_AUTO_REFRESH_PROVIDERS: 'false',
};

export interface Child {
  process: ChildProcess;
  /** Resolves with the child's next IPC message. Rejects if the child exits first. */
  receiveMessage<Message>(): Promise<Message>;
  exited: Promise<unknown>;
}

/** Starts Node with an IPC channel, under `wrapper` (such as strace) if there is one. */
export function startNode(
  nodeArgs: string[],
  { wrapper = [] as string[], timeoutMs = DEFAULT_TIMEOUT_MS } = {},
): Child {
  const [command = '', ...args] = [...wrapper, process.execPath, ...nodeArgs];
  const child = spawn(command, args, {
    stdio: ['ignore', 2, 2, 'ipc'],
    env: ENV,
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
  });
  const messages = on(child, 'message', { close: ['close'] });
  return {
    process: child,
    exited: new Promise((resolve) => child.once('close', resolve)),
    async receiveMessage() {
      const { done, value } = await messages.next();
      if (done)
        throw new Error(
          `Process ${child.pid} exited (${child.signalCode ?? child.exitCode}) before it sent a message.`,
        );
      return value[0];
    },
  };
}

export interface ModelServer {
  origin: string;
  getStats(): Promise<ServerStats>;
  stop(): void;
}

export async function startModelServer(): Promise<ModelServer> {
  const child = startNode([join(import.meta.dirname, 'model-server.ts')], { timeoutMs: 0 });
  const origin = await child.receiveMessage<string>();
  return {
    origin,
    // The cast is safe: model-server.ts serializes this type.
    getStats: async () => (await (await fetch(`${origin}/stats`)).json()) as ServerStats,
    stop: () => child.process.disconnect(),
  };
}

/** Returns the Node flags that write a CPU profile to `directory`, or none if it is undefined. */
export function getProfileFlags(directory: string | undefined, name: string): string[] {
  return directory
    ? ['--cpu-prof', `--cpu-prof-dir=${directory}`, `--cpu-prof-name=${name.replace(/\W+/g, '-')}.cpuprofile`]
    : [];
}
