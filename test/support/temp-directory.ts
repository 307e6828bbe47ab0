import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Returns the real path of a directory that is removed after the test. Its name has spaces and a non-ASCII letter. */
export function createTempDirectory(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul tëst ')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}
