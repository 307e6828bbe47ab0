import type { JsonValue } from '../base/json.ts';
import type { PendingDecision } from './permissions.ts';

/** A condition that a paused call waits for. The call runs again when any one of its conditions holds. */
export interface CallWait {
  kind: 'timer' | 'signal' | 'decision' | 'subagent';
  /** The signal's name, the decision's `approvalId`, the subagent's id, or the step that a timer retries. */
  name?: string;
  /** When the timer is due or the signal wait times out, in milliseconds since the epoch. */
  wakeAt?: number;
}

/** The failure that a delayed request retries: a model call, or `resolveSession`. */
export type DelayCause = 'provider' | 'resolve_session';

/** A timer, a signal or a retry that a request waits for. A `retry` has no call, and its `name` is its cause. */
export interface PendingWait
  extends Omit<CallWait, 'kind'>,
    Partial<Pick<PendingDecision, 'toolCallId' | 'toolName' | 'path'>> {
  kind: 'timer' | 'signal' | 'retry';
}

/** A signal that a session has received and no wait has consumed. */
export interface StoredSignal {
  signalId: string;
  name: string;
  payload: JsonValue;
  /** Milliseconds since the epoch. A wait that timed out before this time does not receive the signal. */
  sentAt: number;
}
