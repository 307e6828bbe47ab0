// An agent with a five-step durable tool that appends each effect to a file. Run as a program, it kills itself after
// commit number `killAfterCommit`, or exits once the request has succeeded.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent, defineTool, JsonlDurableEventStore, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

export const STEP_NAMES = ['reserve', 'charge', 'invoice', 'ship', 'notify'];
export const target = { sessionId: 'order-7' };

export function readEffects(directory: string): string[] {
  const path = join(directory, 'effects');
  return existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : [];
}

export function createStepAgent({ directory, killAfterCommit = 0, killAfterEffect = '' }, agentOptions = {}) {
  const killProcess = () => process.kill(process.pid, 'SIGKILL');
  const store = new JsonlDurableEventStore(directory);
  const append = store.append.bind(store);
  let commitCount = 0;
  store.append = async (...parameters) => {
    await append(...parameters);
    if (++commitCount === killAfterCommit) killProcess();
  };
  const fulfil = defineTool({
    name: 'fulfil',
    description: 'Fulfils an order',
    kind: 'execute',
    durable: true,
    async execute(_input, context) {
      const receipts = [];
      for (const name of STEP_NAMES) {
        if (name === 'ship') await context.waitForSignal('packed');
        const performEffect = ({ idempotencyKey }) => {
          appendFileSync(join(directory, 'effects'), `${name} ${idempotencyKey}\n`);
          if (name === killAfterEffect) killProcess();
          return name;
        };
        // The write is synchronous and its process is dead, so a missing line proves that the step never started.
        const reconcile = ({ idempotencyKey }) =>
          readEffects(directory).includes(`${name} ${idempotencyKey}`)
            ? { status: 'completed', result: name }
            : { status: 'not_started' };
        receipts.push(await context.runStep(name, performEffect, { reconcile }));
      }
      return receipts.join();
    },
  });
  const provider = scriptedModel(({ messages }) =>
    messages.length > 1 ? messages.at(-1).content : { toolCalls: [{ name: 'fulfil' }] },
  );
  return createAgent({
    provider,
    model: 'scripted',
    tools: [fulfil],
    durableEventStore: store,
    permissionMode: 'yolo',
    ...agentOptions,
  });
}

/** Continues the request from any state, and sends its signal at most once. */
export async function finishOrder(agent) {
  const run = await resumeAgentRun(agent, target, { action: 'continue' });
  if (run.status !== 'waiting') return run;
  const session = await agent.resumeSession(target.sessionId);
  await session.sendSignal('packed', null, { commandId: 'packed' });
  await session.close();
  return resumeAgentRun(agent, target, { action: 'continue' });
}

if (process.argv[1] === import.meta.filename) {
  const agent = createStepAgent(JSON.parse(process.argv[2]));
  await agent.run('Fulfil order 7', target);
  await finishOrder(agent);
}
