// The child process of these tests. It runs the job named by its first argument, prints the result, and may kill itself.
import { writeSync } from 'node:fs';
import { registerHooks } from 'node:module';

const [job, storagePath, when] = process.argv.slice(2);
const printJson = (value) => writeSync(1, `${JSON.stringify(value)}\n`);
const killProcess = () => process.kill(process.pid, 'SIGKILL');

if (job === 'without-api') {
  registerHooks({
    resolve(specifier, context, next) {
      if (!specifier.startsWith('@opentelemetry/')) return next(specifier, context);
      printJson('looked for the API');
      throw new Error(`Cannot find package '${specifier}'`);
    },
  });
}
const { createAgent, defineTool, resumeAgentRunStream, snapshotRunBundle } = await import('@longhaul/sdk');
const { scriptedModel } = await import('@longhaul/sdk/testing');

if (job === 'without-api') {
  for (const observability of [undefined, { sink: () => {} }, { openTelemetry: true }]) {
    const logger = { ...console, warn: (message) => printJson(message) };
    printJson(
      (await createAgent({ provider: scriptedModel(['Hi']), model: 'test', logger, observability }).run('Go')).status,
    );
  }
}

if (job === 'bundle') {
  const parameters = { properties: { b: { type: 'string' }, a: { type: 'number' } }, type: 'object' };
  const tools = ['second', 'first'].map((name) =>
    defineTool({ name, description: name, parameters, kind: 'readonly', execute: () => '' }),
  );
  const agent = createAgent({
    tools,
    limits: { maxToolCalls: 9, maxTurns: 5 },
    model: 'test',
    provider: scriptedModel([]),
  });
  printJson(snapshotRunBundle({ agent, config: { z: 1, region: 'eu' } }));
}

if (job === 'blocked') {
  const guardrail = {
    name: 'classified',
    stage: 'output',
    async evaluate({ text }) {
      // Leaves time for any output that bypassed the guardrail to be printed and stored.
      await new Promise((resolve) => setTimeout(resolve, 20));
      if (when === 'judging') killProcess();
      return { action: text.includes('FORBIDDEN') ? 'block' : 'allow' };
    },
  };
  const provider = scriptedModel(() => ({
    text: 'The FORBIDDEN words',
    until: when === 'streaming' ? new Promise((resolve) => setTimeout(resolve, 20)).then(killProcess) : undefined,
  }));
  const agent = createAgent({ provider, model: 'test', storagePath, guardrails: [guardrail] });
  const events =
    when === 'resuming'
      ? resumeAgentRunStream(agent, { sessionId: 's' }, { action: 'continue' })
      : agent.stream('Go', { sessionId: 's' });
  for await (const event of events) printJson(event);
}

if (job === 'pay') {
  const pay = defineTool({
    name: 'pay',
    description: 'The pay tool',
    parameters: { type: 'object' },
    kind: 'execute',
    execute: killProcess,
  });
  const provider = scriptedModel([{ toolCalls: [{ name: 'pay' }], usage: { inputTokens: 10, outputTokens: 2 } }]);
  await createAgent({ provider, model: 'test', storagePath, tools: [pay], permissionMode: 'yolo' }).run('Go', {
    sessionId: 's',
  });
}
