// Runs one request with the options in the first argument, prints its outcome, and must then exit by itself.
import { createAgent, defineTool } from '@longhaul/sdk';

const work = defineTool({
  name: 'work',
  description: 'Work',
  parameters: { type: 'object' },
  kind: 'readonly',
  execute: async () => ({ z: 1, a: 2 }),
});
const agent = createAgent({ model: 'model', systemPrompt: 'Be brief.', tools: [work], ...JSON.parse(process.argv[2]) });
const { text, error } = await agent.run('Go', { sessionId: 's' });
console.log(JSON.stringify({ text, error }));
