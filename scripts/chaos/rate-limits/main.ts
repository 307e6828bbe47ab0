// node --conditions=longhaul-source scripts/chaos/rate-limits/main.ts [--sessions 1000] [--limit 1000000] [--configured-limit N]
import { parseArgs } from 'node:util';
import { runRateLimitedFleet } from './run.ts';

const MIN_UTILIZATION = 0.85;
const MAX_REJECTED_SHARE = 0.01;

const { values } = parseArgs({
  options: {
    sessions: { type: 'string', default: '1000' },
    limit: { type: 'string', default: '1000000' },
    'configured-limit': { type: 'string' },
  },
});
const sessions = Number(values.sessions);
const report = await runRateLimitedFleet({
  sessions,
  tokensPerMinute: Number(values.limit),
  configuredTokensPerMinute: Number(values['configured-limit'] ?? values.limit),
  speed: 1,
});
console.log(JSON.stringify(report, null, 2));
const passed =
  report.finished === sessions &&
  report.utilization >= MIN_UTILIZATION &&
  report.rejectedCount < report.callCount * MAX_REJECTED_SHARE;
console.log(passed ? 'Passed.' : 'Failed.');
process.exitCode = passed ? 0 : 1;
