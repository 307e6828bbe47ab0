// A coding agent fixes a failing test in a temporary directory. The model is scripted; the files and the shell are real.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAgent, getText } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const root = await mkdtemp(join(tmpdir(), 'coding-agent-'));
await writeFile(join(root, 'total.mjs'), 'export const total = (price, count) => price + count;\n');
await writeFile(
  join(root, 'total.test.mjs'),
  `import { total } from './total.mjs';
console.log('3 items at 4 cost', total(4, 3));
process.exitCode = total(4, 3) === 12 ? 0 : 1;
`,
);

const runTest = { name: 'Bash', input: { command: 'node total.test.mjs' } };
const agent = createAgent({
  provider: scriptedModel([
    { toolCalls: [runTest, { name: 'Read', input: { file_path: 'total.mjs' } }] },
    { toolCalls: [{ name: 'Edit', input: { file_path: 'total.mjs', old_string: '+', new_string: '*' } }, runTest] },
    'total() added where it should have multiplied.',
  ]),
  model: 'scripted',
  // The filesystem capability enables the local tools, and restricts file access to `roots`.
  defaultContext: { capabilities: { filesystem: { roots: [root] } } },
  // Edits and the test command run without approval. Any other command would suspend the run for an approval.
  permissionMode: 'autoEdit',
  permissionRules: { allow: [{ toolName: 'Bash', ruleContent: 'node total.test.mjs' }] },
});

try {
  const run = await agent.run('Make @total.test.mjs pass');
  for (const { name, output = '' } of run.toolCalls) console.log(`${name}\n${getText(output)}\n`);
  console.log(run.text);
  if (run.status !== 'succeeded' || run.toolCalls.at(-1)?.isError)
    throw new Error(`total.test.mjs still fails (run status "${run.status}").`);
} finally {
  await agent.close();
  await rm(root, { recursive: true });
}
