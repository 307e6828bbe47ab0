import { type DurableEvent, getText } from '@longhaul/sdk';
import { createJournal } from '@longhaul/sdk/advanced';
import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { estimateEventCount, readSession, redactEvent } from '../sessions/read.ts';
import { waitForStopSignal } from '../signals.ts';
import { applyStyle } from '../text/output.ts';
import { abbreviateValue, formatTime, formatContent } from '../text/format.ts';
import { DEFAULT_LIMIT, parseIntegerFlag } from '../flags.ts';

const STATUS_CHANGE_EVENTS =
  /^request_(suspended|blocked|completed|stopped|failed|interrupted)$|^subagent_(waiting|finished)$/;
const INTERNAL_EVENTS = /^(turn_|input_(applied|prepared)|tool_(scheduled|prepared|note)|prompt_|request_accepted)/;

export async function tailSession({ out, flags, reader, operand: sessionId }: Invocation): Promise<number> {
  const limit = parseIntegerFlag(flags, 'limit') ?? (flags.json ? Infinity : DEFAULT_LIMIT);
  const stop = new AbortController();
  void waitForStopSignal().then(() => stop.abort());
  const shouldPrintEvent = (event: DurableEvent): boolean => flags.json || !INTERNAL_EVENTS.test(event.type);
  const printEvent = (stored: DurableEvent): void => {
    const event = redactEvent(stored);
    if (flags.json) return out.printJson(event);
    const detail = abbreviateValue(describeEvent(out.redact(event)), 200);
    out.printLine(
      applyStyle('dim', formatTime(event.recordedAt)),
      '  ',
      applyStyle('cyan', event.type),
      detail && `  ${detail}`,
    );
  };

  let session = await readSession(reader, sessionId, { eventCount: estimateEventCount(limit) });
  const isSettledAt = (sequence: number): boolean =>
    flags['until-settled'] === true &&
    session.projection.status !== 'running' &&
    session.statusView.version === sequence;
  const after = session.statusView.version;
  session.events.filter(shouldPrintEvent).slice(-limit).forEach(printEvent);
  if (isSettledAt(after)) return EXIT.done;

  let needsStatusCheck = false;
  for await (const message of await createJournal(reader).subscribe(sessionId, { after, signal: stop.signal })) {
    if (message.type !== 'event') continue;
    const { event } = message;
    if (shouldPrintEvent(event)) printEvent(event);
    needsStatusCheck =
      STATUS_CHANGE_EVENTS.test(event.type) || (needsStatusCheck && session.projection.status !== 'running');
    if (!flags['until-settled'] || !needsStatusCheck) continue;
    if (event.sequence > session.statusView.version) session = await readSession(reader, sessionId);
    if (isSettledAt(event.sequence)) break;
  }
  return EXIT.done;
}

function describeEvent({ type, data }: DurableEvent): string {
  switch (type) {
    case 'input_accepted':
    case 'tool_completed':
      return formatContent(data.content);
    case 'model_request_started':
      return data.model;
    case 'model_request_completed': {
      const { content = [] } = data;
      const calls = content.flatMap((part) =>
        part.type === 'tool_call' ? `→ ${part.name} ${abbreviateValue(part.input)}` : [],
      );
      return [abbreviateValue(getText(content)), ...calls].join(' ');
    }
    case 'session_created':
    case 'definition_adopted':
      return data.definition.agent.id ?? '';
    case 'session_forked':
      return `from ${data.sourceSessionId ?? 'an import'}`;
    default:
      if ('error' in data && data.error) return data.error.message;
      return Object.keys(data).length > 0 ? JSON.stringify(data) : '';
  }
}
