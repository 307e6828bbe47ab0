import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export interface Manifest {
  name: string;
  version: string;
  exports?: Record<string, { 'longhaul-source': string; default: string }>;
  bin?: Record<string, string>;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export interface WorkspacePackage {
  directory: string;
  manifest: Manifest;
}

export const ROOT: string = resolve(import.meta.dirname, '../..');

export function readPackage(directory: string): WorkspacePackage {
  return { directory, manifest: JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')) };
}

/** Lists the `@longhaul/*` packages, which the root package bundles. */
export function listScopedPackages(): WorkspacePackage[] {
  return readdirSync(join(ROOT, 'packages'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => readPackage(join(entry.parentPath, entry.name)));
}

/** Lists the root bundle, then the scoped packages. */
export function listPublishedPackages(): WorkspacePackage[] {
  return [readPackage(ROOT), ...listScopedPackages()];
}
