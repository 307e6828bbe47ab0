// A scripted agent that fixes a failing test, in a process of its own that may kill itself.
// Arguments: the repository, the store, and `before-rename`, `after-rename`, `between-turns` or `continue`.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { createAgent, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const [root, storagePath, crashPoint] = process.argv.slice(2);
const killAt = (now) => now === crashPoint && process.kill(process.pid, 'SIGKILL');

const { renameSync } = fs;
fs.renameSync = (from, to) => {
  const isEdit = to.endsWith('total.mjs');
  if (isEdit) killAt('before-rename');
  renameSync(from, to);
  if (isEdit) killAt('after-rename');
};
syncBuiltinESMExports();

const steps = [
  { name: 'Bash', input: { command: 'echo run >> ../runs; node total.test.mjs' } },
  { name: 'Grep', input: { pattern: 'const total' } },
  { name: 'Read', input: { file_path: 'total.mjs' } },
  // new_string contains old_string, so a repeated edit would change the file again.
  { name: 'Edit', input: { file_path: 'total.mjs', old_string: '=> price', new_string: '=> price * count' } },
  { name: 'Bash', input: { command: 'echo run >> ../runs; node total.test.mjs && git commit -qam "Count items"' } },
];
const provider = scriptedModel(({ messages }) => {
  const done = messages.filter(({ role }) => role === 'tool').length;
  if (done === 3) killAt('between-turns');
  return steps[done] ? { toolCalls: [steps[done]] } : 'The test passes.';
});
const agent = createAgent({
  provider,
  model: 'scripted',
  storagePath,
  permissionMode: 'yolo',
  defaultContext: { capabilities: { filesystem: { roots: [root] } } },
});
const run = await (crashPoint === 'continue'
  ? resumeAgentRun(agent, { sessionId: 'fix' }, { action: 'continue' })
  : agent.run('Fix the failing test', { sessionId: 'fix' }));
console.log(JSON.stringify(run));
