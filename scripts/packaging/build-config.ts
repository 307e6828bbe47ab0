import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { UserConfig } from 'tsdown';
import { ROOT, readPackage } from './workspace.ts';

/** Returns the tsdown configuration of the package in `directory`. Its entries come from `exports` and `bin`. */
export function createBuildConfig(directory: string): UserConfig {
  const { exports = {}, bin } = readPackage(directory).manifest;
  const entry = Object.fromEntries(
    Object.values(exports).map((paths) => [
      relative('dist', paths.default).replace(/\.js$/, ''),
      paths['longhaul-source'],
    ]),
  );
  return {
    entry: bin ? { ...entry, bin: join(ROOT, 'packages/cli/src/bin.ts') } : entry,
    tsconfig: join(ROOT, 'tsconfig.build.json'),
    target: 'node20.20',
    // A package without `exports`, such as the CLI, needs no type declarations.
    dts: Object.keys(exports).length > 0,
    fixedExtension: false,
    // Never bundle third-party code: importing a package that the manifest does not list fails the build.
    deps: { onlyBundle: [] },
    plugins: [{ name: 'inspector-page', load: inlineInspectorPage }],
    inputOptions: { resolve: { conditionNames: ['longhaul-source', 'import', 'node', 'default'] } },
    outputOptions: {
      // Fewer files and bytes shorten startup. The JSDoc comments remain in the type declarations.
      comments: { legal: true, annotation: true, jsdoc: false },
      codeSplitting: { groups: [{ name: (id, modules) => (isInMainChunk(id, modules) ? 'longhaul' : null) }] },
    },
  };
}

type Modules = { getModuleInfo(id: string): { importers: string[] } | null };

/** Whether the main entry statically imports module `id` and the CLI entry does not. Such modules share one chunk. */
function isInMainChunk(id: string, modules: Modules): boolean {
  const importers = new Set([id]);
  for (const each of importers)
    for (const importer of modules.getModuleInfo(each)?.importers ?? []) importers.add(importer);
  return (
    importers.has(join(ROOT, 'packages/sdk/src/index.ts')) && !importers.has(join(ROOT, 'packages/cli/src/bin.ts'))
  );
}

/** Replaces page-files.ts, which bundles the inspector page at import time, with its precomputed result. */
async function inlineInspectorPage(id: string): Promise<string | undefined> {
  if (id !== join(ROOT, 'packages/cli/src/inspector/page-files.ts')) return undefined;
  const { PAGE_FILES } = await import(pathToFileURL(id).href);
  return `export const PAGE_FILES = ${JSON.stringify(PAGE_FILES)};`;
}
