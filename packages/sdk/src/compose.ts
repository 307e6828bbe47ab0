import {
  type AgentOptions as CoreOptions,
  type Journal,
  type ModelProvider,
  type Schema,
  SdkError,
  type ToolSource,
} from '@longhaul/core';
import {
  describeType,
  agentOptions,
  unvalidatedOption,
  createOptionsSchema,
  parseOptions,
} from '@longhaul/core/internal';
import { createJournal, type DurableEventStore, JsonlDurableEventStore } from '@longhaul/durable';
import { mcpTools } from '@longhaul/mcp';
import { createProvider } from '@longhaul/providers';
import { localTools } from '@longhaul/tools';
import { type AgentOptions, isProvider, sdkOptions } from './options.ts';
import { composeResolver, PER_SESSION, PER_SESSION_PROVIDER } from './resolve-session.ts';

/** `local` has the file, shell and web tools and discovers Skills. `confined` also limits them to the default context's roots. */
export type Profile = 'local' | 'confined' | 'server';

const { journal: _journal, subagentJournal: _subagentJournal, ...coreEntries } = agentOptions.entries;
const entries = {
  ...Object.fromEntries(Object.keys(coreEntries).map((name) => [name, unvalidatedOption])),
  ...sdkOptions.entries,
};

export const OPTION_NAMES: string[] = Object.keys(entries);

const GENERAL_AGENT = {
  agents: { 'general-purpose': { description: 'Researches or carries out a task with the same tools.' } },
};

/** Creates the source of the `general-purpose` subagent, which is offered when the context has a filesystem. */
const createGeneralAgentSource = (): ToolSource => {
  const none = {};
  return {
    name: 'general-agent',
    discoveredToolPrefixes: [],
    discover: ({ context }) => (context.capabilities?.filesystem ? GENERAL_AGENT : none),
  };
};

/** The options of any factory, with dependencies of any type. */
export type ComposableOptions<Output extends Schema = Schema> = Partial<
  Omit<AgentOptions<Output, never>, 'resolveSession'>
> &
  Pick<AgentOptions, 'resolveSession'>;

/** Converts the sdk's declarative options to core's. `extras` names additional options to pass through. */
export function composeOptions<Output extends Schema, Extras extends object>(
  given: ComposableOptions<Output> & Extras,
  profile: Profile,
  ...extras: (keyof Extras & string)[]
): CoreOptions<Output> & Extras {
  const resolver =
    typeof given?.resolveSession === 'function' ? composeResolver(given, given.resolveSession) : undefined;
  const perSession = resolver && {
    provider: given.provider ?? PER_SESSION_PROVIDER,
    model: given.model ?? PER_SESSION,
    resolveSession: resolver.resolveSession,
  };
  // Without `resolveSession`, a missing provider or model is reported by the validation.
  const options = (perSession ? { ...given, ...perSession } : given) as AgentOptions<Output>;
  parseOptions(
    createOptionsSchema({ ...entries, ...Object.fromEntries(extras.map((name) => [name, unvalidatedOption])) }),
    options,
    'Options',
  );
  const {
    providerRegistry,
    mcpServers,
    webFetch,
    webSearch,
    sandbox,
    storagePath,
    persistSession,
    durableEventStore,
    durableExecutionLeaseStore,
    durableStoreTimeoutMs,
    executionLease,
    agentSessionRepository,
    ...core
  } = options;

  const resolveProvider = (config: AgentOptions['provider']): ModelProvider =>
    isProvider(config) ? config : createProvider(config, providerRegistry);
  const provider = resolveProvider(options.provider);
  const fallbacks = options.fallbacks?.map((each) => ({
    ...each,
    provider: each.provider ? resolveProvider(each.provider) : provider,
  }));

  const onDisk = storagePath !== undefined && persistSession !== false;
  const store = durableEventStore ?? (onDisk ? new JsonlDurableEventStore(storagePath) : undefined);
  if (durableExecutionLeaseStore && !Object.is(durableExecutionLeaseStore, store)) {
    throw new SdkError(
      'CONFIG_INVALID',
      `"durableExecutionLeaseStore" must be the same object as "durableEventStore"; received a different ${describeType(durableExecutionLeaseStore)}.`,
    );
  }
  if (!store && !agentSessionRepository)
    assertOptionsUnset(
      { executionLease, durableStoreTimeoutMs },
      'storagePath or durableEventStore. A worker has lease and store options of its own',
    );
  const createOptionalJournal = (each: DurableEventStore | undefined): Journal | undefined =>
    each && createJournal(each, { executionLease, storeTimeoutMs: durableStoreTimeoutMs, clock: options.clock });

  const sources: ToolSource[] = [];
  if (profile === 'server') {
    assertOptionsUnset(
      { webFetch, webSearch, sandbox },
      'the local tools, which come with defaultContext.capabilities.filesystem',
    );
  } else {
    const confineTo = profile === 'confined' ? options.defaultContext?.capabilities?.filesystem?.roots : undefined;
    // Logs contain other sessions' conversations and this session's approvals, so the file tools must not reach them.
    const exclude = [store, agentSessionRepository].flatMap((each) => each?.directory ?? []);
    sources.push(createGeneralAgentSource(), localTools({ webFetch, webSearch, sandbox, confineTo, exclude }));
  }
  if (mcpServers) sources.push(mcpTools(mcpServers));
  if (resolver) sources.push(resolver.source);

  const toolSources = [...sources, ...(options.toolSources ?? [])];
  const parts = {
    provider,
    fallbacks,
    toolSources,
    journal: createOptionalJournal(store),
    subagentJournal: createOptionalJournal(agentSessionRepository),
  };
  // The compiler cannot follow `Extras` through the destructuring, which leaves them in `core`.
  return { ...core, ...parts } as unknown as CoreOptions<Output> & Extras;
}

function assertOptionsUnset(options: Record<string, unknown>, needs: string): void {
  const name = Object.keys(options).find((key) => options[key] !== undefined);
  if (name) throw new SdkError('CONFIG_INVALID', `Options: "${name}" has no effect without ${needs}.`);
}
