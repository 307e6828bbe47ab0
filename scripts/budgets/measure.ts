import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startModelServer } from '../bench/processes.ts';
import type { StoreKind } from '../bench/implementations.ts';
import { listFiles, getDirectoryBytes, withTempDirectory } from '../bench/stores.ts';
import type { Figures } from '../bench/statistics.ts';
import { measureStoreCosts } from '../bench/trials.ts';
import { type PackedPackage, packPackages } from '../packaging/pack.ts';
import { ROOT } from '../packaging/workspace.ts';
import type { Budgets } from './violations.ts';

/** Measures the packages as they were last built. No figure is a timing, so the result is reproducible. */
export async function measureFigures(): Promise<Budgets> {
  const sizes = await withTempDirectory(async (directory) =>
    packPackages(directory).map((packed) => [packed.manifest.name, measurePackageSize(packed)]),
  );
  return {
    ...Object.fromEntries(sizes),
    'a tool turn on JSONL': await measureTurnCosts('dir'),
    'a tool turn on PostgreSQL': await measureTurnCosts('postgres'),
    "import 'longhaul'": measureImportCosts(),
  };
}

function measurePackageSize({ manifest, tarball }: PackedPackage): Figures {
  const unpacked = `${tarball}.unpacked`;
  mkdirSync(unpacked);
  execFileSync('tar', ['-xzf', tarball, '-C', unpacked]);
  return {
    'packed bytes': statSync(tarball).size,
    'unpacked bytes': getDirectoryBytes(unpacked),
    files: listFiles(unpacked).length,
    'runtime dependencies': Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).length,
  };
}

async function measureTurnCosts(store: StoreKind): Promise<Figures> {
  const server = await startModelServer();
  const implementation = {
    name: 'longhaul',
    file: 'longhaul',
    role: 'longhaul',
    protocol: 'anthropic',
    store,
  } as const;
  const trial = { implementation, server, directory: join(ROOT, 'scripts/bench/measured'), nodeFlags: [] };
  return measureStoreCosts(trial).finally(() => server.stop());
}

/** Counts the modules and bytes that `import 'longhaul'` loads, which detects a dependency that is no longer lazy. */
function measureImportCosts(): Figures {
  const program = `
    import { registerHooks } from 'node:module';
    const loaded = { modules: 0, bytes: 0 };
    registerHooks({
      load(url, context, next) {
        const module = next(url, context);
        if (url.startsWith('file:')) {
          loaded.modules += 1;
          loaded.bytes += Buffer.byteLength(module.source ?? '');
        }
        return module;
      },
    });
    await import('longhaul');
    console.log(JSON.stringify(loaded));`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', '--eval', program], { cwd: ROOT, encoding: 'utf8' }),
  );
}
