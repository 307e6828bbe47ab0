// npm run samples [-- PAGE_OR_EXAMPLE...]: type-checks and runs the code in the docs, and the examples.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { startModelServer } from 'longhaul/testing';
import { ROOT } from '../packaging/workspace.ts';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { createProject, type Sample, collectSamples, findTypeErrors } from './project.ts';

const DEFAULT_PATTERNS = ['*.md', 'docs/**/*.md', 'packages/*/README.md', 'examples/**/*.md', 'examples/*.ts'];
const SAMPLE_TIMEOUT_MS = 90_000;

const selectedPaths = process.argv.slice(2).map((path) => relative(ROOT, path));
const project = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul-samples-')));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));
createProject(project);
const exclude = ['**/node_modules', '**/.next'];
const paths = selectedPaths.length > 0 ? selectedPaths : globSync(DEFAULT_PATTERNS, { cwd: ROOT, exclude }).sort();
const samples = paths.flatMap((path) => collectSamples(path, project));
const typeErrors = samples.length > 0 ? findTypeErrors(samples, project) : new Map<Sample, string>();

const model = await startModelServer({ record: false });
const counts = { passed: 0, failed: 0, skipped: 0 };
const queue = samples.values();
await Promise.all(
  Array.from({ length: availableParallelism() + 1 }, async () => {
    for (const sample of queue) {
      const [verdict, detail] = await checkSample(sample);
      counts[verdict]++;
      console.log(`${verdict.padEnd(7)} ${sample.label}${detail ? `\n${detail.trim().replace(/^/gm, '    ')}` : ''}`);
    }
  }),
);
await model.close();
console.log(`samples: ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
if (counts.failed > 0) process.exitCode = 1;

async function checkSample(sample: Sample): Promise<[verdict: keyof typeof counts, detail?: string]> {
  if (typeErrors.has(sample)) return ['failed', typeErrors.get(sample)];
  if (sample.kind === 'types-only') return ['passed'];
  const usesDatabase = readFileSync(sample.file, 'utf8').includes('DATABASE_URL');
  if (usesDatabase && !hasPrerequisite('postgres')) return ['skipped', 'PostgreSQL is not installed.'];

  const failure = await runSample(sample.file, {
    ...(usesDatabase && { DATABASE_URL: await createTestDatabase() }),
    // Examples get no model variables, because they must run without an API key.
    ...(sample.kind === 'sample' && {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'a-key-for-the-loopback-model',
      OPENAI_BASE_URL: `${model.url}/v1`,
      OPENAI_API_KEY: 'a-key-for-the-loopback-model',
    }),
  });
  return failure ? ['failed', failure] : ['passed'];
}

/** Runs `file` in an empty directory, without inherited API keys or proxies. Returns its output if it fails. */
async function runSample(file: string, variables: Record<string, string>): Promise<string | undefined> {
  const cwd = mkdtempSync(join(project, 'cwd-'));
  const loopbackOnly = import.meta.resolve('../bench/measured/shared/loopback-only.js');
  const env = { PATH: process.env.PATH, HOME: cwd, NODE_COMPILE_CACHE: join(project, 'compile-cache'), ...variables };
  const child = spawn(process.execPath, ['--conditions=longhaul-source', `--import=${loopbackOnly}`, file], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: SAMPLE_TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output += text));
  const [code, signal] = await once(child, 'close');
  if (code === 0) return undefined;
  return `${output}\n${child.killed ? `The sample timed out after SAMPLE_TIMEOUT_MS (${SAMPLE_TIMEOUT_MS} ms).` : `The sample exited with ${code ?? signal}.`}`;
}
