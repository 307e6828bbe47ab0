import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { listPublishedPackages, type WorkspacePackage } from './workspace.ts';

export interface PackedPackage extends WorkspacePackage {
  tarball: string;
}

/** Packs every package into `destination`, as it was last built. Unlike npm, pnpm rewrites `workspace:` ranges. */
export function packPackages(destination: string): PackedPackage[] {
  return listPublishedPackages().map(({ directory, manifest }) => {
    const tarball = join(destination, `${manifest.name.replace('@', '').replace('/', '-')}.tgz`);
    execFileSync('pnpm', ['pack', '--config.ignore-scripts=true', '--out', tarball], { cwd: directory });
    return { directory, manifest, tarball };
  });
}
