import { describe, expect, it } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { runChaos } from './run.ts';

describe.each(['postgres', 'pgbouncer'])('connected to %s', (prerequisite) => {
  it.skipIf(!hasPrerequisite(prerequisite))(
    'pays nothing twice and loses no input when real workers are killed, paused, drained and redeployed, and the database restarts',
    async () => {
      const faults = ['SIGKILL', 'SIGSTOP', 'SIGTERM'];
      const pgbouncer = prerequisite === 'pgbouncer';
      const report = await runChaos({
        sessions: 40,
        durationMs: 1_500,
        faults,
        ttlMs: 1_200,
        restartDatabase: true,
        pgbouncer,
      });
      expect(report.violations).toEqual([]);
      expect(Object.keys(report.counts)).toEqual(
        expect.arrayContaining([...faults, 'database restarts', 'workers deployed', 'waits for a timer']),
      );
      expect(report.finished).toBeGreaterThan(report.blocked);
    },
    180_000,
  );
});
