import { homedir } from 'node:os';
import { posix } from 'node:path';

/** Each `**` doubles the number of patterns. */
const MAX_GLOBSTARS = 6;

/** Replaces a leading `~` or `~/` with the home directory, as a shell does. */
export function expandHomeDirectory(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/**
 * Translates a path rule into wildcard patterns for a real path, absolute or relative to the working directory. It
 * accepts `./relative`, `//absolute` and `~/home` prefixes, `**` for any number of directories, and a directory's name.
 */
export function expandPathRule(ruleContent: string): string[] {
  const path = posix.normalize(expandHomeDirectory(ruleContent)).replace(/(?<=.)\/$/, '');
  const [first = '', ...segments] = path.split(/(?<=^|\/)\*\*\//);
  if (path.startsWith('..') || segments.length > MAX_GLOBSTARS) return [];
  if (path === '.') return ['*'];
  const patterns = segments.reduce(
    (prefixes, segment) => prefixes.flatMap((prefix) => [prefix + segment, `${prefix}*/${segment}`]),
    [first],
  );
  return patterns.flatMap((pattern) => (pattern.endsWith('*') ? pattern : [pattern, posix.join(pattern, '*')]));
}
