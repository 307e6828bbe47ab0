import { expect, it } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { startStrictServer, createRecordingTool } from '@longhaul/test-support/sessions';
import { createFuzzCases, mutateJson, silentLogger } from './mutate.ts';

const REPLY = { reasoning: ['Hm'], text: ['Let me ', 'look'], toolCalls: [{ name: 'look', input: { at: 'it' } }] };
const tools = [createRecordingTool('look', { kind: 'readonly' })];

const parseEvents = (body) => [...body.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
const serializeEvents = (events) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  });

it.each(['anthropic', 'responses', 'chat'])('a malformed %s stream leaves its session usable', async (wire) => {
  const server = await startStrictServer((_, index) => (index === 0 ? REPLY : 'Done'));
  const recorded = [];
  let fetchResponse = async (...request) => {
    recorded.push(parseEvents(await (await fetch(...request)).text()));
    return serializeEvents(recorded.at(-1));
  };
  const provider = {
    ...server.config(wire),
    retry: { maxAttempts: 1 },
    fetch: (...request) => fetchResponse(...request),
  };
  const agent = createAgent({ provider, model: 'm', tools, logger: silentLogger });
  expect((await agent.run('Go')).text).toBe('Done');
  const [calling, done] = recorded;

  for (const { seed, random } of createFuzzCases(100, wire)) {
    const queue = [mutateJson(random, calling)];
    fetchResponse = async () => serializeEvents(queue.shift() ?? done);
    const session = await agent.createSession();
    const runRequest = async () => {
      await session.send('Go');
      return Array.fromAsync(session.stream({ includeThinking: true }));
    };
    const label = `seed ${seed}`;
    for (const event of await runRequest()) {
      if ('delta' in event) expect.soft(event.delta, label).toBeTypeOf('string');
      if (event.type === 'tool_use') expect.soft(event.name, label).toBeTypeOf('string');
      if (event.type === 'error') expect.soft(event.code, `${label}: ${event.message}`).toMatch(/^PROVIDER_/);
      for (const figure of Object.values(event.usage ?? {})) {
        expect.soft(figure === true || (figure >= 0 && figure <= Number.MAX_SAFE_INTEGER), label).toBe(true);
      }
    }
    expect.soft((await runRequest()).at(-1), label).toMatchObject({ type: 'result', content: 'Done' });
    await session.close();
  }
});
