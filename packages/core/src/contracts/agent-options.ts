import { type ApprovalOptions, approvalOptions } from './approval-options.ts';
import * as v from 'valibot';
import type { Clock } from '../base/clock.ts';
import type { AgentLogger } from '../base/logger.ts';
import {
  createCallbackSchema,
  type InferOptions,
  createOptionsSchema,
  createPortSchema,
  positiveInteger,
  createArraySchema,
} from '../base/parse-options.ts';
import type { SecretRedactor } from '../base/redactor.ts';
import type { ResolveSession } from './session-resolution.ts';
import type { ToolDefinition } from './tool.ts';
import {
  type AgentMiddlewareConfig,
  type AgentPlugin,
  type Hooks,
  hooks,
  middleware,
  plugin,
  tools,
} from './extensions.ts';
import { type Guardrail, guardrail } from './guardrail.ts';
import type { Journal } from './journal.ts';
import { runLimits, tokenBudget, turnPolicy } from './limits.ts';
import type { ConfirmationHandler, PermissionHandler } from './permissions.ts';
import { type ModelProvider, thinkingEffort, toolChoice } from './provider.ts';
import { runtimeContext } from './runtime-context.ts';
import type { Schema } from './schema.ts';
import { observabilityOptions } from './timeline.ts';
import { agentDefinition, type ToolSource } from './tool-source.ts';
import { jsonObject, nonEmptyString, permissionMode, permissionRules } from './value-schemas.ts';

const count = v.optional(positiveInteger);
const toolNames = v.optional(createArraySchema(v.string()));
const rules = v.optional(createArraySchema(permissionRules.item));
const journal = v.optional(createPortSchema<Journal>('a Journal', 'open', 'read', 'subscribe'));
const toolSource = v.custom<ToolSource>(
  (value) => v.is(v.object({ name: nonEmptyString }), value),
  'must be a ToolSource, with a "name".',
);

const modelTarget = createOptionsSchema({
  provider: createPortSchema<ModelProvider>('a ModelProvider', 'generate'),
  model: nonEmptyString,
});

/** A model, and the provider that serves it. */
export type ModelTarget = InferOptions<typeof modelTarget>;

const callSettingEntries = {
  /** The sampling temperature, sent only when set. Fallbacks on other providers do not inherit it. */
  temperature: v.optional(v.pipe(v.number(), v.finite(), v.minValue(0))),
  /** The output token limit of each model call. Default: the provider's choice. */
  maxOutputTokens: count,
  /** Merged into the body of each request. Fallbacks on other providers do not inherit it. */
  providerOptions: v.optional(jsonObject),
  thinkingEnabled: v.optional(v.boolean()),
  thinkingBudget: count,
  thinkingEffort: v.optional(thinkingEffort),
};

export const fallbackTarget = createOptionsSchema({
  ...modelTarget.entries,
  ...callSettingEntries,
  /** Also use this fallback when a model or its content filter refuses. Default false. */
  onRefusal: v.optional(v.boolean()),
});

/** A fallback model. Its settings replace the agent's. */
export type FallbackTarget = InferOptions<typeof fallbackTarget>;

const toolSourcePolicy = createOptionsSchema({
  allowedSources: v.optional(createArraySchema(v.picklist(['builtin', 'custom', 'mcp']))),
  allowedTrustLevels: v.optional(createArraySchema(v.picklist(['trusted', 'workspace', 'remote']))),
});

/** Restricts tools by their `source` and `trustLevel`. */
export type ToolSourcePolicy = InferOptions<typeof toolSourcePolicy>;

const checkpointPolicy = v.picklist(['every-turn', 'decision']);

/** `decision` defers the commits whose loss would repeat only model calls and pure tools. */
export type CheckpointPolicy = InferOptions<typeof checkpointPolicy>;

