// DBOS on Postgres: workflows that sleep until a common deadline, and then run `stepCount` steps.
import { DBOS } from '@dbos-inc/dbos-sdk';

export async function createTimerRunner(url, stepCount, onWork) {
  const workflow = DBOS.registerWorkflow(
    async (dueAt) => {
      await DBOS.sleep(dueAt - Date.now());
      for (let index = 0; index < stepCount; index++) await DBOS.runStep(async () => onWork(), { name: 'work' });
    },
    { name: `timer-${stepCount}` },
  );
  DBOS.setConfig({
    name: 'bench',
    applicationVersion: 'bench',
    systemDatabaseUrl: url,
    enableOTLP: false,
    tracingEnabled: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  const results = [];
  return {
    async startTimer(dueAt) {
      results.push((await DBOS.startWorkflow(workflow)(dueAt)).getResult());
    },
    waitUntilFinished: () => Promise.all(results),
    close: () => DBOS.shutdown(),
  };
}
