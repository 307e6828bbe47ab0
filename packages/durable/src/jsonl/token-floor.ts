// The highest fencing token of any deleted session is the name of an empty file. Taking the maximum of the names needs
// no lock, whereas processes that rewrote one shared file could overwrite a higher value.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDirectory, FILE_MODE, ignoreMissingFile, syncEntries } from './files.ts';

const FLOOR_DIRECTORY = '.token-floor';

function listTokens(storeDirectory: string): number[] {
  const names = ignoreMissingFile(() => readdirSync(join(storeDirectory, FLOOR_DIRECTORY))) ?? [];
  return names.map(Number).filter(Number.isSafeInteger);
}

export function readTokenFloor(storeDirectory: string): number {
  return Math.max(0, ...listTokens(storeDirectory));
}

/** Durably raises the floor to at least `token`. */
export async function raiseTokenFloor(storeDirectory: string, token: number): Promise<void> {
  const previousTokens = listTokens(storeDirectory);
  if (token <= Math.max(0, ...previousTokens)) return;
  const directory = join(storeDirectory, FLOOR_DIRECTORY);
  await createDirectory(directory);
  writeFileSync(join(directory, String(token)), '', { mode: FILE_MODE });
  await syncEntries(directory);
  for (const previous of previousTokens) rmSync(join(directory, String(previous)), { force: true });
}
