// Mastra Agent.stream, with no memory or storage.
import { Agent } from '@mastra/core/agent';
import { createTool } from '@mastra/core/tools';
import { z } from 'zod';
import { createAiSdkModel } from '../shared/ai-sdk-model.js';
import { MAX_TOKENS, MAX_TURNS, SYSTEM, createZodSchema } from '../shared/fixture.js';

export async function createRuntime({ protocol, origin, tools }) {
  const agent = new Agent({
    id: 'bench',
    name: 'bench',
    instructions: SYSTEM,
    model: await createAiSdkModel(protocol, origin),
    tools: Object.fromEntries(
      tools.map(({ name, description, execute }) => [
        name,
        createTool({ id: name, description, inputSchema: createZodSchema(z), execute }),
      ]),
    ),
  });
  return {
    async run({ prompt, onDelta }) {
      const result = await agent.stream(prompt, {
        maxSteps: MAX_TURNS,
        modelSettings: { maxOutputTokens: MAX_TOKENS, maxRetries: 0 },
      });
      for await (const text of result.textStream) onDelta(text);
    },
  };
}
