// An agent that appends each effect to a file. Run as a program, it kills itself at `killAt`,
// or prints how its run ended.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent, defineTool, JsonlDurableEventStore } from '@longhaul/sdk';

const killProcess = () => process.kill(process.pid, 'SIGKILL');

export function createCrashingAgent({ dir, provider, killAt = '', runOptions: _runOptions, ...options }) {
  const store = new JsonlDurableEventStore(dir);
  const append = store.append.bind(store);
  let commits = 0;
  store.append = async (...parameters) => {
    await append(...parameters);
    if (killAt === `commit ${++commits}`) killProcess();
  };
  const createTool = (name, kind, sideEffect) =>
    defineTool({
      name,
      description: name,
      kind,
      sideEffect,
      execute(_input, { idempotencyKey }) {
        appendFileSync(join(dir, 'effects'), `${name} ${idempotencyKey}\n`);
        if (killAt === name) killProcess();
        return `${name} done`;
      },
    });
  const tools = [
    createTool('look', 'readonly', 'pure'),
    createTool('put', 'write', 'idempotent'),
    createTool('pay', 'execute', 'non_idempotent'),
  ];
  const agents = { helper: { description: 'Helps', systemPrompt: 'child' } };
  return createAgent({
    provider,
    model: 'm',
    tools,
    agents,
    durableEventStore: store,
    permissionMode: 'yolo',
    ...options,
  });
}

if (process.argv[1] === import.meta.filename) {
  const options = JSON.parse(process.argv[2]);
  const run = createCrashingAgent(options).run('Go', { sessionId: 's', ...options.runOptions });
  console.log(
    await run.then(
      ({ status }) => status,
      ({ code }) => code,
    ),
  );
}
