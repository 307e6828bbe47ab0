// A small stdio server. With `ignore-signals <file>` it ignores EOF and SIGTERM, and logs each to the file.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [mode, logPath] = process.argv.slice(2);
const lines = createInterface({ input: process.stdin });
const pids = [process.pid];
if (mode === 'ignore-signals') {
  pids.push(spawn('sh', ['-c', 'trap "" TERM; exec sleep 60'], { stdio: 'ignore' }).pid);
  lines.on('close', () => appendFileSync(logPath, 'EOF\n'));
  process.on('SIGTERM', () => appendFileSync(logPath, 'TERM\n'));
  setTimeout(() => {}, 60_000);
}

const tools = {
  pids: () => JSON.stringify(pids),
  env: () => JSON.stringify(process.env),
  repeat: ({ text, times }) => text.repeat(times),
  crash() {
    console.error('fatal: disk full');
    process.exit(3);
  },
};
const methods = {
  initialize: () => ({
    protocolVersion: '2024-11-05',
    capabilities: { tools: {} },
    serverInfo: { name: 's', version: '1' },
  }),
  'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: tools[params.name](params.arguments) }] }),
};

console.log('Starting up, on the wrong stream');
lines.on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  process.stdout.write(`\uFEFF${JSON.stringify({ jsonrpc: '2.0', id, result: methods[method](params) })}\r\n`);
});
