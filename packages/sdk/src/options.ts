import type {
  Awaitable,
  ResolveSessionInput,
  SessionResolution as CoreResolution,
  AgentOptions as CoreOptions,
  CreateSessionOptions,
  ModelProvider,
  Schema,
} from '@longhaul/core';
import {
  createUncheckedOption,
  fallbackTarget,
  type InferOptions,
  createOptionsSchema,
  createArraySchema,
} from '@longhaul/core/internal';
import type { DurableEventStore, DurableExecutionLeaseOptions, DurableExecutionLeaseStore } from '@longhaul/durable';
import type { McpServerConfig, SdkMcpServerHandle } from '@longhaul/mcp';
import type { ProviderConnectionConfig, ProviderRegistry } from '@longhaul/providers';
import type { LocalToolsOptions } from '@longhaul/tools';
import * as v from 'valibot';

/** A store for subagents' logs. */
export type AgentSessionRepository = DurableEventStore;

const provider = v.custom<ProviderConnectionConfig | ModelProvider>(
  (value) => value !== undefined && value !== null,
  'is required.',
);

/** The options that the sdk adds to core's. An unchecked option is validated by the package that receives it. */
export const sdkOptions = createOptionsSchema({
  provider,
  /** Tried in order once a model has exhausted its attempts or its quota. `provider` defaults to the agent's. */
  fallbacks: v.optional(
    createArraySchema(createOptionsSchema({ ...fallbackTarget.entries, provider: v.optional(provider) })),
  ),
  /** Additional provider types, by name. */
  providerRegistry: createUncheckedOption<ProviderRegistry>(),
  mcpServers: createUncheckedOption<Record<string, McpServerConfig | SdkMcpServerHandle>>(),
  /** The policy of the `WebFetch` tool. Default: public hosts only. */
  webFetch: createUncheckedOption<LocalToolsOptions['webFetch']>(),
  /** The backend of the `WebSearch` tool. Default: no such tool. */
  webSearch: createUncheckedOption<LocalToolsOptions['webSearch']>(),
  /** The sandbox of the shell tools. Default: off. */
  sandbox: createUncheckedOption<LocalToolsOptions['sandbox']>(),
  /** Stores logs as JSONL files under `sessions/` in this directory. */
  storagePath: createUncheckedOption<string>(),
  /** `false` disables `storagePath`. */
  persistSession: v.optional(v.boolean()),
  /**
   * The store for session logs. Takes precedence over `storagePath`. If both options are unset, sessions exist only in
   * this process.
   */
  durableEventStore: createUncheckedOption<DurableEventStore>(),
  /**
   * If set, must be the same object as `durableEventStore`. The event store's leases are used whether or not this
   * option is set.
   */
  durableExecutionLeaseStore: createUncheckedOption<DurableExecutionLeaseStore>(),
  /** The timeout of each store call. Default 15000. */
  durableStoreTimeoutMs: createUncheckedOption<number>(),
  executionLease: createUncheckedOption<DurableExecutionLeaseOptions>(),
  /** Stores the subagents' logs. Default: the parent's store. */
  agentSessionRepository: createUncheckedOption<AgentSessionRepository>(),
});

export function isProvider(given: ProviderConnectionConfig | ModelProvider): given is ModelProvider {
  return given instanceof Object && 'generate' in given && typeof given.generate === 'function';
}

/** The settings of one session. An absent field keeps the agent's value. */
export interface SessionResolution<Dependencies = unknown>
  extends Omit<CoreResolution<Dependencies>, 'provider' | 'toolSources'> {
  /** A configuration reads no key or URL from the environment. */
  provider?: ProviderConnectionConfig | ModelProvider;
  /** MCP servers that the session uses in addition to the agent's `mcpServers`. */
  mcpServers?: AgentOptions['mcpServers'];
}

/** The definition of an agent. Only `provider` and `model` are required. */
export interface AgentOptions<Output extends Schema = Schema, Dependencies = unknown>
  extends Omit<
      CoreOptions<Output, Dependencies>,
      'resolveSession' | 'provider' | 'fallbacks' | 'journal' | 'subagentJournal'
    >,
    InferOptions<typeof sdkOptions> {
  /** Returns the prompt, model, MCP servers and dependencies of one session, each time a process opens it to do work. */
  resolveSession?: (input: ResolveSessionInput) => Awaitable<SessionResolution<Dependencies>>;
}

/** The definition of an agent that may leave its provider and model to `resolveSession`. */
export interface PerSessionAgentOptions<Output extends Schema = Schema, Dependencies = unknown>
  extends Partial<AgentOptions<Output, Dependencies>> {
  resolveSession: NonNullable<AgentOptions<Output, Dependencies>['resolveSession']>;
}

export interface SessionOptions<Output extends Schema = Schema, Dependencies = unknown>
  extends AgentOptions<Output, Dependencies>,
    CreateSessionOptions {}
