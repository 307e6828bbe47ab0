import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { drawChart } from './chart.ts';
import { runWorkloads } from './compare.ts';
import { printGrowth } from './features/growth.ts';
import { getLabel, IMPLEMENTATIONS } from './implementations.ts';
import { startModelServer } from './processes.ts';
import { evaluateLimits, evaluateTargets, printMeasurements, printTargets, type TargetResult } from './report.ts';
import { SCALE } from './scale.ts';
import { runSuite, SUITE_NAMES } from './suite.ts';
import { WORKLOADS } from './workloads.ts';

const WORKLOAD_NAMES = Object.keys(WORKLOADS);
const ALL_NAMES = [...WORKLOAD_NAMES, ...SUITE_NAMES, 'features'];
const USAGE = `npm run bench -- [NAME...] [OPTION...]

Names (default: every workload; "all" selects everything):
  Workloads, which compare Longhaul with its peers: ${WORKLOAD_NAMES.join(' ')}
  Suites, which measure one part of Longhaul: ${SUITE_NAMES.join(' ')}
  features, which times each feature at a base size and at ten times that

  --only REGEX   the implementations (name/protocol) or features to run. Default: Longhaul and
                 the peers that its targets name; "--only ." runs every peer and baseline
  --runs N       the number of runs per median of a workload or feature (3)
  --chart FILE   the output path of the workloads' chart (.cache/benchmark.svg)
  --profile DIR  write a CPU profile of each run

BENCH_SCALE multiplies every size. BENCH_CACHE is where peers are installed (~/.cache/longhaul-bench).
Requires Linux, Node 24, PostgreSQL and strace. The inspector suite also requires Chromium.`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    runs: { type: 'string', default: '3' },
    chart: { type: 'string', default: '.cache/benchmark.svg' },
    profile: { type: 'string' },
    help: { type: 'boolean' },
  },
});
const names = positionals.length === 0 ? WORKLOAD_NAMES : positionals.includes('all') ? ALL_NAMES : positionals;
const runs = Number(flags.runs);
if (flags.help || !(runs >= 1) || !names.every((name) => ALL_NAMES.includes(name))) {
  console.error(USAGE);
  process.exit(flags.help ? 0 : 2);
}

// The measured processes import the bundle that users install.
execFileSync('tsdown', ['--no-dts', '--logLevel=error'], { stdio: ['ignore', 2, 2] });
const machine = `Node ${process.versions.node} on ${availableParallelism()} cores (${cpus()[0]?.model})`;
console.log(`${machine}, load ${loadavg()[0]?.toFixed(1)}, scale ${SCALE}, medians of ${runs}.`);
const options = { server: await startModelServer(), runs, profile: flags.profile };

const labelPattern = new RegExp(flags.only ?? '^(longhaul.*|pi|dbos-pg|baseline-sdk)/');
const outcomes = await runWorkloads(
  Object.entries(WORKLOADS).filter(([name]) => names.includes(name)),
  IMPLEMENTATIONS.filter((implementation) => labelPattern.test(getLabel(implementation))),
  options,
);
const targetResults: TargetResult[] = outcomes.flatMap(evaluateTargets);
if (outcomes.some(({ rows }) => rows.some((row) => row.error && row.implementation.role === 'longhaul'))) {
  process.exitCode = 1;
}

for (const name of SUITE_NAMES.filter((each) => names.includes(each))) {
  try {
    const measurements = await runSuite(name, options);
    printMeasurements(name, measurements);
    targetResults.push(...evaluateLimits(name, measurements));
  } catch (error) {
    console.log(`\nSuite "${name}" FAILED: ${String(error)}`);
    process.exitCode = 1;
  }
}
if (names.includes('features')) await printGrowth(new RegExp(flags.only ?? ''), options);
options.server.stop();

if (targetResults.length > 0) printTargets(targetResults);
if (outcomes.length > 0) {
  mkdirSync(dirname(flags.chart), { recursive: true });
  writeFileSync(flags.chart, drawChart(outcomes, `Medians of ${runs}, against a loopback model. ${machine}.`));
  console.log(`\nThe chart is in ${flags.chart}.`);
}
