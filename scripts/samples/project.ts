// A temporary project that has one module per sample, and symlinks to the workspace's packages.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listPublishedPackages, ROOT } from '../packaging/workspace.ts';
import { extractTypeScriptBlocks } from './extract.ts';

export interface Sample {
  /** The source location, such as docs/tools.md:12. */
  label: string;
  file: string;
  kind: 'sample' | 'types-only' | 'example';
}

export function createProject(project: string): void {
  const linkPackage = (name: string, target: string): void => {
    const path = join(project, 'node_modules', name);
    if (existsSync(path)) return;
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  };
  for (const { directory, manifest } of listPublishedPackages()) {
    linkPackage(manifest.name, directory);
    const names = Object.keys({ ...manifest.dependencies, ...manifest.devDependencies });
    for (const name of names) linkPackage(name, join(directory, 'node_modules', name));
  }
  writeFileSync(join(project, 'package.json'), JSON.stringify({ type: 'module' }));
}

/** Writes each sample of the Markdown page at `path` into `project`. An example file is used without copying. */
export function collectSamples(path: string, project: string): Sample[] {
  if (!path.endsWith('.md')) return [{ label: path, file: join(ROOT, path), kind: 'example' }];
  return extractTypeScriptBlocks(readFileSync(join(ROOT, path), 'utf8')).map(({ line, code, runs }) => {
    const file = join(project, `${path}.${line}.ts`);
    mkdirSync(dirname(file), { recursive: true });
    // Leading newlines make the line numbers in errors match the page.
    writeFileSync(file, '\n'.repeat(line) + code);
    return { label: `${path}:${line}`, file, kind: runs ? 'sample' : 'types-only' };
  });
}

/** Type-checks all the samples in one run of the compiler, and returns the errors of each sample that fails. */
export function findTypeErrors(samples: Sample[], project: string): Map<Sample, string> {
  const config = { extends: join(ROOT, 'tsconfig.json'), include: [], files: samples.map(({ file }) => file) };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify(config));
  // With cwd "/", tsc prints each absolute path without its leading slash.
  const tsc = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), ['--project', project, '--pretty', 'false'], {
    cwd: '/',
    encoding: 'utf8',
  });
  const errors = tsc.stdout.split(/^(?=\S)/m);
  const bySample = samples.map(
    (sample) => [sample, errors.filter((error) => `/${error}`.startsWith(`${sample.file}(`)).join('')] as const,
  );
  const failures = new Map(bySample.filter(([, text]) => text));
  if (tsc.status !== 0 && failures.size === 0) {
    console.log(`tsc reported errors outside the samples:\n${tsc.stdout}${tsc.stderr}`);
    process.exitCode = 1;
  }
  return failures;
}
