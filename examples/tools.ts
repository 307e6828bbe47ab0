// A deferred tool is discovered, reports progress, patches the system prompt, and returns UI-only `display` data.
import { createAgent, defineTool, type ToolYield, toolResult } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const loadSales = defineTool({
  name: 'load_sales',
  description: 'Load the sales of some regions',
  parameters: {
    type: 'object',
    properties: { regions: { type: 'array', items: { type: 'string' } } },
    required: ['regions'],
  },
  kind: 'readonly',
  exposure: 'deferred',
  async *execute({ regions }): AsyncGenerator<ToolYield> {
    for (const [index, message] of regions.entries()) {
      yield { kind: 'progress', message, completed: index + 1, total: regions.length };
    }
    yield {
      kind: 'effect',
      effect: { type: 'runtimePatch', patch: { scope: 'session', systemPromptAppend: 'Sales are in euros.' } },
    };
    return toolResult({ content: `Loaded ${regions.length} regions.`, display: { chart: 'bar', regions } });
  },
});

const provider = scriptedModel([
  { toolCalls: [{ name: 'DiscoverTools', input: { query: 'sales' } }] },
  { toolCalls: [{ name: 'load_sales', input: { regions: ['north', 'south'] } }] },
  'Both regions are loaded.',
]);

for await (const event of createAgent({ provider, model: 'scripted', tools: [loadSales] }).stream('Load the sales')) {
  if (event.type === 'tool_progress') console.log('progress:', event.progress);
  if (event.type === 'tool_runtime_patch') console.log('patch:', event.patch);
  if (event.type === 'tool_result') console.log('result:', event.output, event.display ?? '');
  if (event.type === 'error') throw new Error(event.message);
}
