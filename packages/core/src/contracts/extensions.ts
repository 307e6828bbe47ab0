import * as v from 'valibot';
import {
  createCallbackSchema,
  createArraySchema,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
} from '../base/parse-options.ts';
import { nonEmptyString } from './value-schemas.ts';
import type { ErrorInfo } from '../base/errors.ts';
import type { Awaitable, JsonValue } from '../base/json.ts';
import type { MessageContent } from './messages.ts';
import type { ModelRequest, ModelResponse } from './provider.ts';
import type { ExecutionContext, ToolDefinition, ToolResult } from './tool.ts';

interface ToolCallPayload {
  toolCallId: string;
  toolName: string;
  toolInput: JsonValue;
}

/** The input of each hook, in addition to `event`, `sessionId`, `requestId`, `signal` and `dependencies`. */
export interface HookPayloads {
  /** `abort` refuses the session. */
  SessionStart: { isResume: boolean };
  /** `modifiedInput` replaces the prompt, and `skip` drops it. */
  UserPromptSubmit: { userPrompt: MessageContent };
  /** `modifiedInput` replaces the arguments, and `skip` refuses the call. */
  PreToolUse: ToolCallPayload;
  /** Runs before a person is asked. `modifiedInput` replaces the arguments, and `skip` refuses the call. */
  PermissionRequest: ToolCallPayload & { reason: string };
  /** `modifiedOutput` replaces the result, and `skip` withholds it. */
  PostToolUse: ToolCallPayload & { toolOutput: MessageContent };
  /** `modifiedOutput` replaces the error text that the model receives, and `skip` withholds it. */
  PostToolUseFailure: ToolCallPayload & { toolOutput: MessageContent; error: ErrorInfo };
  /** Runs when a request is about to succeed. `modifiedOutput` replaces the result's text. */
  TaskCompleted: { text: string };
  SessionEnd: { reason: 'closed' | 'released' };
}

export type SessionHookEvent = keyof HookPayloads;

export type HookInput<Event extends SessionHookEvent = SessionHookEvent, Dependencies = unknown> = {
  [E in Event]: HookPayloads[E] & {
    event: E;
    sessionId: string;
    requestId?: string;
    signal: AbortSignal;
    dependencies: Dependencies;
  };
}[Event];

/** `skip` and `abort` stop the later hooks, and `abort` ends the request. Each hook receives the earlier edits. */
export interface HookOutput {
  action: 'continue' | 'skip' | 'abort';
  modifiedInput?: unknown;
  modifiedOutput?: unknown;
  reason?: string;
}

/** A hook. Returning `undefined` is equivalent to `{ action: 'continue' }`. */
export type HookCallback<Event extends SessionHookEvent = SessionHookEvent, Dependencies = unknown> = (
  input: HookInput<Event, Dependencies>,
) => Awaitable<HookOutput | undefined | void>;

/** Wraps each attempt at a model call. It may change the request or the response, or return its own response. */
export type ModelMiddleware = (
  request: ModelRequest & { signal: AbortSignal },
  next: (request?: ModelRequest) => Promise<ModelResponse>,
) => Awaitable<ModelResponse>;

/** Wraps an authorized tool call, so it cannot change the arguments. It returns any value that a tool may return. */
export type ToolMiddleware<Dependencies = unknown> = (
  call: { toolName: string; input: JsonValue; context: ExecutionContext<Dependencies> },
  next: () => Promise<ToolResult>,
) => unknown;

function createHookOption<Event extends SessionHookEvent>(): v.OptionalSchema<
  v.GenericSchema<readonly HookCallback<Event>[], unknown>,
  undefined
> {
  return v.optional(createArraySchema(createCallbackSchema<HookCallback<Event>>()));
}

export const hooks = createOptionsSchema({
  SessionStart: createHookOption<'SessionStart'>(),
  UserPromptSubmit: createHookOption<'UserPromptSubmit'>(),
  PreToolUse: createHookOption<'PreToolUse'>(),
  PermissionRequest: createHookOption<'PermissionRequest'>(),
  PostToolUse: createHookOption<'PostToolUse'>(),
  PostToolUseFailure: createHookOption<'PostToolUseFailure'>(),
  TaskCompleted: createHookOption<'TaskCompleted'>(),
  SessionEnd: createHookOption<'SessionEnd'>(),
});

/** Callbacks by event. The callbacks of one event run in order. */
export type Hooks<Dependencies = unknown> = {
  [Event in keyof typeof hooks.entries]?: readonly HookCallback<Event, Dependencies>[];
};

export const middleware = createOptionsSchema({
  model: v.optional(createArraySchema(createCallbackSchema<ModelMiddleware>())),
  tool: v.optional(createArraySchema(createCallbackSchema<ToolMiddleware>())),
});

/** Model and tool middleware. Earlier entries wrap later entries. */
export interface AgentMiddlewareConfig<Dependencies = unknown> {
  model?: readonly ModelMiddleware[];
  tool?: readonly ToolMiddleware<Dependencies>[];
}

export const tools = createArraySchema(
  createPortSchema<ToolDefinition>('a tool made by defineTool()', 'execute', 'parse'),
);

export const plugin = createOptionsSchema({
  name: nonEmptyString,
  tools: v.optional(tools),
  hooks: v.optional(hooks),
  middleware: v.optional(middleware),
});

/** A bundle of tools, hooks and middleware. They are ordered after the agent's own. */
export interface AgentPlugin<Dependencies = unknown> {
  name: string;
  tools?: readonly ToolDefinition<unknown, Dependencies>[];
  hooks?: Hooks<Dependencies>;
  middleware?: AgentMiddlewareConfig<Dependencies>;
}

/** Validates a plugin, and returns it. */
export function definePlugin<Dependencies = unknown>(
  definition: AgentPlugin<Dependencies>,
): AgentPlugin<NoInfer<Dependencies>> {
  parseOptions(plugin, definition, 'Plugin');
  return definition;
}
