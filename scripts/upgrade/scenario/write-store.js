// Runs on the released build. Fills a store, sends its projections to the parent, and waits for SIGKILL.
import { createClient, projectSession } from 'longhaul';
import { createScenarioAgent, openStore } from './agent.js';

const { location, effectsPath } = JSON.parse(process.argv[2]);
const store = openStore(location);
let onInterrupted;
const agent = createScenarioAgent({ store, effectsPath, interrupt: () => new Promise(() => onInterrupted()) });

for (const message of ['Hello', 'read_report', 'Task:Hello']) await agent.run(message, { sessionId: 'finished' });
await agent.run('refund', { sessionId: 'suspended' });
await agent.run('Task:delete_account', { sessionId: 'suspended-subagent' });
for (const message of ['Think', 'set_address', 'charge', 'send_email']) {
  await new Promise((resolve, reject) => {
    onInterrupted = resolve;
    agent.run(message, { sessionId: `interrupted-${message}` }).catch(reject);
  });
}
// The released JSONL store has no inboxes.
const receipt =
  location.url && (await createClient({ store }).send({ agentId: agent.id, sessionId: 'queued' }, 'Hello'));

const projections = [];
for (const { sessionId } of await store.listSessions({ includeSubagents: true })) {
  const events = await store.read(sessionId);
  if (events.length > 0) projections.push({ sessionId, events, messages: projectSession(sessionId, events).messages });
}
process.on('disconnect', () => process.exit(1)).send({ projections, receipt });
