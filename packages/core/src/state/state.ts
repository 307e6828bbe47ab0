// The read-only state types, for all code except the reducer. The fields are declared and documented in
// `mutable-state.ts`.
import type { JsonValue } from '../base/json.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { DurableEventData } from '../contracts/durable-events.ts';
import type { RequestSettings } from '../contracts/inputs.ts';
import type { ContentPart, Message, ToolCallPart } from '../contracts/messages.ts';
import type { DecisionResolution, PendingDecision } from '../contracts/permissions.ts';
import type { ToolSpec } from '../contracts/provider.ts';
import type { ToolAttempt } from '../contracts/recovery.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { ToolEffect } from '../contracts/tool.ts';
import type { StoredSignal } from '../contracts/waits.ts';
import type * as mutable from './mutable-state.ts';

/** Values that come from events. They keep their public types, and the reducer freezes them at run time. */
type EventValue =
  | JsonValue
  | ContentPart[]
  | Message
  | ToolCallPart
  | ToolSpec
  | ToolEffect
  | ToolAttempt
  | PendingDecision
  | DecisionResolution
  | StoredSignal
  | SessionCommand
  | DurableEventData['session_created'];

type DeepReadonly<T> = T extends EventValue
  ? T
  : T extends Map<infer Key, infer Value>
    ? ReadonlyMap<Key, DeepReadonly<Value>>
    : T extends Set<infer Item>
      ? ReadonlySet<DeepReadonly<Item>>
      : T extends (infer Item)[]
        ? readonly DeepReadonly<Item>[]
        : keyof T extends keyof RuntimeContext | keyof RequestSettings
          ? Readonly<T>
          : { readonly [Key in keyof T]: DeepReadonly<T[Key]> };

export type SessionState = DeepReadonly<mutable.SessionState>;
export type RequestState = DeepReadonly<mutable.RequestState>;
export type CallState = DeepReadonly<mutable.CallState>;
export type DurableCallState = DeepReadonly<mutable.DurableCallState>;
export type OperationState = DeepReadonly<mutable.OperationState>;
export type OperationOutcome = DeepReadonly<mutable.OperationOutcome>;
export type TurnState = DeepReadonly<mutable.TurnState>;
export type DecisionState = DeepReadonly<mutable.DecisionState>;
export type InputState = DeepReadonly<mutable.InputState>;
export type SubagentState = DeepReadonly<mutable.SubagentState>;
export type Answer = DeepReadonly<mutable.Answer>;
export type RequestPhase = mutable.RequestPhase;
