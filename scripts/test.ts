// npm test [-- FILTER...]: runs the tests, lists missing prerequisites, and prints the result counts.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseCLI, startVitest, type TestState } from 'vitest/node';
import { startPostgres } from '@longhaul/test-support/postgres';
import { findPostgresPrograms } from '@longhaul/test-support/programs';

const tempDirectory = mkdtempSync(join(tmpdir(), 'longhaul-test-'));
const noticesPath = join(tempDirectory, 'skip-notices');
writeFileSync(noticesPath, '');
process.env.LONGHAUL_TEST_SKIP_NOTICES = noticesPath;
// Many tests spawn a process that runs the source, and type stripping dominates its startup time.
process.env.NODE_COMPILE_CACHE = join(tempDirectory, 'compile-cache');
if (findPostgresPrograms()) process.env.LONGHAUL_TEST_POSTGRES_URL ||= (await startPostgres()).url;

const { filter, options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
const vitest = await startVitest(filter, { ...options, watch: false });
const modules = vitest.state.getTestModules();
const countTests = (state: TestState, selectedModules = modules): number =>
  selectedModules.flatMap((module) => [...module.children.allTests(state)]).length;

// A file that cannot load, a failed suite hook and an unhandled error all fail outside any test.
const suites = modules.flatMap((module) => [module, ...module.children.allSuites()]);
const suiteFailureCount = suites.filter((suite) => suite.errors().length > 0).length;
const failed = countTests('failed') + suiteFailureCount + vitest.state.getUnhandledErrors().length;
const skipped = countTests('skipped') + countTests('pending');

for (const notice of new Set(readFileSync(noticesPath, 'utf8').split('\n'))) if (notice) console.log(notice);
rmSync(tempDirectory, { recursive: true, force: true });
// The llama.cpp tests may be skipped even in CI, because `.ci/run` installs that server only with micromamba.
const requiredModules = modules.filter(({ moduleId }) => !moduleId.endsWith('/llama-server.test.ts'));
const requiredSkipCount = countTests('skipped', requiredModules) + countTests('pending', requiredModules);
if (process.env.CI && requiredSkipCount > 0) {
  console.log(`${requiredSkipCount} tests were skipped, which is a failure when CI is set.`);
  process.exitCode = 1;
}
console.log(`${countTests('passed')} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`);
process.exit();
