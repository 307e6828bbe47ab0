import { findEnvironmentSecrets, MIN_SECRET_CHARS } from '../base/credentials.ts';
import { isPlainData } from '../base/json.ts';
import type { SessionResolution } from '../contracts/session-resolution.ts';
import { combineMcpControls } from './combine-mcp-controls.ts';
import type { AgentRuntime } from './runtime.ts';

const MAX_SCAN_DEPTH = 4;
const MAX_SCANNED_VALUES = 10_000;

/** Returns the runtime of one session. Its definition and fingerprint stay the agent's. */
export function applyResolution(agent: AgentRuntime, resolution: SessionResolution): AgentRuntime {
  const { options } = agent;
  const { provider = options.provider, model = options.model, systemPrompt = options.systemPrompt } = resolution;
  const sources = [...agent.sources, ...(resolution.toolSources ?? [])];
  // A fallback on the agent's own provider must not use the agent's credentials for this session.
  const fallbacks = options.fallbacks?.map((each) =>
    each.provider === options.provider ? { ...each, provider } : each,
  );
  const agentKeys = options.provider.secrets?.() ?? [];
  const isAgentAccount = provider === options.provider || provider.secrets?.().some((key) => agentKeys.includes(key));
  return {
    ...agent,
    sessionProvider: isAgentAccount ? undefined : provider,
    options: { ...options, provider, model, systemPrompt, fallbacks, resolveSession: undefined },
    sources,
    mcp: combineMcpControls(sources),
    dependencies: resolution.dependencies,
  };
}

/** Returns a function that lists the current credentials of `resolution`, which can change when a token is refreshed. */
export function createSecretLister({ provider, toolSources = [], dependencies }: SessionResolution): () => string[] {
  const fixedSecrets = findDependencySecrets(dependencies);
  const owners = [provider, ...toolSources];
  return () => [
    ...fixedSecrets,
    ...owners.flatMap((owner) => owner?.secrets?.() ?? []).filter((secret) => secret.length >= MIN_SECRET_CHARS),
  ];
}

/** Finds credentials in `dependencies` by key name and in URLs. It calls no getter and enters no class instance. */
function findDependencySecrets(dependencies: unknown): string[] {
  const secrets: string[] = [];
  const queue: [name: string, value: unknown, depth: number][] = [['', dependencies, 0]];
  for (const [name, value, depth] of queue) {
    if (typeof value === 'string') secrets.push(...findEnvironmentSecrets({ [name]: value }));
    if (depth === MAX_SCAN_DEPTH || !isPlainData(value)) continue;
    for (const key of Object.keys(value).slice(0, MAX_SCANNED_VALUES - queue.length)) {
      queue.push([Array.isArray(value) ? name : key, Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1]);
    }
  }
  return secrets;
}