export const agentOptions = createOptionsSchema({
  /** Identifies the agent in logs. A worker requires it. */
  id: v.optional(nonEmptyString),
  /** Change `revision` with any behavior that the fingerprint does not cover, such as a tool's code. */
  revision: v.optional(v.string()),
  ...modelTarget.entries,
  systemPrompt: v.optional(v.string()),

  resolveSession: v.optional(createCallbackSchema<ResolveSession>()),
  /** Tried in order once a model has exhausted its attempts or its quota. */
  fallbacks: v.optional(createArraySchema(fallbackTarget)),
  ...callSettingEntries,
  /** The context window that compaction targets. Default: the catalog's value, or 128000. */
  maxContextTokens: count,
  /** `required` and `{ name }` apply until the request has called a tool. Default `auto`. */
  toolChoice: v.optional(toolChoice),
  /** Also emit `tool_input_delta` and `output_partial` events. Default false. */
  streamPartials: v.optional(v.boolean()),
  outputFormat: v.optional(v.unknown()),
  /** Whether the context is compacted automatically. Default true. */
  compaction: v.optional(v.boolean()),

  /** The turn limit of a request. Default 200. `send` and `setMaxTurns` override it. */
  maxTurns: count,
  limits: v.optional(runLimits),
  tokenBudget: v.optional(tokenBudget),
  turnPolicy: v.optional(turnPolicy),

  tools: v.optional(tools),
  toolSources: v.optional(createArraySchema(toolSource)),
  /** The timeout of a tool call, unless the tool sets `timeoutMs`. Default 600000. */
  toolTimeoutMs: count,
  toolConcurrency: v.optional(
    createOptionsSchema({
      /** The maximum number of concurrent tool calls in a session. Default 16. */
      maxConcurrent: count,
      /** The maximum number of queued tool calls. Default 1000. */
      maxQueued: count,
      /** How long a call waits for a file's lock. Default 30000. */
      fileLockTimeoutMs: count,
    }),
  ),
  /** Only these tools are offered. An empty list allows none. */
  allowedTools: toolNames,
  disallowedTools: toolNames,
  toolSourcePolicy: v.optional(toolSourcePolicy),
  /** Default `default`: only read-only tools run without an approval. */
  permissionMode: v.optional(permissionMode),
  /** Calls that run without an approval, and calls that never run. `deny` takes precedence. */
  permissionRules: v.optional(createOptionsSchema({ allow: rules, deny: rules })),
  permissionHandler: v.optional(createCallbackSchema<PermissionHandler>()),
  confirmationHandler: v.optional(createCallbackSchema<ConfirmationHandler>()),
  approvals: v.optional(approvalOptions),
  /** Subagents, by name. */
  agents: v.optional(v.record(nonEmptyString, agentDefinition)),
  defaultContext: v.optional(runtimeContext),

  hooks: v.optional(hooks),
  /** The timeout for all the hooks of one event, and for each guardrail and stop policy. Default 600000. */
  hookTimeoutMs: count,
  /** The timeout for the `SessionEnd` hooks. Default 3000. */
  sessionEndHookTimeoutMs: count,
  middleware: v.optional(middleware),
  plugins: v.optional(createArraySchema(plugin)),
  guardrails: v.optional(createArraySchema(guardrail)),
  /** Additional secrets to redact. The agent's own credentials are always redacted. */
  redactor: v.optional(createPortSchema<SecretRedactor>('made by createSecretRedactor()', 'redact', 'secrets')),

  /** Stores the session logs. Default: this process's memory. */
  journal,
  /** Stores the subagents' logs. Default: `journal`. */
  subagentJournal: journal,
  /** Default `every-turn`. */
  checkpointPolicy: v.optional(checkpointPolicy),
  /** For an unfinished request that another definition started. Default: `compatible` on a worker and in the gateway, else `refuse`. */
  onDefinitionChange: v.optional(v.picklist(['refuse', 'compatible', 'adopt'])),
  /** For a call whose outcome stays unknown: wait for an operator (`block`, the default), or tell the model. */
  onUnknownOutcome: v.optional(v.picklist(['block', 'report'])),

  /** Default: warnings and errors go to the console. */
  logger: v.optional(
    createPortSchema<AgentLogger>('a logger with debug, info, warn and error', 'debug', 'info', 'warn', 'error'),
  ),
  /** Default: no traces or spans. */
  observability: v.optional(observabilityOptions),
  /** Default: the system clock. */
  clock: v.optional(createPortSchema<Clock>('a Clock', 'now', 'setTimer', 'defer', 'uniqueId')),
});

/** The options whose callbacks receive the session's `dependencies`. */
interface DependentOptions<Dependencies> {
  tools?: readonly ToolDefinition<unknown, Dependencies>[];
  hooks?: Hooks<Dependencies>;
  middleware?: AgentMiddlewareConfig<Dependencies>;
  plugins?: readonly AgentPlugin<Dependencies>[];
  guardrails?: readonly Guardrail<Dependencies>[];
  permissionHandler?: PermissionHandler<Dependencies>;
  confirmationHandler?: ConfirmationHandler<Dependencies>;
  /** Expiry, notification and authorization of decisions. */
  approvals?: ApprovalOptions<Dependencies>;
}

/** The definition of an agent. Only `provider` and `model` are required. */
export interface AgentOptions<Output extends Schema = Schema, Dependencies = unknown>
  extends Omit<InferOptions<typeof agentOptions>, keyof DependentOptions<unknown> | 'resolveSession'>,
    DependentOptions<NoInfer<Dependencies>> {
  /** Returns the prompt, model and dependencies of one session, each time a process opens it to do work. */
  resolveSession?: ResolveSession<Dependencies>;
  /** The final answer must match this schema, and is returned parsed as `output`. */
  outputFormat?: Output;
}
