// The agent that both versions run. `longhaul` resolves to the checkout that contains this file.
import { appendFileSync } from 'node:fs';
import { createAgent, defineTool, JsonlDurableEventStore, PostgresDurableEventStore } from 'longhaul';

const LONG_RESULT = 'Größe 😀 \u0000 '.repeat(10_000);

export const openStore = ({ dir, url }) =>
  url ? new PostgresDurableEventStore({ connectionString: url }) : new JsonlDurableEventStore(dir);

/**
 * A message is the name of the tool to call, or `Task:` and a subagent's message. Each tool run is a line in
 * `effectsPath`. `interrupt` is awaited inside the calls that the first process must not finish.
 */
export function createScenarioAgent({ store, effectsPath, interrupt = async () => {} }) {
  const createTool = (name, { kind = 'execute', isInterrupted = false, result = 'Done', ...options } = {}) =>
    defineTool({
      name,
      description: name,
      kind,
      parameters: { type: 'object' },
      ...options,
      async execute(_input, { idempotencyKey }) {
        appendFileSync(effectsPath, `${JSON.stringify({ name, idempotencyKey })}\n`);
        if (isInterrupted) await interrupt();
        return result;
      },
    });
  const tools = [
    createTool('read_report', { kind: 'readonly', result: LONG_RESULT }),
    createTool('refund'),
    createTool('delete_account'),
    createTool('set_address', { isInterrupted: true, sideEffect: 'idempotent' }),
    createTool('charge', { isInterrupted: true, reconcile: () => ({ status: 'completed', result: 'Charged' }) }),
    createTool('send_email', { isInterrupted: true }),
  ];
  async function generate({ messages }) {
    const { role, content } = messages.at(-1);
    if (content === 'Think') await interrupt();
    const [name, prompt] = role === 'user' ? content.split(':') : [];
    if (name !== 'Task' && !tools.some((tool) => tool.name === name))
      return { content: [{ type: 'text', text: 'Finished' }], finishReason: 'stop' };
    const input = prompt ? { subagent_type: 'helper', prompt } : {};
    return { content: [{ type: 'tool_call', id: 'call', name, input }], finishReason: 'tool_calls' };
  }
  return createAgent({
    id: 'upgrade',
    provider: { id: 'scenario', generate },
    model: 'scenario',
    tools,
    agents: { helper: { description: 'Helps' } },
    permissionRules: { allow: ['set_address', 'charge', 'send_email', 'Task'].map((toolName) => ({ toolName })) },
    durableEventStore: store,
    executionLease: { ttlMs: 3_000 },
  });
}
