// Vercel AI SDK: streamText's tool loop.
import { isStepCount, streamText, tool } from 'ai';
import { z } from 'zod';
import { createAiSdkModel } from '../shared/ai-sdk-model.js';
import { MAX_TOKENS, MAX_TURNS, SYSTEM, createZodSchema } from '../shared/fixture.js';

export async function createRuntime({ protocol, origin, tools }) {
  const settings = {
    model: await createAiSdkModel(protocol, origin),
    instructions: SYSTEM,
    tools: Object.fromEntries(
      tools.map(({ name, description, execute }) => [
        name,
        tool({ description, inputSchema: createZodSchema(z), execute }),
      ]),
    ),
    stopWhen: isStepCount(MAX_TURNS),
    maxOutputTokens: MAX_TOKENS,
    maxRetries: 0,
    telemetry: { isEnabled: false },
  };
  return {
    async run({ prompt, onDelta }) {
      for await (const text of streamText({ ...settings, prompt }).textStream) onDelta(text);
    },
  };
}
