// DBOS on Postgres: one workflow of sequential no-op steps.
import { DBOS } from '@dbos-inc/dbos-sdk';

export async function createStepRunner(url) {
  const workflow = DBOS.registerWorkflow(
    async (stepCount) => {
      for (let index = 0; index < stepCount; index++) await DBOS.runStep(async () => index, { name: 'work' });
    },
    { name: 'steps' },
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
  return { runSteps: (stepCount) => workflow(stepCount), close: () => DBOS.shutdown() };
}
