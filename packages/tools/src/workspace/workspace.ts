import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { NoEffectError, type RuntimeContext } from '@longhaul/core';
import { hasErrorCode, isPathInside, appendSeparator } from '@longhaul/core/internal';
import * as v from 'valibot';
import { findEquivalentName } from './equivalent-names.ts';
import { expandHomeDirectory } from './path-rules.ts';

const MAX_LINKS = 40;
const MAX_PATH_CHARS = 4_096;

export const absolutePaths = v.array(v.pipe(v.string(), v.check(isAbsolute, 'must be an absolute path.')));

/** The directories that a call may access, as real paths. Resolved on each use, because symbolic links can change. */
export interface Workspace {
  roots: string[];
  cwd: string;
  /** Directories that are inaccessible even inside `roots`. */
  excluded: string[];
}

export type WorkspaceResolver = (context: RuntimeContext) => Promise<Workspace>;

export function hasFilesystem(context: RuntimeContext): boolean {
  return (context.capabilities?.filesystem?.roots.length ?? 0) > 0;
}

/** Creates a resolver that intersects a context's roots with `confineTo` and excludes the `exclude` directories. */
export function createWorkspaceResolver(confineTo: string[] | undefined, exclude: string[] = []): WorkspaceResolver {
  return async (context) => {
    const { roots: configuredRoots = [], cwd } = context.capabilities?.filesystem ?? {};
    const relative = [...configuredRoots, ...(cwd === undefined ? [] : [cwd])].find(
      (directory) => !isAbsolute(directory),
    );
    if (relative !== undefined) {
      throw new NoEffectError(`capabilities.filesystem: "${relative}" in roots or cwd must be an absolute path.`, {
        code: 'CONFIG_INVALID',
      });
    }
    const [realRoots, bounds, excluded] = await Promise.all([
      resolveRealPaths(configuredRoots),
      confineTo && resolveRealPaths(confineTo),
      resolveRealPaths(exclude),
    ]);
    const roots = bounds ? realRoots.flatMap((root) => intersectRoot(root, bounds)) : realRoots;
    if (roots[0] === undefined) {
      throw new NoEffectError(
        `No entry of capabilities.filesystem.roots (${configuredRoots.join(', ')}) is inside the agent's own roots.`,
        { code: 'PATH_OUTSIDE_ROOTS' },
      );
    }
    return { roots, excluded, cwd: cwd === undefined ? roots[0] : await resolveRealPath(resolve(cwd)) };
  };
}

/** Returns the real path of `path`, which need not exist. Throws if it is outside the roots or excluded. */
export async function resolveWorkspacePath(workspace: Workspace, path: string): Promise<string> {
  const { roots, cwd } = workspace;
  if (path.includes('\0') || path.length > MAX_PATH_CHARS) {
    const problem = path.includes('\0')
      ? 'contains a NUL character'
      : `has ${path.length} characters, which exceeds ${MAX_PATH_CHARS} characters`;
    throw new NoEffectError(`The path ${JSON.stringify(path.slice(0, 100))} ${problem}.`);
  }
  if (/^(?:~[\w-]+|\$HOME|\$\{HOME\})\//.test(path)) {
    throw new NoEffectError(
      `"${path}" needs a shell to expand it. Give an absolute path, or start a literal name with "./".`,
    );
  }
  const target = await resolveRealPath(resolve(cwd, expandHomeDirectory(path)), {
    linkCount: 0,
    acceptsEquivalentName: true,
  });
  if (isExcluded(workspace, target)) {
    throw new NoEffectError(
      `"${path}" is in a directory that is excluded from the workspace by the "exclude" option.`,
      {
        code: 'PATH_OUTSIDE_ROOTS',
      },
    );
  }
  if (roots.some((root) => isPathInside(target, root))) return target;
  throw new NoEffectError(`"${path}" is outside the workspace. Use a path in ${roots.join(', ')}.`, {
    code: 'PATH_OUTSIDE_ROOTS',
  });
}

export function isExcluded({ excluded }: Workspace, path: string): boolean {
  return excluded.some((directory) => isPathInside(path, directory));
}

/** Returns `path` relative to the working directory if it is inside it, and otherwise unchanged. */
export function getDisplayPath({ cwd }: Workspace, path: string): string {
  const prefix = appendSeparator(cwd);
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}

export function resolveRealPaths(paths: string[]): Promise<string[]> {
  return Promise.all(paths.map((path) => resolveRealPath(resolve(path))));
}

function intersectRoot(root: string, bounds: string[]): string[] {
  return bounds.some((bound) => isPathInside(root, bound))
    ? [root]
    : bounds.filter((bound) => isPathInside(bound, root));
}

async function resolveRealPath(path: string, state = { linkCount: 0, acceptsEquivalentName: false }): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!hasErrorCode(error, 'ENOENT', 'ENOTDIR') || dirname(path) === path) throw error;
  }
  const parent = await resolveRealPath(dirname(path), state);
  const missing = join(parent, basename(path));
  // A write to a dangling symbolic link creates its target, so the target is the path to check.
  const link = await readlink(missing).catch(() => undefined);
  if (link === undefined) {
    const equivalentName = state.acceptsEquivalentName ? await findEquivalentName(parent, basename(path)) : undefined;
    // `missing` itself exists if only the name of a parent directory differed.
    if (equivalentName === undefined || equivalentName === basename(path)) return missing;
    return resolveRealPath(join(parent, equivalentName), state);
  }
  if (++state.linkCount > MAX_LINKS)
    throw new NoEffectError(`${path} resolves through more than ${MAX_LINKS} symbolic links.`);
  return resolveRealPath(resolve(parent, link), state);
}
