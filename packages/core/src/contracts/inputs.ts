import type { InputId, RequestId } from '../base/ids.ts';
import type { RunLimits } from './limits.ts';
import type { MessageContent } from './messages.ts';
import type { JsonObject } from '../base/json.ts';
import type { ToolChoice, ToolSpec } from './provider.ts';
import type { RuntimeContext } from './runtime-context.ts';

/** `now` interrupts the current step, `next` waits for it to end, and `later` is a request of its own. */
export type InputPriority = 'now' | 'next' | 'later';

export type InputSubmission =
  | { status: 'started'; inputId: InputId; requestId: RequestId }
  | { status: 'steered'; inputId: InputId; requestId: RequestId; priority: 'now' | 'next' }
  | { status: 'queued'; inputId: InputId; priority: 'later' };

export interface PendingSessionInput {
  inputId: InputId;
  content: MessageContent;
  priority: InputPriority;
  /** The request that the input starts or steers. Absent while the input is queued. */
  requestId?: RequestId;
  /** For a delayed input, the time at which it is accepted, in milliseconds since the epoch. */
  runAt?: number;
}

/** The settings that change a request's model calls, which a steer therefore cannot change. */
export const MODEL_SETTING_NAMES = ['model', 'toolChoice', 'outputSchema'] as const;

/** The plain-data settings of one request. They are logged with its input. */
export interface RequestSettings {
  /** Replaces the session's `maxTurns`. */
  maxTurns?: number;
  /** Merged over the session's default context. */
  context?: RuntimeContext;
  /** Can only lower the agent's limits. */
  limits?: RunLimits;
  /** Replaces the session's model. */
  model?: string;
  /** Replaces the agent's `toolChoice`. */
  toolChoice?: ToolChoice;
  /** The JSON Schema of the request's own `outputFormat`. */
  outputSchema?: JsonObject;
  /** Tools that the caller runs: each call becomes a pending decision of kind `client_tool`. */
  clientTools?: ToolSpec[];
}
