// Uses each feature whose dependency is an addon or CommonJS, and prints the outcomes as JSON. It has no top-level
// await, so that it can be bundled as CommonJS.
import { createAgent, PostgresDurableEventStore } from '@longhaul/sdk';
import { createAgUiHandler, toNodeListener } from '@longhaul/sdk/ag-ui';
import { scriptedModel } from '@longhaul/sdk/testing';
import { once } from 'node:events';
import { createServer } from 'node:http';

const { directory, mcpServer, modelUrl, postgresUrl } = JSON.parse(process.argv[2]);

async function runAgent(options, script = ['Done']) {
  const problems = [];
  const recordProblem = (text, fields) => problems.push(text, fields?.error);
  const logger = { debug() {}, info() {}, warn: recordProblem, error: recordProblem };
  const agent = createAgent({
    provider: scriptedModel(script),
    model: 'test',
    permissionMode: 'yolo',
    logger,
    ...options,
  });
  try {
    const { text, error, toolCalls } = await agent.run('Go');
    return error?.message ?? (toolCalls.some((call) => call.isError) ? problems.join(' ') : text);
  } finally {
    await agent.close();
  }
}

const FEATURES = {
  jsonl: () => runAgent({ storagePath: directory }),
  mcp: () => runAgent({ mcpServers: { local: mcpServer } }, [{ toolCalls: [{ name: 'mcp__local__ping' }] }, 'Done']),
  proxy: () => runAgent({ provider: { type: 'openai-compatible', baseUrl: modelUrl } }),
  async postgres() {
    if (!postgresUrl) return undefined;
    const durableEventStore = new PostgresDurableEventStore({ connectionString: postgresUrl });
    return runAgent({ durableEventStore }).finally(() => durableEventStore.close());
  },
  async http() {
    const agent = createAgent({ provider: scriptedModel(['Done']), model: 'test' });
    const server = createServer(toNodeListener(createAgUiHandler({ agent, authorize: () => ({ ownerId: 'ann' }) })));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const body = JSON.stringify({ threadId: 't', runId: 'r', messages: [{ id: 'u', role: 'user', content: 'Go' }] });
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`http://localhost:${server.address().port}`, { method: 'POST', headers, body });
    return /Done/.exec(await response.text())?.[0];
  },
};

async function printOutcomes() {
  const outcomes = {};
  for (const [name, useFeature] of Object.entries(FEATURES))
    outcomes[name] = await useFeature().catch((error) => error.message);
  process.stdout.write(JSON.stringify(outcomes), () => process.exit());
}

void printOutcomes();
