import type { FencingToken } from '../base/ids.ts';
import type { Awaitable, JsonValue } from '../base/json.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { DurableOperations, ReconcileResult } from './durable-tool.ts';
import type { MessageContent } from './messages.ts';
import type { DecisionKind, PermissionMode, PermissionUpdate, SideEffect, ToolKind } from './permissions.ts';
import type { ToolSpec } from './provider.ts';
import type { RuntimeContext } from './runtime-context.ts';
import type { Parsed } from './schema.ts';

/** Identifies the current owner of a session. A shared system should refuse a token lower than the highest it has seen. */
export interface ExecutionFence {
  readonly leaseId: string;
  readonly fencingToken: FencingToken;
}

/** The session that a tool or a tool source is working for. */
export interface ToolScope<Dependencies = unknown> {
  sessionId: string;
  /** The `dependencies` that `resolveSession` returned. */
  dependencies: Dependencies;
  context: RuntimeContext;
  signal: AbortSignal;
  logger: AgentLogger;
  /** Whether a deny rule for `toolName` covers one of `variants`, for resources that the arguments do not name. */
  isDenied(toolName: string, variants: string[]): boolean;
}

/** A key-value store in the session's log, shared by the session's tools. */
export interface ToolNotes {
  get(key: string): JsonValue | undefined;
  /** Sets `key` to `value`. The entry is stored no later than the call's result. */
  set(key: string, value: JsonValue): void;
  /** Resolves once every entry set so far is durable. */
  flush(): Promise<void>;
}

export interface ExecutionContext<Dependencies = unknown> extends ToolScope<Dependencies>, DurableOperations {
  requestId: string;
  /** The session's tenant, if it has one. */
  tenantId?: string;
  /** The id of the call: the same on every attempt, and never reused. */
  idempotencyKey: string;
  /** Present when the session is held under a lease. */
  executionFence?: ExecutionFence;
  /** The `answer` of the resolution, for a tool with a `decision`. */
  answer?: JsonValue;
  notes: ToolNotes;
}

/** `turn` lasts until the next model turn and its tools have finished. */
export type PatchScope = 'turn' | 'session';

export interface RuntimePatch {
  scope: PatchScope;
  /** Narrows the tools further. It cannot enable a tool that the agent excludes. */
  allowedTools?: string[];
  disallowedTools?: string[];
  model?: string;
  systemPromptAppend?: string;
  environment?: Record<string, string>;
  permissionMode?: PermissionMode;
}

export interface ContextPatch {
  scope: PatchScope;
  context: RuntimeContext;
}

/** A logged change that a tool makes to its session. */
export type ToolEffect =
  | { type: 'runtimePatch'; patch: RuntimePatch }
  | { type: 'contextPatch'; patch: ContextPatch }
  | { type: 'newMessages'; messages: { role: 'user' | 'assistant'; content: string }[] }
  | { type: 'permissionUpdates'; updates: PermissionUpdate[] };

export interface ToolProgress {
  message?: string;
  completed?: number;
  total?: number;
  data?: JsonValue;
}

/** A value that a generator tool may yield before it returns its result. */
export type ToolYield =
  | ({ kind: 'progress' } & ToolProgress)
  | { kind: 'message'; content: JsonValue }
  | { kind: 'effect'; effect: ToolEffect };

/** A result with separate content for the model and for display. Build one with `toolResult`. */
export interface ToolResult {
  content: MessageContent;
  display?: JsonValue;
  isError?: boolean;
}

export interface ToolBehavior {
  kind: ToolKind;
  /** Default `non_idempotent`, or `pure` for a read-only tool. */
  sideEffect: SideEffect;
  /** Whether the call may run in parallel with others of its turn. Default true for a read-only tool, else false. */
  isConcurrencySafe: boolean;
}

/** The resources that a call would access. */
export interface ToolAccess {
  /** Paths with symlinks resolved. Calls that change the same path are serialized. */
  affectedPaths?: string[];
  /** If set, the reason to require an approval even if the mode or handler allows the call. Ignored in `yolo` mode. */
  ask?: string;
  /**
   * The subjects for `ruleContent`: an allow rule must match every subject, and a deny rule at least one.
   * An inner list holds the variants of one subject, and matches if one variant matches.
   */
  subjects?: (string | string[])[];
  /** Further subjects that only a deny rule is matched against. */
  denySubjects?: string[];
}

export interface ToolDefinition<Input = unknown, Dependencies = unknown> extends ToolSpec, ToolBehavior {
  /** Never set. It makes the compiler reject an agent whose `resolveSession` lacks the tool's dependencies. */
  readonly '~dependencies'?: (dependencies: Dependencies) => void;
  parse(input: unknown): Awaitable<Parsed<Input>>;
  /** Returns text, JSON, content parts or a `toolResult`; or is an async generator of `ToolYield` that does. */
  execute(input: Input, context: ExecutionContext<Dependencies>): unknown;
  /** After a crash or a throw inside a `non_idempotent` call, determines whether the call took effect. */
  reconcile?(input: Input, context: ExecutionContext<Dependencies>): Awaitable<ReconcileResult>;
  /** Gives `execute` steps and waits. It then runs again after each wait, so its effects must be inside steps. */
  durable?: boolean;
  /** Narrows the behaviour for one call. */
  resolveBehavior?(input: Input): Partial<ToolBehavior>;
  /** Runs before the permission check. Throwing refuses the call in every mode. */
  checkAccess?(input: Input, scope: ToolScope<Dependencies>): Awaitable<ToolAccess>;
  /** Translates a rule's `ruleContent` into wildcard patterns for `subjects`. Empty if the rule can never match. */
  expandRule?(ruleContent: string): string[];
  /** Returns the file that a call works on. A summary includes the current text of the most recent files. */
  getFilePath?(input: Input): string | undefined;
  /** If true, compaction keeps the tool's results whole until their request ends. Use it for instructions. */
  pinsResult?: boolean;
  /** Whether the tool is offered under this context. Default: always. */
  isAvailable?(context: RuntimeContext): boolean;
  /** Every call waits for a person's answer of this kind, in every mode. */
  decision?: DecisionKind;
  /** Whether a `now` steer cancels a running call. Default `block`. */
  interruptBehavior: 'block' | 'cancel';
  /** Default: the agent's `toolTimeoutMs`. */
  timeoutMs?: number;
  /** A `deferred` tool is offered only once the model has found it with `DiscoverTools`. */
  exposure: 'eager' | 'deferred';
  /** Default `custom`. */
  source: 'builtin' | 'custom' | 'mcp';
  /** Whether the tool runs arbitrary shell commands, which `inspectHostComposition` checks. Default false. */
  runsShellCommands?: boolean;
  /** Whether the tool loads Skills from the filesystem roots, which a run bundle then lists. Default false. */
  loadsSkills?: boolean;
  /** Default `trusted`. */
  trustLevel: 'trusted' | 'workspace' | 'remote';
}
