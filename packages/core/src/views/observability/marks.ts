import type { DurableEvent } from '../../contracts/durable-events.ts';
import type { TimelineMark } from '../../contracts/timeline.ts';

/** Returns the timeline mark for an event whose type always produces one. */
export function toTimelineMark(
  { type, data, recordedAt: at }: DurableEvent,
  capturePayloads: boolean,
): TimelineMark | undefined {
  switch (type) {
    case 'request_resumed': {
      const kind = data.after === 'takeover' ? 'takeover' : 'resumed';
      return { kind, at, ...(data.ownerId && { ownerId: data.ownerId }) };
    }
    case 'request_suspended':
    case 'request_delayed':
      return { kind: 'suspended', at };
    case 'request_handed_off':
      return { kind: 'handoff', at };
    case 'request_blocked':
      return { kind: 'blocked', at, error: data.error };
    case 'limit_exceeded':
      return { kind: 'limit', at, ...data };
    case 'definition_adopted':
      return { kind: type, at };
    case 'guardrail_decided': {
      const { reason: _reason, metadata: _metadata, ...verdict } = data;
      return { kind: 'guardrail', at, ...(capturePayloads ? data : verdict) };
    }
    default:
      return undefined;
  }
}
