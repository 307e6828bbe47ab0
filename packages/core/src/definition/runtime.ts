import { type Clock, createSystemClock } from '../base/clock.ts';
import { SdkError } from '../base/errors.ts';
import type { AgentMiddlewareConfig, Hooks } from '../contracts/extensions.ts';
import type { Journal } from '../contracts/journal.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { RateLimiter } from '../contracts/rate-limiter.ts';
import type { DefinitionSnapshot } from '../contracts/run-bundle.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import type { McpControl, ToolSource } from '../contracts/tool-source.ts';
import { combineMcpControls } from './combine-mcp-controls.ts';
import { findEnvironmentSecrets, MIN_SECRET_CHARS } from '../base/credentials.ts';
import { deepFreeze } from '../base/deep-freeze.ts';
import { parseOptions } from '../base/parse-options.ts';
import { createSecretRedactor, type SecretRedactor } from '../base/redactor.ts';
import { createSafeLogger } from '../base/safe-logger.ts';
import { type CompiledSchema, compileSchema } from '../schemas/compile-schema.ts';
import { FileLocks } from './file-locks.ts';
import { isToolAllowed } from './tool-filter.ts';
import { validateRestrictions } from './validate-restrictions.ts';
import { assertContextAllowed } from './confinement.ts';
import { describeDefinition, computeDigest } from './fingerprint.ts';
import { EphemeralJournal } from './ephemeral-journal.ts';
import { ModelDirectory } from './model-directory.ts';
import { type AgentOptions, agentOptions } from '../contracts/agent-options.ts';

/** An agent's validated options, in the form that the loop uses. All of its sessions share it. */
export interface AgentRuntime {
  options: AgentOptions;
  clock: Clock;
  logger: AgentLogger;
  redactor: SecretRedactor;
  journal: Journal;
  /** The tools that are known at creation and pass the filters. */
  tools: readonly ToolDefinition[];
  /** All tools by name, including the tools that the filters remove. */
  definedTools: ReadonlyMap<string, ToolDefinition>;
  sources: readonly ToolSource[];
  mcp: McpControl;
  hooks: Hooks;
  middleware: Required<AgentMiddlewareConfig>;
  output: CompiledSchema | undefined;
  /** If set, every filesystem root of a context must be inside one of these directories. */
  confinedRoots: readonly string[] | undefined;
  definition: DefinitionSnapshot;
  fingerprint: string;
  models: ModelDirectory;
  fileLocks: FileLocks;
  /** The `dependencies` that `resolveSession` returned for the session or its root. */
  dependencies?: unknown;
  /** The provider that `resolveSession` returned, unless it is the agent's or has the agent's key. */
  sessionProvider?: AgentOptions['provider'];
  /** Set by a worker that has `rateLimits`. */
  rateLimiter?: RateLimiter;
  /** Set by `replaySession`, in which a durable tool may receive recorded outcomes but must start no operation. */
  isReplay?: true;
}

const consoleLogger: AgentLogger = {
  debug() {},
  info() {},
  warn: (message, fields) => console.warn(`longhaul: ${message}`, fields ?? ''),
  error: (message, fields) => console.error(`longhaul: ${message}`, fields ?? ''),
};

export function buildRuntime(given: AgentOptions, { confine }: { confine: boolean }): AgentRuntime {
  parseOptions(agentOptions, given, 'Options');
  assertContextAllowed({ confinedRoots: undefined }, given.defaultContext);
  const options = copyOptions(given);
  const clock = options.clock ?? createSystemClock();
  const sources = [...(options.toolSources ?? [])];
  const owners = [options, ...(options.plugins ?? [])];
  const redactor = createAgentRedactor(options);
  const logger = createSafeLogger(options.logger ?? consoleLogger, redactor);
  const known = collectUniqueTools([...sources, ...owners]);
  const tools = Object.freeze(known.filter((tool) => isToolAllowed(options, tool)));
  validateRestrictions(options, known, logger);
  const output = options.outputFormat && compileSchema(options.outputFormat, '"outputFormat"');
  // Model middleware and providers receive these schemas, and every session shares them.
  deepFreeze([output?.jsonSchema, tools.map((tool) => tool.inputSchema)]);
  const definition = redactor.redact(describeDefinition(options, tools, output?.jsonSchema));
  return {
    options,
    clock,
    logger,
    redactor,
    journal: options.journal ?? new EphemeralJournal(),
    tools,
    definedTools: new Map(known.map((tool) => [tool.name, tool])),
    sources,
    mcp: combineMcpControls(sources),
    hooks: mergeHooks(owners),
    middleware: {
      model: owners.flatMap((owner) => owner.middleware?.model ?? []),
      tool: owners.flatMap((owner) => owner.middleware?.tool ?? []),
    },
    output,
    confinedRoots: confine ? options.defaultContext?.capabilities?.filesystem?.roots : undefined,
    definition,
    fingerprint: computeDigest(definition),
    models: new ModelDirectory(options, clock),
    fileLocks: new FileLocks(clock, options.toolConcurrency?.fileLockTimeoutMs),
  };
}

const PLAIN_OPTIONS = [
  'defaultContext',
  'providerOptions',
  'permissionRules',
  'allowedTools',
  'disallowedTools',
  'toolSourcePolicy',
  'agents',
  'limits',
  'tokenBudget',
] as const;

/** Copies and freezes the plain-data options, because every session shares them. */
function copyOptions(given: AgentOptions): AgentOptions {
  const data = Object.fromEntries(PLAIN_OPTIONS.map((name) => [name, given[name]]));
  return { ...given, ...deepFreeze(structuredClone(data)), guardrails: given.guardrails?.slice() };
}

function collectUniqueTools(owners: { tools?: readonly ToolDefinition[] }[]): ToolDefinition[] {
  const tools = new Map<string, ToolDefinition>();
  for (const tool of owners.flatMap((owner) => owner.tools ?? [])) {
    // A host's own tool replaces a built-in tool of the same name.
    if (tools.has(tool.name) && tools.get(tool.name)?.source !== 'builtin') {
      throw new SdkError('CONFIG_INVALID', `Two tools are named "${tool.name}". Rename one.`);
    }
    tools.set(tool.name, tool);
  }
  return [...tools.values()];
}

function mergeHooks(owners: { hooks?: Hooks }[]): Hooks {
  const merged: Record<string, unknown[]> = {};
  for (const [event, callbacks] of owners.flatMap((owner) => Object.entries(owner.hooks ?? {}))) {
    if (callbacks?.length) merged[event] = [...(merged[event] ?? []), ...callbacks];
  }
  return merged;
}

function createAgentRedactor(options: AgentOptions): SecretRedactor {
  const { provider, fallbacks = [], toolSources = [], journal, subagentJournal } = options;
  const credentialOwners = [
    provider,
    ...fallbacks.map((each) => each.provider),
    ...toolSources,
    journal,
    subagentJournal,
  ];
  const environment = findEnvironmentSecrets(options.defaultContext?.environment);
  const lists = [() => environment, ...credentialOwners.flatMap((holder) => holder?.secrets?.bind(holder) ?? [])];
  return createSecretRedactor(() => {
    const secrets = options.redactor?.secrets().slice() ?? [];
    for (const list of lists) for (const secret of list()) if (secret.length >= MIN_SECRET_CHARS) secrets.push(secret);
    return secrets;
  });
}
