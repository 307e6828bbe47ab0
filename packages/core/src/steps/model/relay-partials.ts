import type { JsonValue } from '../../base/json.ts';
import { RedactingStream } from '../../base/redacting-stream.ts';
import type { Operation } from '../../request/operation.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { SessionScope } from '../../scope/session-scope.ts';
import { type DeltaCallbacks, relayDeltas } from './relay-deltas.ts';

/** The text is parsed again only after growing by this factor, which keeps the total work linear in its length. */
const REPARSE_GROWTH = 1.02;

/** Like `relayDeltas`, and also emits `tool_input_delta` and `output_partial`. Stores each call's id in `callIds`. */
export async function relayPartials(
  { session, output }: ActiveRequest,
  operation: Operation,
  callIds: (string | undefined)[],
): Promise<DeltaCallbacks> {
  const { agent, broadcaster, log } = session;
  const streams: RedactingStream[] = [];
  return {
    ...relayDeltas(session, operation, output && (await createOutputEmitter(session))),
    onToolInput({ index, name, delta }) {
      if (operation.reason || operation.hasEnded) return;
      const id = (callIds[index] ??= log.createId('call'));
      const redacted = (streams[index] ??= new RedactingStream(agent.redactor)).push(delta);
      if (redacted !== '') broadcaster.emitEvent({ type: 'tool_input_delta', id, name, delta: redacted });
    },
  };
}

/** Returns a function that emits the JSON value in the text so far, if that value has changed. */
async function createOutputEmitter({ broadcaster }: SessionScope): Promise<() => void> {
  const { parse, ARR, OBJ, STR } = await import('partial-json');
  let parsedLength = 0;
  let previous: string | undefined;
  return () => {
    const text = broadcaster.getEmittedText('content');
    const start = text.search(/[{[]/);
    if (start === -1 || text.length < parsedLength * REPARSE_GROWTH) return;
    parsedLength = text.length;
    let output: JsonValue;
    try {
      // An unfinished number is omitted, since its first digits would be a wrong value.
      output = parse(text.slice(start), STR | ARR | OBJ);
    } catch {
      // The text is not JSON so far. The complete answer is validated when the turn ends.
      return;
    }
    const serialized = JSON.stringify(output);
    if (serialized !== previous) broadcaster.emitEvent({ type: 'output_partial', output });
    previous = serialized;
  };
}
