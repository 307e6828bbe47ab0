import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Creates a temporary root with `files`. Its parent directory, `base`, is outside the workspace. */
export function createWorkspace(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'longhaul-local-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const root = join(base, 'my repo');
  const writeFile = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  mkdirSync(root);
  for (const [name, content] of Object.entries(files)) writeFile(name, content);
  const readFile = (name) => readFileSync(join(root, name), 'utf8');
  const defaultContext = { capabilities: { filesystem: { roots: [root] } } };
  return { base, root, writeFile, readFile, defaultContext, storagePath: join(base, 'store') };
}
