// A user sends a correction while a slow search is running. The search is cancelled, and the request continues.
import { setTimeout as sleep } from 'node:timers/promises';
import { createServerSession, defineTool } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';
import * as v from 'valibot';

const searchFlights = defineTool({
  name: 'search_flights',
  description: 'Search for flights',
  parameters: v.object({ to: v.string() }),
  kind: 'readonly',
  interruptBehavior: 'cancel',
  async *execute({ to }, { signal }) {
    yield { kind: 'progress', message: `Searching for ${to}` };
    await sleep(to === 'Oslo' ? 60_000 : 10, undefined, { signal });
    return `One flight to ${to}, at 09:40`;
  },
});

const provider = scriptedModel([
  { toolCalls: [{ name: 'search_flights', input: { to: 'Oslo' } }] },
  { toolCalls: [{ name: 'search_flights', input: { to: 'Lisbon' } }] },
  'There is a flight to Lisbon at 09:40.',
]);
await using session = await createServerSession({ provider, model: 'scripted', tools: [searchFlights] });

await session.send('Find a flight to Oslo');
for await (const event of session.stream()) {
  if (event.type === 'tool_progress' && event.progress.message?.endsWith('Oslo')) {
    console.log('steer:', (await session.send('Make it Lisbon', { priority: 'now' })).status);
  }
  if (event.type === 'tool_result') console.log('tool:', event.output);
  if (event.type === 'result') console.log('answer:', event.content);
  if (event.type === 'error') throw new Error(event.message);
}
