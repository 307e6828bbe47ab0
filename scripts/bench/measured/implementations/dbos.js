// DBOS on Postgres: the official SDK and the minimal loop as a workflow, with one step per model call and per tool call.
// Deltas are not stored.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { createMinimalLoop } from '../shared/minimal-loop.js';
import { loadOfficialSdk, createIteratorTransport } from '../shared/official-sdk.js';

export async function createRuntime({ protocol, origin, tools, store }) {
  const listeners = new Map();
  const loop = createMinimalLoop({
    protocol,
    tools,
    connect: createIteratorTransport(await loadOfficialSdk(protocol, origin)),
    step: (name, work) => DBOS.runStep(work, { name }),
  });
  const workflow = DBOS.registerWorkflow(
    (id, prompt) => loop({ prompt, onDelta: (text) => listeners.get(id)?.(text) }),
    { name: 'agent' },
  );
  DBOS.setConfig({
    name: 'bench',
    applicationVersion: 'bench',
    systemDatabaseUrl: store.url,
    enableOTLP: false,
    tracingEnabled: false,
    logLevel: 'error',
  });
  await DBOS.launch(); // Also recovers pending workflows.
  return {
    async run({ id, prompt, onDelta }) {
      listeners.set(id, onDelta);
      await (await DBOS.startWorkflow(workflow, { workflowID: id })(id, prompt)).getResult();
    },
    async resume({ id, onDelta }) {
      listeners.set(id, onDelta);
      await DBOS.retrieveWorkflow(id).getResult();
    },
    close: () => DBOS.shutdown(),
  };
}
