import { sep } from 'node:path';
import { NoEffectError } from '@longhaul/core';
import { appendSeparator } from '@longhaul/core/internal';
import { normalizeName } from '../workspace/equivalent-names.ts';
import { isSecretPath } from '../workspace/file-access.ts';

const MAX_GLOB_CHARS = 1_000;
// Regex backtracking costs O(pathLength ** wildcardCount).
const MAX_WILDCARDS = 8;

export interface PathFilter {
  /** ripgrep arguments that pre-filter files before `accepts` is called. */
  args: string[];
  acceptsPath(path: string): boolean;
}

/**
 * Selects the non-secret files under `directory` that match `glob` and `type`. ripgrep's `--glob` is not used,
 * because it overrides ignore files: `**` would include `node_modules`.
 */
export async function createPathFilter(
  directory: string,
  glob: string | undefined,
  type?: string,
): Promise<PathFilter> {
  const prefix = appendSeparator(directory);
  const isListed = (path: string): boolean => path.startsWith(prefix) && !isSecretPath(path);
  const typeArgs = type ? [`--type=${type}`] : [];
  if (glob === undefined) return { args: typeArgs, acceptsPath: isListed };
  // A file name pattern can be passed as a `--type`, which respects ignore files. ripgrep would match either of two types.
  const name = type ? undefined : /^(?!!)(?:[^{}]*\/)?((?:[\w.*-]|\{[\w.-]+(?:,[\w.-]+)+\})+)$/.exec(glob)?.[1];
  const isPlainName = name !== undefined && !name.includes('**');
  const args = isPlainName ? [`--type-add=glob:${name}`, '--type=glob'] : typeArgs;
  if (isPlainName && glob === `**/${name}`) return { args, acceptsPath: isListed };
  const matches = await compileGlob(normalizeName(glob));
  return {
    args,
    acceptsPath: (path) =>
      matches.test(normalizeName(path.slice(prefix.length)).replaceAll(sep, '/')) && isListed(path),
  };
}

async function compileGlob(glob: string): Promise<RegExp> {
  const wildcards = Math.max(...glob.split(',').map((choice) => choice.match(/\*+/g)?.length ?? 0));
  if (glob.length > MAX_GLOB_CHARS || wildcards > MAX_WILDCARDS) {
    throw new NoEffectError(
      `A glob may have at most ${MAX_GLOB_CHARS} characters and ${MAX_WILDCARDS} wildcards; received ${glob.length} and ${wildcards}.`,
    );
  }
  const { default: picomatch } = await import('picomatch');
  try {
    // Escape parentheses, which picomatch reads as a group, because route directories such as `(auth)` contain them.
    const literal = glob.replace(/(?<!\\)[()|]/g, '\\$&');
    // A dynamic route such as `[id]` or `[[...slug]]` matches literally. `[id]` is also still a character class.
    const pattern = literal.replace(/(?<!\\)(?:\[\[(?:\.{3})?[\w=-]+\]\]|\[(?:\.{3})?[\w=-]+\])/g, (route) => {
      const escaped = route.replace(/[[\].]/g, '\\$&');
      return isCharacterClass(route) ? `@(${escaped}|${route})` : escaped;
    });
    return picomatch.makeRe(pattern, { dot: true, posix: true, strictBrackets: true, debug: true });
  } catch (cause) {
    throw new NoEffectError(`"${glob}" is not a valid glob. Check its brackets and braces.`, { cause });
  }
}

/** False for a catch-all route, and for a name such as `[user-id]` in which `-` would form a descending range. */
function isCharacterClass(brackets: string): boolean {
  return (
    !/^\[[[.]/.test(brackets) &&
    [...brackets.matchAll(/(\w)-(\w)/g)].every(([, first = '', last = '']) => first <= last)
  );
}
