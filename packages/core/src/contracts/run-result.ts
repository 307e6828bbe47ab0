import type { ErrorInfo } from '../base/errors.ts';
import type { JsonValue } from '../base/json.ts';
import type { StopReason } from './limits.ts';
import type { MessageContent } from './messages.ts';
import type { PendingDecision } from './permissions.ts';
import type { Usage } from './usage.ts';
import type { PendingWait } from './waits.ts';

export type RunStatus = 'succeeded' | 'stopped' | 'suspended' | 'waiting' | 'denied' | 'aborted' | 'failed';

export interface ToolCallRecord {
  id: string;
  name: string;
  input: JsonValue;
  /** Absent while the call has no result. */
  output?: MessageContent;
  isError?: true;
  error?: ErrorInfo;
}

/** The outcome of a request, or the reason that it waits. The type is discriminated by `status`. */
export type RunResult<Output = unknown> = RunFields<Output> &
  (
    | { status: 'succeeded' }
    | { status: 'stopped'; stopReason: StopReason }
    | { status: 'suspended'; pendingDecisions: PendingDecision[] }
    | { status: 'waiting'; waits: PendingWait[] }
    | { status: 'denied' | 'aborted' | 'failed'; error: ErrorInfo }
  );

interface RunFields<Output> {
  sessionId: string;
  /** Set if the session has a tenant. */
  tenantId?: string;
  requestId: string;
  status: RunStatus;
  /** The last turn's text. For a message sent during a wait, the reply to that message. */
  text: string;
  /** The parsed answer, with `outputFormat`. */
  output?: Output;
  usage: Usage;
  toolCalls: ToolCallRecord[];
  turns: number;
  /** The sequence of the log's last event, for `expectedVersion`. */
  version: number;
  stopReason?: StopReason;
  stopDetail?: string;
  pendingDecisions?: PendingDecision[];
  /** The timers and signals that the request waits for. Can also be set for a `suspended` request. */
  waits?: PendingWait[];
  /** True if the input has not started, because it is queued behind the request that `requestId` names. */
  isQueued?: true;
  error?: ErrorInfo;
}
