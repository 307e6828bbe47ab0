// Longhaul as built, through its public API, with default durability.
import { setTimeout as sleep } from 'node:timers/promises';
import { createAgent, defineTool, resumeAgentRun } from 'longhaul';
import { MAX_TOKENS, MAX_TURNS, MODEL, SYSTEM, jsonSchema } from '../shared/fixture.js';
import { createProviderConfig } from '../shared/longhaul-provider.js';

export async function createRuntime({ protocol, origin, tools, store }) {
  const postgres =
    store?.url && new (await import('longhaul/advanced')).PostgresDurableEventStore({ connectionString: store.url });
  const agent = createAgent({
    id: 'bench',
    provider: createProviderConfig(protocol, origin),
    model: MODEL,
    systemPrompt: SYSTEM,
    maxOutputTokens: MAX_TOKENS,
    maxTurns: MAX_TURNS,
    compaction: false,
    permissionMode: 'yolo',
    onUnknownOutcome: 'report',
    tools: tools.map((tool) => defineTool({ ...tool, parameters: jsonSchema, kind: 'execute' })),
    ...(postgres ? { durableEventStore: postgres } : store ? { storagePath: store.dir } : {}),
  });
  return {
    async run({ id, prompt, onDelta }) {
      for await (const event of agent.stream(prompt, { sessionId: id })) {
        if (event.type === 'content') onDelta(event.delta);
        else if (event.type === 'error') throw new Error(event.message);
      }
    },
    // Retries, because on PostgreSQL the killed process's lease must expire first.
    async resume({ id }) {
      for (let remainingAttempts = 240; ; remainingAttempts--) {
        try {
          return await resumeAgentRun(agent, { sessionId: id }, { action: 'continue' });
        } catch (error) {
          if (error.code !== 'DURABLE_EXECUTION_LEASE_CONFLICT' || !remainingAttempts) throw error;
          await sleep(250);
        }
      }
    },
    close: () => postgres?.close(),
  };
}
