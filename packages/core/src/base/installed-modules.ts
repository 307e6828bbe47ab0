import { getErrorMessage, SdkError } from './errors.ts';

/** The packages through which an application can reach Longhaul's dependencies if they are not hoisted, as under pnpm. */
const ENTRY_PACKAGES = ['longhaul', '@longhaul/sdk'];

/**
 * Resolves the last of `specifiers` to a file at run time, each from the previous file. For a binary or an addon, which
 * a bundler cannot include. `owner` is the calling package.
 * `importerUrl` is the caller's `import.meta.url`, which a CommonJS bundle leaves undefined.
 */
export function resolveInstalledFile(
  owner: string,
  specifiers: string[],
  importerUrl: string | undefined,
): string | undefined {
  // `createRequire` is not imported, because bundlers trace that import and try to bundle the required file.
  const { createRequire } = process.getBuiltinModule('node:module');
  const chains = [
    specifiers,
    ...[owner, ...ENTRY_PACKAGES].map((name) => [name, ...specifiers]),
    ['@longhaul/sdk', owner, ...specifiers],
  ];
  // Resolution never starts at `process.cwd()`, which may be a workspace to which the model can write.
  for (const start of [importerUrl, process.argv[1]]) {
    for (const chain of start ? chains : []) {
      try {
        return chain.reduce((parent, specifier) => createRequire(parent).resolve(specifier), String(start));
      } catch {
        // The package cannot be resolved from `start`.
      }
    }
  }
  return undefined;
}

/** Loads the installed copy of package `specifier`, or throws an error that names it. `cause` is why no other copy is usable. */
export function requireInstalled(
  owner: string,
  specifier: string,
  importerUrl: string | undefined,
  cause?: unknown,
): unknown {
  const path = resolveInstalledFile(owner, [specifier], importerUrl);
  if (path) return process.getBuiltinModule('node:module').createRequire(path)(path);
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const reason = cause === undefined ? 'A bundle cannot include it' : `Importing it failed (${getErrorMessage(cause)})`;
  throw new SdkError(
    'CONFIG_INVALID',
    `The package "${name}" cannot be loaded. ${reason}, and it is not installed beside the program. Deploy node_modules with the bundle, or run "npm install ${name}" there.`,
    { cause },
  );
}

let importFailure: unknown;

/**
 * Calls `importPackage`, and falls back to the installed copy of `specifier`. For a package with CommonJS code, whose
 * `require` of a Node module throws in an ES module bundle from esbuild.
 */
export async function importCommonJs<Module extends object>(
  owner: string,
  specifier: string,
  importPackage: () => Promise<Module>,
  importerUrl: string | undefined,
): Promise<Module> {
  try {
    const imported = await importPackage();
    // After one failure, esbuild returns partly initialized exports for every module that was loading.
    if (importFailure === undefined) return imported;
  } catch (error) {
    importFailure = error;
  }
  const installed = Object(requireInstalled(owner, specifier, importerUrl, importFailure));
  return { default: installed, ...installed };
}
