// One worker process of the rate limit run.
import { createAgent, defineTool } from 'longhaul';
import { readWorkerConfig, serveWorker } from '../serve-worker.ts';
import type { WorkerConfig } from './run.ts';
import { createScaledClock } from './scaled-clock.ts';

const { databaseUrl, provider, tokensPerMinute, timeScale } = readWorkerConfig<WorkerConfig>();
const clock = createScaledClock(timeScale);
const lookUp = defineTool({ name: 'look_up', description: 'Look up', kind: 'readonly', execute: () => 'Found.' });
const model = 'claude-sonnet-5-5';

await serveWorker(databaseUrl, {
  agents: [createAgent({ id: 'reader', provider, model, tools: [lookUp], clock })],
  rateLimits: [{ provider: 'anthropic', model, tokensPerMinute }],
  clock,
  // `storeTimeoutMs` and `ttlMs` are multiplied by the clock speed, so that they keep their default durations in real
  // time.
  storeTimeoutMs: 15_000 * timeScale.speed,
  executionLease: { ttlMs: 30_000 * timeScale.speed },
});
