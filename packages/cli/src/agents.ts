import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Agent, createAgent, PermissionMode, SdkError } from '@longhaul/sdk';
import { toFailure } from './exit-codes.ts';
import { type Flags, UsageError } from './flags.ts';

export interface LoadedAgents {
  /** The default export comes first. */
  agents: Agent[];
  /** Command-line arguments that load the same agents from any working directory. */
  args: string[];
}

const DEFAULT_MODELS = { ANTHROPIC_API_KEY: 'anthropic:claude-sonnet-5-5', OPENAI_API_KEY: 'openai:gpt-6-luna' };

/** Loads the agents for `--agent`: a module's exports, or the local profile for a directory. */
export async function loadAgents(rawValue: string, flags: Flags): Promise<LoadedAgents> {
  const path = resolve(rawValue);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`--agent: there is no module or directory at ${path}.`);
  if (flags.model && !stats.isDirectory()) {
    throw new UsageError(`--model requires --agent to be a directory; ${path} is a module, which sets its own model.`);
  }
  const { agents, args } = stats.isDirectory() ? createLocalAgent(path, flags.model) : await importAgents(path);
  const mode = flags['permission-mode'];
  if (mode === undefined) return { agents, args };

  const modes = Object.values(PermissionMode);
  const permissionMode = modes.find((known) => known === mode);
  if (!permissionMode)
    throw new UsageError(`--permission-mode must be one of ${modes.join(', ')}; received "${mode}".`);
  return {
    agents: agents.map((agent) => agent.extend({ permissionMode })),
    args: [...args, '--permission-mode', mode],
  };
}

function createLocalAgent(directory: string, rawValue = process.env.LONGHAUL_MODEL): LoadedAgents {
  const choice = rawValue || Object.entries(DEFAULT_MODELS).find(([variable]) => process.env[variable])?.[1];
  if (!choice) {
    throw new SdkError(
      'PROVIDER_KEY_MISSING',
      'The local profile needs a model. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or pass --model or --agent <module>.',
    );
  }
  const [, type, model] = /^([^:]+):(.+)$/.exec(choice) ?? [];
  if (!type || !model)
    throw new UsageError(
      `--model must be provider:name, such as ${DEFAULT_MODELS.OPENAI_API_KEY}; received "${choice}".`,
    );
  const agent = createAgent({
    id: 'local',
    // The directory is part of the definition, so that a command approved for one never runs in another.
    revision: directory,
    provider: { type },
    model,
    // The text is part of the stored fingerprint: changing it prevents existing sessions from resuming.
    systemPrompt: `You work for a user at a terminal, in the folder ${directory}. Answer briefly, in plain text.`,
    defaultContext: { capabilities: { filesystem: { roots: [directory] } } },
  });
  return { agents: [agent], args: ['--agent', directory, '--model', choice] };
}

async function importAgents(path: string): Promise<LoadedAgents> {
  const exported: Record<string, unknown> = await import(pathToFileURL(path).href).catch((cause: unknown) => {
    throw new SdkError('CONFIG_INVALID', `--agent: ${path} failed to load: ${toFailure(cause).message}`, { cause });
  });
  const agents = [...new Set([exported.default, ...Object.values(exported)].flat().filter(isAgent))];
  if (agents.length > 0) return { agents, args: ['--agent', path] };
  throw new SdkError('CONFIG_INVALID', `--agent: ${path} exports no agent. Add: export default createAgent({ ... })`);
}

function isAgent(value: unknown): value is Agent {
  return value instanceof Object && 'gateway' in value && 'extend' in value;
}
