import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT, readPackage, listScopedPackages } from './workspace.ts';

const root = readPackage(ROOT).manifest;
const scoped = listScopedPackages().map(({ manifest }) => manifest);

describe.each(['dependencies', 'optionalDependencies', 'peerDependencies'] as const)("the bundle's %s", (field) => {
  it('are exactly those of the packages that it bundles, at the same ranges', () => {
    const listRanges = (ranges = {}) => Object.entries(ranges).map(([name, range]) => `${name}@${String(range)}`);
    const bundled = scoped
      .flatMap((manifest) => listRanges(manifest[field]))
      .filter((it) => !it.startsWith('@longhaul/'));

    expect(listRanges(root[field]).sort()).toEqual([...new Set(bundled)].sort());
  });
});

it('keeps pnpm-only specifiers out of the root manifest, so that npm can install it from git', () => {
  expect(JSON.stringify(root)).not.toMatch(/"(workspace|catalog):/);
});

it('gives every package the version of the bundle', () => {
  expect(new Set(scoped.map(({ version }) => version))).toEqual(new Set([root.version]));
});

it('names only scoped packages in changesets, since Changesets rejects the root package', () => {
  const packageNames = globSync(join(ROOT, '.changeset/*.md')).flatMap((path) =>
    Object.keys(parse(readFileSync(path, 'utf8').split(/^---$/m)[1]) ?? {}),
  );

  expect(packageNames.filter((name) => !scoped.some((manifest) => manifest.name === name))).toEqual([]);
});
