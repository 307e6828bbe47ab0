import type { ErrorCode } from '../base/error-codes.ts';
import type { ErrorInfo, ProviderFailureClass } from '../base/errors.ts';
import type { ExcludedContent } from './excluded-content.ts';
import type { GuardrailDecision } from './guardrail.ts';
import type { JsonValue } from '../base/json.ts';
import type { LimitBreach, StopReason } from './limits.ts';
import type { MessageContent } from './messages.ts';
import type { PendingDecision, PermissionUpdate } from './permissions.ts';
import type { ContextPatch, RuntimePatch, ToolEffect, ToolProgress } from './tool.ts';
import type { Usage } from './usage.ts';
import type { PendingWait } from './waits.ts';

type ToolCallFields = { id: string; name: string };

/** Identifies a step or a wait of a durable tool. */
type OperationFields = { toolCallId: string; operationId: string };

export type StreamEventBody =
  /** `messageId` is the id under which the turn's assistant message is stored. */
  | { type: 'turn_start'; turn: number; messageId: string }
  | { type: 'turn_end'; turn: number }
  | { type: 'turn_interrupted'; turn: number; inputId: string }
  | { type: 'input_applied'; turn: number; inputId: string; priority: 'now' | 'next' }
  | { type: 'content'; delta: string }
  | { type: 'thinking'; delta: string }
  | ({ type: 'tool_use'; input: JsonValue } & ToolCallFields)
  | ({ type: 'tool_progress'; progress: ToolProgress } & ToolCallFields)
  | ({ type: 'tool_message'; content: JsonValue } & ToolCallFields)
  | ({ type: 'tool_runtime_patch'; patch: RuntimePatch } & ToolCallFields)
  | ({ type: 'tool_context_patch'; patch: ContextPatch } & ToolCallFields)
  | ({ type: 'tool_new_messages'; messages: Extract<ToolEffect, { type: 'newMessages' }>['messages'] } & ToolCallFields)
  | ({ type: 'tool_permission_updates'; updates: PermissionUpdate[] } & ToolCallFields)
  /** The tool message is stored under the id `${id}_result`. */
  | ({
      type: 'tool_result';
      output: ToolOutput;
      display?: JsonValue;
      isError?: true;
      error?: ErrorInfo;
    } & ToolCallFields)
  /** With `streamPartials`: more of the JSON text of a call's arguments. Its `tool_use` event has the same `id`. */
  | { type: 'tool_input_delta'; id: string; name: string; delta: string }
  /** With `streamPartials` and `outputFormat`: the answer so far, not yet validated. */
  | { type: 'output_partial'; output: JsonValue }
  /** The provider refused these parts of the conversation, which the model no longer sees. */
  | ({ type: 'content_excluded' } & ExcludedContent)
  | ({ type: 'step_start'; name: string } & OperationFields)
  /** `retryAt` is set if another attempt follows. */
  | ({ type: 'step_end'; name: string; error?: ErrorInfo; retryAt?: number } & OperationFields)
  | ({ type: 'wait_start' } & PendingWait & OperationFields)
  | ({ type: 'wait_end'; outcome: 'elapsed' | 'received' | 'timed_out' } & OperationFields)
  /** A signal's payload failed the wait's `schema`. The wait continues. */
  | { type: 'signal_rejected'; toolCallId: string; name: string; problem: string }
  | { type: 'usage'; usage: Usage }
  | ({ type: 'permission_request' } & PendingDecision)
  | ({ type: 'guardrail_decision' } & GuardrailDecision)
  | { type: 'steer_rejected'; inputId: string; code: ErrorCode; message: string }
  | ({ type: 'run_limit_exceeded' } & LimitBreach)
  /** Discard this turn's text and thinking so far. */
  | { type: 'model_retry'; attempt: number; model: string; failureClass: ProviderFailureClass; delayMs: number }
  | {
      type: 'result';
      subtype: 'success' | 'stopped' | 'suspended' | 'waiting';
      content: string;
      output?: JsonValue;
      stopReason?: StopReason;
      stopDetail?: string;
      /** Set if the request keeps waiting although the reply to the latest message failed. */
      error?: ErrorInfo;
      pendingDecisions?: PendingDecision[];
      waits?: PendingWait[];
    }
  /** With `blocked`, the request has not ended, and waits for an operator. */
  | ({ type: 'error'; blocked?: true } & Omit<ErrorInfo, 'name' | 'cause'>);

/** The result of a tool call as the model receives it. A JSON result is serialized as text. */
export type ToolOutput = MessageContent;

/** One event of a request. Its stream ends with exactly one `result` or `error`. */
export type SessionStreamEvent = StreamEventBody & { sessionId: string; requestId: string };
