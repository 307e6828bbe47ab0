// Search time compared with ripgrep alone, and peak memory on a 1 GB file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import type { JsonObject } from 'longhaul';
import { localTools } from 'longhaul/tools';
import { callTool } from '../call-tool.ts';
import { startNode } from '../processes.ts';
import { scaleSize } from '../scale.ts';
import { type Figures, measureTime, sampleMedians } from '../statistics.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

// Glob is faster than Grep, so its times are noisier.
const SAMPLE_COUNTS = { Glob: 31, Grep: 9 };

const SEARCHES: [tool: 'Glob' | 'Grep', input: JsonObject, ripgrepArgs: string[]][] = [
  ['Glob', { pattern: '**/*.ts' }, ['--files', '-g', '*.ts']],
  ['Glob', { pattern: '**/*' }, ['--files']],
  ['Glob', { pattern: '**/part1*/*.md' }, ['--files', '-g', '**/part1*/*.md']],
  ['Grep', { pattern: 'rareWord' }, ['-l', 'rareWord']],
  ['Grep', { pattern: 'export' }, ['-l', 'export']],
  ['Grep', { pattern: 'value7\\b', output_mode: 'content' }, ['-n', 'value7\\b']],
  ['Grep', { pattern: 'export', output_mode: 'content' }, ['-n', 'export']],
];

const LINES_PER_BLOCK = 100_000;

export default async function* measureLocalTools({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  yield* measureSearches(directory);
  yield* measureMemory(directory);
}

async function* measureSearches(root: string): AsyncGenerator<Measurement> {
  const text = Array.from({ length: 30 }, (_, line) => `export const value${line} = compute(${line});\n`).join('');
  for (let index = 0; index < scaleSize(50_000); index++) {
    const directory = join(root, `package${index % 50}`, `part${Math.floor(index / 50) % 40}`);
    mkdirSync(directory, { recursive: true });
    writeFileSync(join(directory, `file${index}.${['ts', 'js', 'md'][index % 3]}`), index % 997 ? text : 'rareWord\n');
  }
  const { tools } = localTools();
  for (const [name, input, ripgrepArgs] of SEARCHES) {
    const { toolMs, ripgrepMs } = await sampleMedians(SAMPLE_COUNTS[name], async () => ({
      toolMs: (await measureTime(() => callTool(tools, name, input, [root]))).wallMs,
      ripgrepMs: (await measureTime(() => runRipgrep(root, ripgrepArgs))).wallMs,
    }));
    yield {
      name: `${name} ${JSON.stringify(input)}`,
      figures: { ms: toolMs, 'ripgrep ms': ripgrepMs, ratio: toolMs / ripgrepMs },
    };
  }
}

function runRipgrep(cwd: string, args: string[]): Promise<unknown> {
  const child = spawn(rgPath, [...args, '.'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.resume();
  return once(child, 'close');
}

async function* measureMemory(root: string): AsyncGenerator<Measurement> {
  const blockCount = scaleSize(100);
  const block = `${'x'.repeat(99)}\n`.repeat(LINES_PER_BLOCK);
  for (let index = 0; index < blockCount; index++) appendFileSync(join(root, 'large.txt'), block);
  for (const [name, input] of [
    ['Read', { file_path: 'large.txt', limit: 100 }],
    ['Read', { file_path: 'large.txt', offset: blockCount * LINES_PER_BLOCK - 100, limit: 100 }],
    ['Bash', { command: 'cat large.txt' }],
  ] as const) {
    const child = startNode([join(import.meta.dirname, 'programs/tool-memory.ts'), root, name, JSON.stringify(input)]);
    yield { name: `${name} ${JSON.stringify(input)}`, figures: await child.receiveMessage<Figures>() };
    await child.exited;
  }
}
