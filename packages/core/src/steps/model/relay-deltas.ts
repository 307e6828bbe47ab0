import { RedactingStream } from '../../base/redacting-stream.ts';
import type { ModelCallContext } from '../../contracts/provider.ts';
import type { Operation } from '../../request/operation.ts';
import type { SessionScope } from '../../scope/session-scope.ts';
import type { DeltaKind } from '../../views/follower.ts';
import { MAX_RESPONSE_CHARS } from './check-response.ts';

/** After this many deltas, the deltas that arrive in one tick are merged, since no reader could receive them sooner. */
const UNMERGED_DELTA_COUNT = 8;

export type DeltaCallbacks = Pick<ModelCallContext, 'onText' | 'onThinking' | 'onToolInput'>;

/** Returns the callbacks that redact and emit one attempt's text and thinking while `operation` runs. */
export function relayDeltas(
  { agent, broadcaster }: SessionScope,
  operation: Operation,
  onEmitted?: () => void,
): DeltaCallbacks {
  const streams = { content: new RedactingStream(agent.redactor), thinking: new RedactingStream(agent.redactor) };
  let kind: DeltaKind = 'content';
  let buffered = '';
  let emittedChars = 0;
  let deltaCount = 0;

  function flushBuffer(): void {
    const text = buffered;
    buffered = '';
    // A response over the limit is refused when it ends, so the excess is not sent to viewers.
    if (text === '' || (emittedChars += text.length) > MAX_RESPONSE_CHARS || operation.reason || operation.hasEnded)
      return;
    broadcaster.emitDelta(kind, streams[kind].push(text));
    onEmitted?.();
  }
  function addDelta(nextKind: DeltaKind, delta: string): void {
    if (nextKind !== kind) flushBuffer();
    kind = nextKind;
    if (++deltaCount > UNMERGED_DELTA_COUNT && buffered === '') void Promise.resolve().then(flushBuffer);
    buffered += delta;
    if (deltaCount <= UNMERGED_DELTA_COUNT) flushBuffer();
  }
  return { onText: (delta) => addDelta('content', delta), onThinking: (delta) => addDelta('thinking', delta) };
}
