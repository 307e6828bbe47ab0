// Calls each local tool that loads a dependency lazily, and prints the results. Argument: the workspace root.
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

const calls = [
  { name: 'Skill', input: { skill: 'tidy' } },
  { name: 'Read', input: { file_path: 'n.ipynb' } },
  { name: 'NotebookEdit', input: { notebook_path: 'n.ipynb', edit_mode: 'insert', new_source: 'x' } },
  { name: 'Bash', input: { command: 'echo bundled' } },
  { name: 'Glob', input: { pattern: '?.ipynb' } },
];
const errors = [];
const agent = createAgent({
  provider: scriptedModel([...calls.map((call) => ({ toolCalls: [call] })), 'Done']),
  model: 'scripted',
  permissionMode: 'yolo',
  logger: { debug() {}, info() {}, warn() {}, error: (message) => errors.push(message) },
  defaultContext: { capabilities: { filesystem: { roots: [process.argv[2]] } } },
});
void agent.run('Go').then(({ toolCalls }) => {
  console.log(JSON.stringify({ outcomes: toolCalls.map(({ error }) => error?.code ?? 'ok'), errors }));
});
