import { isAbsolute, resolve } from 'node:path';
import { SdkError } from '../base/errors.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import { isPathInside } from '../base/paths.ts';

/** Throws if a filesystem root of `context` is relative, or is outside `confinedRoots`. */
export function assertContextAllowed(
  { confinedRoots }: { confinedRoots: readonly string[] | undefined },
  context: RuntimeContext | undefined,
): void {
  for (const root of context?.capabilities?.filesystem?.roots ?? []) {
    if (!isAbsolute(root)) {
      throw new SdkError(
        'CONFIG_INVALID',
        `Each of "capabilities.filesystem.roots" must be absolute; received "${root}". Pass it through path.resolve().`,
      );
    }
    if (!confinedRoots || confinedRoots.some((allowed) => isPathInside(resolve(root), resolve(allowed)))) continue;
    throw new SdkError(
      'PATH_OUTSIDE_ROOTS',
      `"capabilities.filesystem.roots": "${root}" is outside the roots that the agent's definition grants.`,
    );
  }
}
