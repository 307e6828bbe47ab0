// pi-agent-core: one Agent per session.
import { Agent } from '@earendil-works/pi-agent-core';
import { SYSTEM, jsonSchema } from '../shared/fixture.js';
import { createPiModels } from '../shared/pi-models.js';

export async function createRuntime({ protocol, origin, tools }) {
  const { models, model } = await createPiModels('@earendil-works/pi-ai', protocol, origin);
  const piTools = tools.map(({ name, description, execute }) => ({
    name,
    label: name,
    description,
    parameters: jsonSchema,
    execute: async (_callId, args) => ({ content: [{ type: 'text', text: await execute(args) }], details: {} }),
  }));
  return {
    async run({ prompt, onDelta }) {
      const agent = new Agent({
        initialState: { systemPrompt: SYSTEM, model, tools: piTools },
        streamFn: models.streamSimple.bind(models),
      });
      agent.subscribe((event) => {
        if (event.type === 'message_update' && event.assistantMessageEvent.type === 'text_delta')
          onDelta(event.assistantMessageEvent.delta);
      });
      await agent.prompt(prompt);
      if (agent.state.errorMessage) throw new Error(agent.state.errorMessage);
    },
  };
}
