// Runs many seeds, or replays one with its trace. See docs/simulator.md.
import { parseArgs } from 'node:util';
import { simulateSeed } from './simulate.ts';
import type { Coverage } from './world.ts';

const MAX_SHOWN = 20;
const PROGRESS_EVERY = 2_000;

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { seed: text, from: text, seeds: text } });

function parseIntegerOption(name: keyof typeof values, fallback: number): number {
  const value = Number(values[name] ?? fallback);
  if (!Number.isSafeInteger(value) || value < 1)
    throw new Error(`--${name} must be a positive integer; received "${values[name]}".`);
  return value;
}

async function replaySeed(seed: number): Promise<boolean> {
  const trace: string[] = [];
  const { violation } = await simulateSeed(seed, { trace });
  console.log(`${trace.join('\n')}\nSeed ${seed}: ${violation ?? 'no violation'}`);
  return violation === undefined;
}

async function runSeeds(from: number, seeds: number): Promise<boolean> {
  const coverage: Coverage = new Map();
  let failures = 0;
  // Stack traces are slow to capture, and `--seed` replays a failure with them.
  Error.stackTraceLimit = 0;
  for (let done = 0; done < seeds; done++) {
    if (done > 0 && done % PROGRESS_EVERY === 0) console.log(`${done} seeds, ${failures} failed`);
    const { violation } = await simulateSeed(from + done, { coverage });
    if (violation === undefined) continue;
    if (++failures <= MAX_SHOWN) console.log(`Seed ${from + done}: ${violation}`);
    const invariant = `VIOLATION: ${violation.split(':')[0]}`;
    coverage.set(invariant, (coverage.get(invariant) ?? 0) + 1);
  }
  for (const label of [...coverage.keys()].sort()) console.log(String(coverage.get(label)).padStart(9), label);
  const { user, system } = process.cpuUsage();
  console.log(
    `${seeds} seeds from ${from}: ${failures} failed, in ${((user + system) / 1e6).toFixed(1)} s of CPU time`,
  );
  return failures === 0;
}

const passed = await (values.seed === undefined
  ? runSeeds(parseIntegerOption('from', 1), parseIntegerOption('seeds', 2_000))
  : replaySeed(parseIntegerOption('seed', 1)));
process.exitCode = passed ? 0 : 1;
