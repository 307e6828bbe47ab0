// LangChain createAgent with summarizationMiddleware, on the PostgreSQL checkpointer at durability "sync".
import { createAgent, summarizationMiddleware } from 'langchain';
import { SYSTEM } from '../shared/fixture.js';
import { createChatModel, openCheckpointer } from './langgraph.js';

export async function createSender({ origin, store }) {
  const { checkpointer, close } = await openCheckpointer(store);
  const model = await createChatModel('anthropic', origin);
  // The loopback model only streams.
  model.streaming = true;
  // The thresholds at which Longhaul summarizes a window of 8,000 tokens.
  const middleware = [summarizationMiddleware({ model, trigger: { tokens: 4_800 }, keep: { tokens: 1_200 } })];
  const agent = createAgent({ model, systemPrompt: SYSTEM, middleware, checkpointer });
  async function sendMessage(sessionId, content) {
    const config = { configurable: { thread_id: sessionId }, durability: 'sync' };
    const { messages } = await agent.invoke({ messages: [{ role: 'user', content }] }, config);
    if (!messages.at(-1).text.startsWith('word')) throw new Error(`Unexpected reply: ${messages.at(-1).text}`);
  }
  return { send: sendMessage, close };
}
