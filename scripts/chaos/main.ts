// node --conditions=longhaul-source scripts/chaos/main.ts [--sessions 1000] [--seconds 60] [--drain-only] [--pgbouncer]
import { parseArgs } from 'node:util';
import { runChaos } from './run.ts';

const MIN_FINISHED_SHARE = 0.95;

const { values } = parseArgs({
  options: {
    sessions: { type: 'string', default: '1000' },
    seconds: { type: 'string', default: '60' },
    'drain-only': { type: 'boolean', default: false },
    pgbouncer: { type: 'boolean', default: false },
  },
});
const sessions = Number(values.sessions);
const durationMs = Number(values.seconds) * 1_000;
const { 'drain-only': drainOnly, pgbouncer } = values;
if (!(sessions >= 1 && durationMs > 0))
  throw new Error(
    `--sessions and --seconds must be positive numbers; received "${values.sessions}" and "${values.seconds}".`,
  );

const report = await runChaos(
  drainOnly
    ? { sessions, durationMs, pgbouncer, faults: ['SIGTERM'], ttlMs: 30_000, restartDatabase: false }
    : {
        sessions,
        durationMs,
        pgbouncer,
        faults: ['SIGKILL', 'SIGSTOP', 'SIGTERM'],
        ttlMs: 3_000,
        restartDatabase: true,
      },
);
console.log(JSON.stringify(report, null, 2));
const passed = report.violations.length === 0 && report.finished >= sessions * (drainOnly ? 1 : MIN_FINISHED_SHARE);
console.log(passed ? 'Passed.' : 'Failed.');
process.exitCode = passed ? 0 : 1;
