import { join } from 'node:path';
import { createClient, PostgresDurableEventStore } from 'longhaul';
import type { ModelServer } from 'longhaul/testing';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { Pod } from '../pod.ts';
import { type LimitedModel, startLimitedModel } from './limited-model.ts';
import type { TimeScale } from './scaled-clock.ts';

export interface RateLimitRunOptions {
  sessions: number;
  /** The token rate limit that the model server enforces. */
  tokensPerMinute: number;
  /** The token rate limit that the workers are configured with. Default: `tokensPerMinute`. */
  configuredTokensPerMinute?: number;
  /** How many times faster than real time the model and the workers run. */
  speed: number;
}

export interface WorkerConfig {
  databaseUrl: string;
  provider: ReturnType<ModelServer['config']>;
  tokensPerMinute: number;
  timeScale: TimeScale;
}

export type RateLimitReport = ReturnType<LimitedModel['summarizeCalls']> & { finished: number; errors: string[] };

const WORKERS = 3;
const MAX_INPUT_WORDS = 1_600;

/** Runs sessions of two model calls each, with prompts of random sizes, on three workers that share one token limit. */
export async function runRateLimitedFleet(options: RateLimitRunOptions): Promise<RateLimitReport> {
  const timeScale = { startedAt: Date.now(), speed: options.speed };
  const model = await startLimitedModel(options.tokensPerMinute, timeScale);
  const databaseUrl = await createTestDatabase();
  const tokensPerMinute = options.configuredTokensPerMinute ?? options.tokensPerMinute;
  const errors: string[] = [];
  const settings = {
    modulePath: join(import.meta.dirname, 'worker.ts'),
    config: { databaseUrl, provider: model.server.config(), tokensPerMinute, timeScale } satisfies WorkerConfig,
    onSessionError: (code: string) => void errors.push(code),
  };
  const pods = Array.from({ length: WORKERS }, () => new Pod(settings));
  const store = new PostgresDurableEventStore({ connectionString: databaseUrl });
  const client = createClient({ store, logger: { ...console, warn() {} } });
  try {
    await Promise.all(pods.map((pod) => pod.start()));
    const receipts = [];
    for (let index = 0; index < options.sessions; index++) {
      const input = 'word '.repeat(Math.ceil(Math.random() * MAX_INPUT_WORDS));
      receipts.push(await client.send({ agentId: 'reader', sessionId: `session-${index}` }, input));
    }
    let finished = 0;
    for (const receipt of receipts) {
      const { status, error } = await client.result(receipt, { until: 'end' });
      if (status === 'succeeded') finished++;
      else errors.push(`${receipt.sessionId} ended as ${status}: ${error?.message}`);
    }
    return { finished, errors, ...model.summarizeCalls() };
  } finally {
    await Promise.allSettled([client.close(), ...pods.map((pod) => pod.stop('SIGKILL'))]);
    await Promise.all([store.close(), model.server.close()]);
  }
}
