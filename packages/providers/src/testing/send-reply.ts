import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { ResolvedReply, Dialect } from './dialect.ts';
import type { ModelServerFault, ModelServerReply, ServerConversation } from './script.ts';

const BYTES_PER_TOKEN = 4;

export interface Exchange {
  response: ServerResponse;
  dialect: Dialect;
  conversation: ServerConversation;
  requestBytes: number;
}

export function sendError(
  response: ServerResponse,
  { status, body = '', headers }: Exclude<ModelServerFault, string>,
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

export async function sendReply(exchange: Exchange, reply: ModelServerReply): Promise<void> {
  const { response, dialect } = exchange;
  const { fault } = reply;
  if (fault === 'hang') return;
  if (typeof fault === 'object') return sendError(response, fault);
  if (fault === 'rate_limit')
    return sendError(response, {
      status: 429,
      body: dialect.createErrorBody('rate_limit_error', 'Rate limit reached.'),
    });
  if (fault === 'overloaded')
    return sendError(response, { status: 529, body: dialect.createErrorBody('overloaded_error', 'Overloaded') });

  let events =
    reply.raw === undefined
      ? dialect.encodeEvents(resolveReply(reply, exchange), exchange.conversation.body)
      : [reply.raw];
  // A fault omits at least the last three events, because Chat's finish signal is the third from last.
  if (fault) events = events.slice(0, Math.max(1, Math.min(Math.ceil(events.length / 2), events.length - 3)));
  if (fault === 'error_event') events.push(dialect.overloadEvent);

  response.writeHead(200, {
    'content-type': 'text/event-stream',
    ...(reply.gzip && { 'content-encoding': 'gzip' }),
    ...reply.headers,
  });
  const chunks = splitBody(events, reply);
  const endsBody = fault !== 'stall' && fault !== 'reset' && !reply.holdOpen;
  const last = endsBody ? chunks.pop() : undefined;
  for (const chunk of chunks) {
    if (response.destroyed) return;
    response.write(chunk);
    await (reply.paceMs ? setTimeout(reply.paceMs) : setImmediate());
  }
  if (endsBody) response.end(last);
  else if (fault === 'reset') response.destroy();
}

function splitBody(events: string[], { gzip, chunkBytes, paceMs }: ModelServerReply): (string | Buffer)[] {
  if (paceMs && !gzip && !chunkBytes) return events;
  const body = gzip ? gzipSync(events.join('')) : Buffer.from(events.join(''));
  if (!chunkBytes) return [body];
  return Array.from({ length: Math.ceil(body.length / chunkBytes) }, (_, index) =>
    body.subarray(index * chunkBytes, (index + 1) * chunkBytes),
  );
}

function resolveReply(reply: ModelServerReply, { conversation, requestBytes }: Exchange): ResolvedReply {
  const id = randomUUID().replaceAll('-', '').slice(0, 20);
  const [text, reasoning] = [splitDeltas(reply.text), splitDeltas(reply.reasoning)];
  const calls = (reply.toolCalls ?? []).map((call, index) => {
    const json = call.arguments ?? JSON.stringify(call.input ?? {});
    const fragments = json.match(/[^]{1,64}/gu) ?? [];
    return { id: call.id ?? `call_${id}${index}`, name: call.name, fragments };
  });
  const {
    inputTokens = Math.ceil(requestBytes / BYTES_PER_TOKEN),
    outputTokens = text.length + reasoning.length + calls.length,
    cacheReadTokens = 0,
  } = reply.usage ?? {};
  const usage = { inputTokens, outputTokens, cacheReadTokens };
  return { id, model: conversation.model, text, reasoning, calls, finish: reply.finish, usage };
}

function splitDeltas(text: string | string[] = []): string[] {
  return typeof text === 'string' ? (text.match(/\S+\s*|\s+/g) ?? []) : text;
}
