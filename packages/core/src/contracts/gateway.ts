import type { DecideOptions, GatewaySendOptions, ListMessagesOptions, WatchOptions } from './request-options.ts';
import type { ErrorInfo } from '../base/errors.ts';
import type { PendingSessionInput } from './inputs.ts';
import type { Message, MessageContent, MessagePage } from './messages.ts';
import type { DecisionAnswer, PendingDecision } from './permissions.ts';
import type { RunStatus } from './run-result.ts';
import type { SessionStreamEvent } from './stream-events.ts';
import type { SessionLabels } from './tenancy.ts';
import type { Usage } from './usage.ts';
import type { DelayCause, PendingWait } from './waits.ts';
import type { JsonValue } from '../base/json.ts';

/** `suspended` waits for a decision, `waiting` for a timer or a signal, and `blocked` for an operator. */
export type SessionStatus = 'idle' | 'running' | 'suspended' | 'waiting' | 'blocked';

/** Identifies a session and, for a client, the agent that runs it. */
export interface SessionTarget {
  sessionId: string;
  agentId?: string;
  /** The tenant that owns the session. Another tenant's session is `SESSION_NOT_FOUND`. Default: no check, and no owner. */
  tenantId?: string;
}

/** Acknowledges that a command is stored. */
export interface CommandReceipt {
  sessionId: string;
  commandId: string;
  inputId?: string;
  /** The target's `tenantId`, so that a receipt that is used as a target gets the tenant check. */
  tenantId?: string;
}

/** The state of a session when a watch starts. A session that does not exist is empty and idle. */
export interface SessionSnapshot {
  sessionId: string;
  status: SessionStatus;
  /** The sequence of the last event. */
  version: number;
  /** The open request. */
  requestId?: string;
  /** From `watch`, the latest `messageLimit` messages. From `projectSession` and an `ISession`, all of them. */
  messages: Message[];
  /** Set if there are earlier messages. Pass it to `listMessages` as `before`. */
  messagesBefore?: string;
  /** The turn in progress, with what has been streamed of an answer that is not stored yet. */
  turn?: { turn: number; messageId: string; text: string; thinking: string };
  pendingInputs: PendingSessionInput[];
  pendingDecisions: PendingDecision[];
  /** Absent if no call waits for a timer or a signal. */
  waits?: PendingWait[];
  /** Subagents that have not finished. */
  subagents: { subagentId: string; agent: string; toolCallId: string }[];
  /** The total usage of the session. */
  usage: Usage;
  /** The usage of the open request. */
  requestUsage?: Usage;
  /** The reason, if the session is blocked. */
  error?: ErrorInfo;
  /** The error of the latest request, if it failed or was aborted. */
  lastError?: ErrorInfo;
}

/** The events that a viewer receives in addition to the stream events of each request. */
export type ViewerEventBody =
  /** A request starts or resumes. Its stream events follow, up to a `result` or `error`. */
  | { type: 'request_start' }
  /** The request waits until `wakeAt` after `error`, and then resumes with `request_start`. */
  | { type: 'request_delayed'; cause: DelayCause; error: ErrorInfo; wakeAt: number }
  /** An input was stored and is pending. */
  | { type: 'input_accepted'; input: PendingSessionInput }
  /** An input was cancelled or dropped, and will not be applied. */
  | { type: 'input_dropped'; inputId: string }
  /** A user's input, or a message from a tool or from Longhaul, joined the conversation. */
  | { type: 'message'; message: Message }
  /** The turn's response was not stored, because it was blocked or its process exited. Discard its deltas. */
  | { type: 'turn_discarded'; messageId: string }
  /** The user message `messageId`, and every later message, left the conversation. */
  | { type: 'session_rewound'; messageId: string }
  | { type: 'signal_received'; name: string; commandId?: string }
  | { type: 'decision_resolved'; approvalId: string; commandId?: string }
  /** The command repeated an input or an answer, or found no request to abort. */
  | { type: 'command_ignored'; commandId: string }
  | { type: 'command_rejected'; commandId: string; error: ErrorInfo }
  | { type: 'subagent_start'; subagentId: string; agent: string; toolCallId: string }
  /** An event of a subagent. It is not stored, so a viewer may miss some. */
  | { type: 'subagent_update'; subagentId: string; update: SessionEvent }
  | { type: 'subagent_end'; subagentId: string; status: RunStatus };

/** `requestId` is empty for an event between requests. */
export type SessionEvent = SessionStreamEvent | (ViewerEventBody & { sessionId: string; requestId: string });

/** An item of `watch`. Only the first update is a snapshot. */
export type SessionUpdate = { type: 'snapshot'; snapshot: SessionSnapshot } | SessionEvent;

/**
 * Controls sessions by id. An agent's gateway works in its own process, and a client's gateway across hosts.
 * Work starts at once, and continues with or without a watcher. A command that the session refuses either
 * rejects, or resolves and then shows as `command_rejected`.
 */
export interface SessionGateway {
  /** Creates the session if it is new. */
  send(target: SessionTarget, content: MessageContent, options?: GatewaySendOptions): Promise<CommandReceipt>;
  decide(
    target: SessionTarget,
    answer: DecisionAnswer,
    options?: DecideOptions & Pick<GatewaySendOptions, 'commandId' | 'clientTools'>,
  ): Promise<CommandReceipt>;
  /** Cancels a queued or delayed input. It has no effect on an input that is unknown, or that the loop has claimed. */
  cancelInput(target: SessionTarget, inputId: string, options?: { commandId?: string }): Promise<CommandReceipt>;
  /** Removes the user message `messageId`, and every later message, from an idle session. The log keeps them. */
  rewindSession(target: SessionTarget, options: { messageId: string; commandId?: string }): Promise<CommandReceipt>;
  /** Creates a session whose conversation is `messages`. It calls no model and runs no tool. */
  importSession(
    target: SessionTarget,
    messages: Message[],
    options?: { commandId?: string } & SessionLabels,
  ): Promise<CommandReceipt>;
  /** Stores a signal for `waitForSignal(name)`. `payload` may be 1 MiB of JSON, and defaults to `null`. */
  sendSignal(
    target: SessionTarget,
    name: string,
    payload?: JsonValue,
    options?: { commandId?: string },
  ): Promise<CommandReceipt>;
  abort(target: SessionTarget, options?: { requestId?: string; commandId?: string }): Promise<CommandReceipt>;
  /** Reopens the latest request, which must have failed. It continues from its log, so no finished call runs again. */
  retryRequest(target: SessionTarget, options?: { requestId?: string; commandId?: string }): Promise<CommandReceipt>;
  /**
   * Yields a snapshot, then the events of every request, until the iteration ends or `signal` aborts. The session
   * keeps running. A slow reader gets merged deltas, and a reader too far behind gets `SUBSCRIBER_TOO_SLOW`.
   */
  watch(target: SessionTarget, options?: WatchOptions): AsyncIterable<SessionUpdate>;
  /** Reads one page of the conversation, starting from its end. A session that does not exist has no messages. */
  listMessages(target: SessionTarget, options?: ListMessagesOptions): Promise<MessagePage>;
}
