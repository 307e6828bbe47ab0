import { readdir } from 'node:fs/promises';

// macOS puts U+202F before "AM" in screenshot names and U+2019 in the French ones. A model retypes both as ASCII.

/** Returns the only entry of `directory` that looks the same as `name`, which does not exist. */
export async function findEquivalentName(directory: string, name: string): Promise<string | undefined> {
  if (/^[\w.-]*$/.test(name)) return undefined;
  const normalizedName = normalizeName(name);
  const entries = await readdir(directory).catch(() => []);
  const matches = entries.filter((entry) => normalizeName(entry) === normalizedName);
  return matches.length === 1 ? matches[0] : undefined;
}

/** Converts `name` to NFC, and its no-break spaces and typographic apostrophes to ASCII. */
export function normalizeName(name: string): string {
  return name
    .normalize()
    .replace(/[\u00a0\u202f]/g, ' ')
    .replaceAll('\u2019', "'");
}
