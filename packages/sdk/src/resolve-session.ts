import { type ModelProvider, type ResolveSession, SdkError, type ToolSource } from '@longhaul/core';
import {
  createSystemClock,
  getErrorMessage,
  createOptionsSchema,
  parseOptions,
  sessionResolution,
  unvalidatedOption,
} from '@longhaul/core/internal';
import { mcpTools } from '@longhaul/mcp';
import { createProvider, type ProviderConnectionConfig } from '@longhaul/providers';
import { ConfigPool } from './config-pool.ts';
import { type AgentOptions, isProvider, type SessionResolution } from './options.ts';

const MAX_IDLE_PROVIDERS = 256;
const MAX_IDLE_MCP_CONFIGS = 32;
const IDLE_TIMEOUT_MS = 5 * 60_000;

/** The id of the provider, and the name of the model, of an agent that leaves them to `resolveSession`. */
export const PER_SESSION = 'per-session';

export const PER_SESSION_PROVIDER: ModelProvider = {
  id: PER_SESSION,
  generate: () => Promise.reject(new SdkError('CONFIG_INVALID', 'resolveSession() returned no "provider".')),
};

const { toolSources: _toolSources, ...coreEntries } = sessionResolution.entries;
const resolutionSchema = createOptionsSchema({
  ...coreEntries,
  provider: unvalidatedOption,
  mcpServers: unvalidatedOption,
});

/**
 * Converts the sdk's `resolveSession` to core's. `source` must be added to the agent's `toolSources`, so that the agent
 * closes its MCP connections.
 */
export function composeResolver(
  options: Partial<Pick<AgentOptions, 'provider' | 'model' | 'providerRegistry' | 'clock' | 'logger'>>,
  resolveSession: NonNullable<AgentOptions['resolveSession']>,
): { resolveSession: ResolveSession; source: ToolSource } {
  const { clock = createSystemClock(), logger = console } = options;
  const providers = new ConfigPool<ModelProvider>({
    clock,
    maxIdleCount: MAX_IDLE_PROVIDERS,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
  });
  const mcpSources = new ConfigPool<ToolSource>({
    clock,
    maxIdleCount: MAX_IDLE_MCP_CONFIGS,
    idleTimeoutMs: IDLE_TIMEOUT_MS,
    closeValue: async (source) =>
      source
        .close?.()
        .catch((error: unknown) => logger.warn('An MCP connection was not closed', { error: getErrorMessage(error) })),
  });

  function getProvider(config: ProviderConnectionConfig): ModelProvider {
    // The environment is empty, so a missing API key is never replaced by the host's own key.
    const reference = providers.acquireValue(config, () => createProvider(config, options.providerRegistry, {}));
    // A provider has nothing to close, so a session can keep using one that the pool has dropped.
    reference.releaseValue();
    return reference.value;
  }

  return {
    async resolveSession(input) {
      const result: SessionResolution = await resolveSession(input);
      parseOptions(resolutionSchema, result, 'Its result');
      const missing = (['provider', 'model'] as const).find((name) => (result[name] ?? options[name]) === undefined);
      if (missing)
        throw new SdkError(
          'CONFIG_INVALID',
          `The result of resolveSession(): "${missing}" is required, because the agent has no "${missing}"; received undefined.`,
        );
      const { provider: given, mcpServers, ...rest } = result;
      const provider = given === undefined || isProvider(given) ? given : getProvider(given);
      if (mcpServers === undefined) return { ...rest, provider };
      // An MCP server can keep state for each connection, so tenants do not share one even without credentials.
      const reference = mcpSources.acquireValue([input.tenantId, mcpServers], () => mcpTools(mcpServers));
      const release = async (sessionId: string): Promise<void> => {
        // The session's subagents use the same source, and release it under their own ids.
        if (sessionId === input.sessionId) reference.releaseValue();
      };
      return { ...rest, provider, toolSources: [{ ...reference.value, release }] };
    },
    source: {
      name: 'session-connections',
      discoveredToolPrefixes: ['mcp__'],
      close: () => providers.closeValues().then(() => mcpSources.closeValues()),
    },
  };
}
