// The child's side of a `Pod`.
import { flushCompileCache } from 'node:module';
import { createWorker, PostgresDurableEventStore, type WorkerOptions } from 'longhaul';

export function readWorkerConfig<Config>(): Config {
  return JSON.parse(process.argv[2] ?? '');
}

/** Runs a worker until SIGTERM or the parent's exit, and reports its errors to the parent. */
export async function serveWorker(connectionString: string, options: WorkerOptions): Promise<void> {
  const logger = {
    debug() {},
    info() {},
    warn() {},
    error: (_: string, fields?: object) => process.send?.(fields ?? {}),
  };
  const store = new PostgresDurableEventStore({ connectionString, logger });
  const worker = createWorker({ ...options, store, logger });
  const drainWorker = async (): Promise<void> => {
    await worker.stop();
    await store.close();
    process.disconnect?.();
  };
  process.once('disconnect', () => process.exit());
  process.once('SIGTERM', () => void drainWorker());
  await worker.start();
  flushCompileCache();
  process.send?.('ready');
}
