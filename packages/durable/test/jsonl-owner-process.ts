// Opens session "a", appends one event for each message from its parent, and replies with the new head or an error code.
import { createJournal, JsonlDurableEventStore } from '../src/index.ts';
import { createSampleEvents } from '../src/conformance/fixtures.ts';

const [directory, ttlMs] = process.argv.slice(2);
const journal = createJournal(new JsonlDurableEventStore(directory), { executionLease: { ttlMs: Number(ttlMs) } });
const writer = await journal.open('a');
let head = (await journal.read('a')).length;
process.on('message', ({ chars }) => {
  const events = createSampleEvents(head, 1, { requestId: 'r'.repeat(chars) });
  writer.append(events, { status: 'running', runnable: true }).then(
    () => process.send(++head),
    (error) => process.send(error.code),
  );
});
// Under a file size limit, the write then fails as on a full disk.
process.on('SIGXFSZ', () => {});
process.send('open');
