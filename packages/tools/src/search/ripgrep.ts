import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isAbsolute } from 'node:path';
import { NoEffectError, type ToolScope } from '@longhaul/core';
import { clipText } from '@longhaul/core/internal';
import { getRipgrepPath } from './ripgrep-binary.ts';

// `--no-config` stops a user's config from enabling `--follow`, which would let a search leave the roots.
const COMMON_ARGUMENTS = ['--no-config', '--hidden', '--null', '--glob=!.git'];
const MAX_ERROR_CHARS = 1_000;

export interface Search {
  args: string[];
  /** A real path. Every path that ripgrep prints starts with it. */
  target: string;
  separator: '\0' | '\n';
  scope: Pick<ToolScope, 'signal' | 'logger'>;
}

/** Runs ripgrep and calls `onRecord` for each output record. Returns a notice if it reported non-fatal errors. */
export async function runRipgrep(
  { args, target, separator, scope: { signal, logger } }: Search,
  onRecord: (record: string) => void,
): Promise<string | undefined> {
  const child = spawn(getRipgrepPath(logger), [...COMMON_ARGUMENTS, ...args, '--', target], {
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  let partial = '';
  let errors = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    const records = (partial + text).split(separator);
    partial = records.pop() ?? '';
    for (const record of records) onRecord(record);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (errors.length < MAX_ERROR_CHARS) errors += text;
  });
  await once(child, 'close');
  if (child.exitCode === 0 || child.exitCode === 1) return undefined;
  const problem = clipText(errors.trim(), MAX_ERROR_CHARS) || `ripgrep was terminated by ${child.signalCode}.`;
  // Exit code 2 also covers non-fatal errors, such as an unreadable file or an invalid line in a parent directory's
  // ignore file. ripgrep has no error codes, but only those messages start with the file's absolute path.
  if (child.exitCode === 2 && isAbsolute(errors.slice('rg: '.length)))
    return `[The search skipped some input: ${problem}]`;
  throw new NoEffectError(`The search failed: ${problem}`);
}
