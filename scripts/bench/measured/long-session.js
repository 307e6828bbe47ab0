// Sends messages to one stored session, reopening it for each, and reports the mean cost of the messages after the
// warm-up.
import './shared/loopback-only.js';
import { SESSION_ID, createMessage, getBytesRead } from './shared/long-session-fixture.js';

const { implementation, warmUpCount, messageCount, ...settings } = JSON.parse(process.argv[2]);
const { createSender } = await import(`./implementations/${implementation}-long-session.js`);
const { send, close } = await createSender(settings);
const sendMessages = async (count) => {
  for (let index = 0; index < count; index++) await send(SESSION_ID, createMessage(index));
};

const firstStartMs = performance.now();
await sendMessages(1);
const firstMs = performance.now() - firstStartMs;
await sendMessages(warmUpCount);
const [startCpu, startBytes] = [process.cpuUsage(), getBytesRead()];
await sendMessages(messageCount);
const { user, system } = process.cpuUsage(startCpu);
const result = {
  firstMs,
  cpuMs: (user + system) / 1_000 / messageCount,
  readKb: (getBytesRead() - startBytes) / 1_000 / messageCount,
  peakMb: process.resourceUsage().maxRSS / 1_024,
};
await close();
process.send(result, () => process.exit());
