import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { createTempDirectory } from './support/fixtures.ts';
import { getProgramPath } from './support/source-driver.ts';

/** Optional extensions that Longhaul does not implement. */
const UNSUPPORTED_SCENARIO = /dpop|wif-jwt-bearer|sep-2640/;

// `client-sse-retry-timing` measures a delay, which CPU load increases. A skipped check concerns an unused feature.
const isFailure = ({ id, status, details }) =>
  !['SUCCESS', 'INFO', 'SKIPPED'].includes(status) &&
  !(id === 'client-sse-retry-timing' && details.actualDelayMs > details.expectedRetryMs);

it.each([
  { revision: '2025-03-26', selection: ['--suite', 'all', '--spec-version'], scenarioCount: 2, expectedRefusals: [] },
  {
    revision: '2025-11-25',
    selection: ['--requirements'],
    scenarioCount: 22,
    expectedRefusals: ['auth/scope-retry-limit'],
  },
  {
    revision: '2026-07-28',
    selection: ['--requirements'],
    scenarioCount: 36,
    expectedRefusals: [
      'auth/iss-normalized',
      'auth/iss-supported-missing',
      'auth/iss-unexpected',
      'auth/iss-wrong-issuer',
      'auth/metadata-issuer-mismatch',
      'auth/resource-mismatch',
      'auth/scope-retry-limit',
    ],
  },
])('passes the client conformance scenarios of $revision', { timeout: 240_000 }, async (expected) => {
  const directory = createTempDirectory();
  const command = 'node --conditions=longhaul-source support/conformance-client.ts';
  const args = [
    'client',
    '--command',
    command,
    ...expected.selection,
    expected.revision,
    '--timeout',
    '200000',
    '-o',
    directory,
  ];
  const env = { ...process.env, NODE_COMPILE_CACHE: createTempDirectory() };
  await once(
    spawn(process.execPath, [getProgramPath('conformance'), ...args], {
      cwd: import.meta.dirname,
      env,
      stdio: 'ignore',
    }),
    'exit',
  );

  const scenarios = globSync('**/checks.json', { cwd: directory })
    .map((path) => ({
      name: dirname(path).replace(/-\d{4}-\d\d-\d\dT.*/, ''),
      checks: JSON.parse(readFileSync(join(directory, path), 'utf8')),
      stderr: readFileSync(join(directory, dirname(path), 'stderr.txt'), 'utf8'),
    }))
    .filter(({ name }) => !UNSUPPORTED_SCENARIO.test(name));
  const findScenarioNames = (predicate) =>
    scenarios
      .filter(predicate)
      .map(({ name }) => name)
      .sort();

  expect(scenarios).toHaveLength(expected.scenarioCount);
  expect(
    scenarios.flatMap(({ name, checks }) =>
      checks.filter(isFailure).map(({ id, errorMessage }) => ({ name, id, errorMessage })),
    ),
  ).toEqual([]);
  expect(findScenarioNames(({ checks }) => !checks.some(({ status }) => status === 'SUCCESS'))).toEqual([]);
  // The suite does not detect a client that exits early. In these scenarios, the client must refuse to continue.
  expect(findScenarioNames(({ stderr }) => stderr.includes('Error'))).toEqual(expected.expectedRefusals);
});
