// The model server and the clients of the ag-ui and use-chat suites. Their CPU time is not measured.
import { once } from 'node:events';
import { request, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from '../../listen.ts';

const isAgUi = process.argv[2] === 'ag-ui';
const [streamCount = 0, deltaCount = 0] = process.argv.slice(3).map(Number);
const lastEventType = isAgUi ? 'RUN_FINISHED' : '"finish"';
const openResponses: ServerResponse[] = [];

const encodeChunk = (delta: object, finishReason: string | null): string =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finishReason }] })}\n\n`;

// Waits until `streamCount` requests are open. The first path segment is the interval between deltas, in milliseconds.
const modelOrigin = await listenOnLoopback(async (incoming, outgoing) => {
  await incoming.toArray();
  if (openResponses.push(outgoing.writeHead(200, { 'content-type': 'text/event-stream' })) < streamCount) return;
  const responses = openResponses.splice(0);
  const intervalMs = Number(incoming.url?.split('/')[1]);
  for (let index = 0; index < deltaCount; index++) {
    for (const response of responses) response.write(encodeChunk({ content: 'word ' }, null));
    if (intervalMs) await sleep(intervalMs);
  }
  for (const response of responses) response.end(`${encodeChunk({}, 'stop')}data: [DONE]\n\n`);
});

async function runClient(url: string): Promise<void> {
  const id = crypto.randomUUID();
  const message = { id: 'message', role: 'user' };
  const body = JSON.stringify(
    isAgUi
      ? { threadId: id, runId: 'run', messages: [{ ...message, content: 'Go' }] }
      : { id, messages: [{ ...message, parts: [{ type: 'text', text: 'Go' }] }] },
  );
  const headers = { 'content-type': 'application/json' };
  const [response] = await once(request(url, { method: 'POST', headers }).end(body), 'response');
  const events = await text(response);
  if (events.split('word ').length !== deltaCount + 1 || !events.includes(lastEventType)) {
    throw new Error(`Expected ${deltaCount} deltas and ${lastEventType}; received: ${events}`);
  }
}

process.on('message', (url) => {
  void Promise.all(Array.from({ length: streamCount }, () => runClient(String(url)))).then(() =>
    process.send?.('done'),
  );
});
process.on('disconnect', () => process.exit());
process.send?.(modelOrigin);
