// OpenAI Agents SDK on Chat Completions or Responses.
import {
  Agent,
  OpenAIChatCompletionsModel,
  OpenAIResponsesModel,
  Runner,
  setTraceProcessors,
  setTracingDisabled,
  tool,
} from '@openai/agents';
import OpenAI from 'openai';
import { z } from 'zod';
import { API_KEY, MAX_TURNS, MODEL, SYSTEM, createZodSchema } from '../shared/fixture.js';

export async function createRuntime({ protocol, origin, tools }) {
  setTracingDisabled(true);
  setTraceProcessors([]);
  const Model = protocol === 'chat' ? OpenAIChatCompletionsModel : OpenAIResponsesModel;
  const agent = new Agent({
    name: 'bench',
    instructions: SYSTEM,
    model: new Model(new OpenAI({ apiKey: API_KEY, baseURL: `${origin}/v1`, maxRetries: 0 }), MODEL),
    tools: tools.map((spec) => tool({ ...spec, parameters: createZodSchema(z) })),
  });
  const runner = new Runner({ tracingDisabled: true });
  return {
    async run({ prompt, onDelta }) {
      const result = await runner.run(agent, prompt, { stream: true, maxTurns: MAX_TURNS });
      for await (const event of result) {
        if (event.type === 'raw_model_stream_event' && event.data.type === 'output_text_delta')
          onDelta(event.data.delta);
      }
      await result.completed;
    },
  };
}
