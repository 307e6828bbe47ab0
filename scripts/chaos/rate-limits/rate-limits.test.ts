import { expect, it } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { runRateLimitedFleet } from './run.ts';

it.skipIf(!hasPrerequisite('postgres'))(
  'keeps three worker processes within the tokens per minute that a model enforces',
  async () => {
    const tokensPerMinute = 80_000;
    const report = await runRateLimitedFleet({ sessions: 60, tokensPerMinute, speed: 10 });
    expect(report).toMatchObject({ finished: 60, errors: [] });
    expect(report.tokenCount).toBeGreaterThan(2 * tokensPerMinute);
    // The bound allows for a loaded machine, on which calls reach the model late. Without a limiter, most calls are rejected.
    expect(report.rejectedCount).toBeLessThan(report.callCount * 0.1);
  },
  180_000,
);
