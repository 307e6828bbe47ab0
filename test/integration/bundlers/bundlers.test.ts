import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { findBun, hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTempDirectory, startStrictServer } from '@longhaul/test-support/sessions';
import { build } from 'esbuild';
import { describe, expect, it, onTestFinished } from 'vitest';

const runCommand = promisify(execFile);
const ROOT = join(import.meta.dirname, '../../..');
const PROGRAM = join(import.meta.dirname, 'bundled-program.ts');
const postgresUrl = hasPrerequisite('postgres') ? await createTestDatabase() : undefined;
const ALL_DONE = { jsonl: 'Done', mcp: 'Done', proxy: 'Done', http: 'Done', postgres: postgresUrl && 'Done' };

/** Runs the program with a loopback model server that it reaches through a loopback proxy. */
async function runProgram(executable, args) {
  const model = await startStrictServer(() => ({ text: 'Done' }));
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    incoming.pipe(
      request(`${model.url}/v1/chat/completions`, { method, headers }, (response) =>
        response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
      ),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const mcpServer = { command: process.execPath, args: [join(import.meta.dirname, 'ping-server.ts')] };
  const settings = { directory: createTempDirectory(), mcpServer, modelUrl: `${model.url}/v1`, postgresUrl };
  const env = { DO_NOT_TRACK: '1', HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}`, NO_PROXY: 'localhost' };
  return JSON.parse((await runCommand(executable, [...args, JSON.stringify(settings)], { env })).stdout);
}

const installDependencies = (directory) => symlinkSync(join(ROOT, 'node_modules'), join(directory, 'node_modules'));
const namePackage = (name) => expect.stringContaining(`npm install ${name}`);

it.each([
  ['cjs', {}],
  [
    'esm',
    {
      mcp: namePackage('cross-spawn'),
      proxy: namePackage('http-proxy-agent'),
      postgres: postgresUrl && namePackage('pg'),
    },
  ],
])('runs an esbuild bundle in %s format, and names each package that it cannot include', async (format, missing) => {
  const directory = createTempDirectory();
  const outfile = join(directory, format === 'esm' ? 'app.mjs' : 'app.cjs');
  await build({
    entryPoints: [PROGRAM],
    bundle: true,
    platform: 'node',
    format,
    outfile,
    conditions: ['longhaul-source'],
    logLevel: 'silent',
  });

  expect(await runProgram(process.execPath, [outfile])).toEqual({
    ...ALL_DONE,
    ...missing,
    jsonl: namePackage('fs-native-extensions'),
  });
  installDependencies(directory);
  expect(await runProgram(process.execPath, [outfile])).toEqual(ALL_DONE);
});

describe.skipIf(!hasPrerequisite('bun'))('Bun', () => {
  it('runs the program unbundled', async () => {
    expect(await runProgram(findBun(), ['--no-install', '--conditions=longhaul-source', PROGRAM])).toEqual(ALL_DONE);
  });

  it.each(['bun', 'node'])('bundles the program for the %s runtime', async (target) => {
    const directory = createTempDirectory();
    const outfile = join(directory, 'app.mjs');
    const args = ['build', PROGRAM, `--target=${target}`, '--conditions=longhaul-source', `--outfile=${outfile}`];
    await runCommand(findBun(), args, { env: { DO_NOT_TRACK: '1' } });
    installDependencies(directory);

    expect(await runProgram(target === 'bun' ? findBun() : process.execPath, [outfile])).toEqual(ALL_DONE);
  });
});

it('loads no AI SDK package from the other entry points', async () => {
  const contents = ['', '/advanced', '/ag-ui', '/mcp', '/tools', '/testing']
    .map((entry) => `import '@longhaul/sdk${entry}';`)
    .join('');
  const { metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    platform: 'node',
    conditions: ['longhaul-source'],
    ignoreAnnotations: true,
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  const paths = Object.keys(metafile.inputs);

  expect(paths).toContainEqual(expect.stringContaining('packages/ag-ui/'));
  expect(paths.filter((path) => /ai-sdk|node_modules\/ai\//.test(path))).toEqual([]);
});
