// LangChain createAgent (LangGraph), bare or with a SQLite or Postgres checkpointer at durability "sync".
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import { API_KEY, MAX_TOKENS, MAX_TURNS, MODEL, SYSTEM, createZodSchema } from '../shared/fixture.js';

export async function createChatModel(protocol, origin) {
  const settings = { model: MODEL, apiKey: API_KEY, maxTokens: MAX_TOKENS, maxRetries: 0 };
  if (protocol === 'anthropic')
    return new (await import('@langchain/anthropic')).ChatAnthropic({ ...settings, anthropicApiUrl: origin });
  const { ChatOpenAICompletions, ChatOpenAIResponses } = await import('@langchain/openai');
  return new (protocol === 'chat' ? ChatOpenAICompletions : ChatOpenAIResponses)({
    ...settings,
    configuration: { baseURL: `${origin}/v1` },
  });
}

export async function openCheckpointer(store) {
  if (store?.dir) {
    const { SqliteSaver } = await import('@langchain/langgraph-checkpoint-sqlite');
    const checkpointer = SqliteSaver.fromConnString(`${store.dir}/store.sqlite`);
    return { checkpointer, close: () => checkpointer.db.close() };
  }
  if (store?.url) {
    const { PostgresSaver } = await import('@langchain/langgraph-checkpoint-postgres');
    const checkpointer = PostgresSaver.fromConnString(store.url);
    await checkpointer.setup();
    return { checkpointer, close: () => checkpointer.end() };
  }
  return {};
}

export async function createRuntime({ protocol, origin, tools, store }) {
  const { checkpointer, close } = await openCheckpointer(store);
  const agent = createAgent({
    model: await createChatModel(protocol, origin),
    systemPrompt: SYSTEM,
    tools: tools.map(({ name, description, execute }) =>
      tool(execute, { name, description, schema: createZodSchema(z) }),
    ),
    checkpointer,
  });
  async function streamAgent(input, { id, onDelta }) {
    const config = {
      streamMode: 'messages',
      recursionLimit: MAX_TURNS * 2,
      configurable: { thread_id: id },
      ...(checkpointer && { durability: 'sync' }),
    };
    for await (const [message] of await agent.stream(input, config)) {
      const text = message.type === 'ai' && message.text;
      if (text) onDelta(text);
    }
  }
  return {
    run: (session) => streamAgent({ messages: [{ role: 'user', content: session.prompt }] }, session),
    resume: (session) => streamAgent(null, session),
    close,
  };
}
