// The loopback model, in a process of its own. The prompt holds its script, as in "script:tools=200,text=5;".
// Request bodies are searched as bytes and never parsed, so that the server is never the bottleneck.
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from './listen.ts';
import { TOOL_COUNT } from './measured/shared/fixture.js';
import { ENCODER_BY_PATH, type Reply, type ProtocolEncoder } from './protocols.ts';

export interface Script {
  /** Each reply calls one tool, until the history holds this many results. */
  tools: number;
  /** Text deltas in each reply. */
  text: number;
  /** Milliseconds between text deltas. If unset, a reply is sent in one write. */
  pace?: number;
  /** Additional 20-byte deltas in each call's arguments. */
  padding?: number;
}

export interface ServerStats {
  requests: number;
  lastRequestBytes: number;
}

const stats: ServerStats = { requests: 0, lastRequestBytes: 0 };

function readScript(body: Buffer): Partial<Script> | undefined {
  const start = body.indexOf('script:');
  if (start < 0) return undefined;
  const pairs = body.toString('latin1', start + 'script:'.length, body.indexOf(';', start)).split(',');
  return Object.fromEntries(pairs.map((pair) => pair.split('=')).map(([key, value]) => [key, Number(value)]));
}

function countOccurrences(body: Buffer, marker: string): number {
  const needle = Buffer.from(marker);
  let count = 0;
  for (let index = body.indexOf(needle); index >= 0; index = body.indexOf(needle, index + needle.length)) count++;
  return count;
}

async function sendReply(encoder: ProtocolEncoder | undefined, body: Buffer, response: ServerResponse): Promise<void> {
  const script = readScript(body);
  if (!encoder || !script) return void response.writeHead(400).end('Unknown route, or no "script:" in the prompt.');
  const { tools = 0, text = 1, pace = 0, padding = 0 } = script;
  stats.lastRequestBytes = body.length;
  const reply: Reply = {
    id: String(++stats.requests).padStart(12, '0'),
    inputTokens: Math.ceil(body.length / 4),
    textDeltas: text,
  };
  const step = countOccurrences(body, encoder.resultMarker);
  if (step < tools) {
    const parts = ['{"query":"lo', ...Array<string>(padding).fill('o'.repeat(20)), 'okup","st', `ep":${step}}`];
    reply.call = { name: `tool_${step % TOOL_COUNT}`, parts };
  }

  const delta = encoder.encodeTextDelta(reply);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
  if (!pace) return void response.end(encoder.encodeStart(reply) + delta.repeat(text) + encoder.encodeEnd(reply));
  response.write(encoder.encodeStart(reply));
  for (let sent = 0; sent < text && !response.destroyed; sent++) {
    response.write(delta);
    await sleep(pace);
  }
  response.end(encoder.encodeEnd(reply));
}

const origin = await listenOnLoopback((request, response) => {
  if (request.url === '/stats') return void response.end(JSON.stringify(stats));
  const encoder = ENCODER_BY_PATH[request.url?.split('?')[0] ?? ''];
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => void sendReply(encoder, Buffer.concat(chunks), response));
});
process.on('disconnect', () => process.exit());
process.send?.(origin);
