// The AG-UI handler's CPU time per delta, compared with `agent.stream`, and per run on a long thread.
import { join } from 'node:path';
import { setImmediate as nextTick, setTimeout as sleep } from 'node:timers/promises';
import { type AgentOptions, createAgent, type ModelProvider, type SessionStreamEvent } from 'longhaul';
import { agUiSessionId, createAgUiHandler, toNodeListener } from 'longhaul/ag-ui';
import { listenOnLoopback } from '../listen.ts';
import { startNode } from '../processes.ts';
import { scaleSize } from '../scale.ts';
import { measureTime, sampleMedians } from '../statistics.ts';
import type { Measurement } from '../suite.ts';

const STREAM_COUNT = scaleSize(500);
const DELTA_COUNT = scaleSize(200);
const QUESTION = 'A question of a usual length?';
const ownerId = 'bench';
const authorize = (): { ownerId: string } => ({ ownerId });

export default async function* measureAgUi(): AsyncGenerator<Measurement> {
  yield* measureDeltas();
  for (const messageCount of [625, 1_250, 2_500, 5_000]) yield await measureThread(scaleSize(messageCount));
}

async function drainStream(events: AsyncIterable<SessionStreamEvent>): Promise<void> {
  for await (const event of events) if (event.type === 'error') throw new Error(event.message);
}

/**
 * An in-process model is the worst case for the CPU ratio: `agent.stream` then uses no socket, while the handler still
 * writes to one.
 */
function createInProcessModel(waitBetweenDeltas: () => Promise<unknown>): ModelProvider {
  const waitingCalls: (() => void)[] = [];
  return {
    id: 'local',
    async generate(_request, { onText }) {
      await new Promise<void>((resolve) => {
        if (waitingCalls.push(resolve) === STREAM_COUNT) for (const start of waitingCalls.splice(0)) start();
      });
      for (let index = 0; index < DELTA_COUNT; index++) {
        onText('word ');
        await waitBetweenDeltas();
      }
      return { content: [{ type: 'text', text: 'word '.repeat(DELTA_COUNT) }], finishReason: 'stop' };
    },
  };
}

async function* measureDeltas(): AsyncGenerator<Measurement> {
  const args = [join(import.meta.dirname, 'programs/chat-load.ts'), 'ag-ui', String(STREAM_COUNT), String(DELTA_COUNT)];
  const load = startNode(args, { timeoutMs: 0 });
  const modelOrigin = await load.receiveMessage<string>();
  const providers: Record<string, AgentOptions['provider']> = {
    'HTTP model, 20 ms apart': { type: 'openai-compatible', baseUrl: `${modelOrigin}/20`, apiKey: 'none' },
    'HTTP model, no pause': { type: 'openai-compatible', baseUrl: `${modelOrigin}/0`, apiKey: 'none' },
    'in-process model, 20 ms apart': createInProcessModel(() => sleep(20)),
    'in-process model, no pause': createInProcessModel(nextTick),
  };
  for (const [name, provider] of Object.entries(providers)) {
    const takeSample = async (): Promise<Record<'streamMs' | 'handlerMs', number>> => {
      const agent = createAgent({ provider, model: 'bench' });
      const url = await listenOnLoopback(
        toNodeListener(createAgUiHandler({ agent, limits: { maxHistoryMessages: 10_000 }, authorize })),
      );
      const stream = await measureTime(() =>
        Promise.all(Array.from({ length: STREAM_COUNT }, () => drainStream(agent.stream('Go')))),
      );
      const handler = await measureTime(() => {
        load.process.send(url);
        return load.receiveMessage();
      });
      return { streamMs: stream.cpuMs, handlerMs: handler.cpuMs };
    };
    await takeSample(); // Warm-up.
    const { streamMs, handlerMs } = await sampleMedians(3, takeSample);
    const totalDeltas = STREAM_COUNT * DELTA_COUNT;
    yield {
      name,
      figures: {
        'agent.stream CPU µs a delta': (streamMs * 1_000) / totalDeltas,
        'handler CPU µs a delta': (handlerMs * 1_000) / totalDeltas,
        ratio: handlerMs / streamMs,
      },
    };
  }
}

async function measureThread(messageCount: number): Promise<Measurement> {
  const text = 'An answer of a usual length. '.repeat(10);
  const agent = createAgent({
    provider: { id: 'fixed', generate: async () => ({ content: [{ type: 'text', text }], finishReason: 'stop' }) },
    model: 'bench',
    compaction: false,
  });
  const handler = createAgUiHandler({ agent, limits: { maxHistoryMessages: 10_000 }, authorize });
  const threadId = 'thread';
  const session = await agent.createSession({ sessionId: agUiSessionId({ agentId: agent.id, ownerId, threadId }) });
  for (let count = 0; count < messageCount; count += 2) {
    await session.send(QUESTION);
    await drainStream(session.stream());
  }
  await session.close();

  // Like the stock client, each run sends the whole history, and replaces it with the snapshot in the response.
  let messages: object[] = [];
  const { cpuMs } = await sampleMedians(15, async () => {
    let events = '';
    const timing = await measureTime(async () => {
      messages.push({ id: crypto.randomUUID(), role: 'user', content: QUESTION });
      const body = JSON.stringify({ threadId, runId: 'run', messages });
      const headers = { 'content-type': 'application/json' };
      events = await (await handler(new Request('http://127.0.0.1', { method: 'POST', headers, body }))).text();
    });
    messages =
      JSON.parse(events.split('data: ').findLast((event) => event.includes('MESSAGES_SNAPSHOT')) ?? '{}').messages ??
      [];
    if (messages.length < messageCount || !events.includes('RUN_FINISHED')) {
      throw new Error(
        `Expected a snapshot of ${messageCount} messages and RUN_FINISHED; received: ${events.slice(-300)}`,
      );
    }
    return timing;
  });
  return {
    name: `${messageCount} messages`,
    figures: { 'CPU ms a run': cpuMs, 'CPU µs a message': (cpuMs * 1_000) / messageCount },
  };
}
