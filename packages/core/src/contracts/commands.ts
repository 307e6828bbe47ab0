import type { JsonObject, JsonValue } from '../base/json.ts';
import type { InputPriority, InputSubmission, RequestSettings } from './inputs.ts';
import type { Message, MessageContent } from './messages.ts';
import type { Actor, DecisionAnswer } from './permissions.ts';
import type { ToolOutcome } from './recovery.ts';

/** An external instruction to a session, as plain data. A repeated `commandId` has no second effect. */
export type SessionCommand = {
  commandId?: string;
  /** The sender's tenant. A session of another tenant rejects the command. */
  tenantId?: string;
} & (
  | {
      type: 'input';
      /** Also the id of the stored user message. A repeated `inputId` has no second effect. */
      inputId: string;
      content: MessageContent;
      priority?: InputPriority;
      expectedRequestId?: string;
      /** The input is stored now, and accepted at this time, in milliseconds since the epoch. */
      runAt?: number;
      settings?: RequestSettings;
      /** Rewinds the session to before this user message, in the same commit. It may equal `inputId`. */
      rewindTo?: string;
      title?: string;
      metadata?: JsonObject;
    }
  | { type: 'cancel_input'; inputId: string }
  /** Removes the user message `messageId` and every later message. The session must be idle. */
  | { type: 'rewind'; messageId: string }
  /** Makes `messages` the conversation of a new session. */
  | { type: 'import'; messages: Message[]; title?: string; metadata?: JsonObject }
  /** `clientTools` replaces the client tools of the open request. */
  | { type: 'decide'; answer: DecisionAnswer; actor?: Actor; clientTools?: RequestSettings['clientTools'] }
  /** Does nothing unless `requestId`, when given, is still the open request. `cancelsQueue` also cancels the queued inputs. */
  | { type: 'abort'; requestId?: string; reason?: string; cancelsQueue?: true }
  | { type: 'reconcile_tool'; toolAttemptId: string; outcome: ToolOutcome }
  /** `sentAt` is in milliseconds since the epoch. Default: the time at which the command is applied. */
  | { type: 'signal'; name: string; payload?: JsonValue; sentAt?: number }
  /** Reopens the latest request if it failed and, when `requestId` is given, has that id. */
  | { type: 'retry'; requestId?: string }
  /** Retries a blocked request. It is blocked again if the cause persists. */
  | { type: 'unblock' }
);

/** The effect of a command. */
export interface CommandOutcome {
  /** False for a duplicate, an abort without an open request, or a cancellation of an input that was already applied. */
  changed: boolean;
  /** The request that the command started, steered, answered or aborted. */
  requestId?: string;
  submission?: InputSubmission;
}
