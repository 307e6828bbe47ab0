import * as core from '@longhaul/core';
import { type ComposableOptions, composeOptions } from './compose.ts';
import type { AgentOptions, PerSessionAgentOptions, SessionOptions } from './options.ts';

/** An immutable agent definition and the methods that run it. `Output` is the type of its structured answer. */
export interface Agent<Output = unknown> extends core.Agent<Output> {
  /** Returns a new agent with these options replaced, such as the store. */
  extend(overrides: ComposableOptions & { outputFormat?: never }): Agent<Output>;
  /** Returns a new agent with these options replaced. Its output type is inferred from the new `outputFormat`. */
  extend<const Format extends core.Schema>(overrides: ComposableOptions<Format>): Agent<core.InferSchema<Format>>;
}

// The compiler checks the tools once before it has inferred `Dependencies`, and every tool accepts `never`.
/** Defines an agent with settings for each session. The type of `dependencies` is inferred from `resolveSession`. */
export function createAgent<const Output extends core.Schema = core.Schema, Dependencies = never>(
  options: PerSessionAgentOptions<Output, Dependencies>,
): Agent<core.InferSchema<Output>>;
/** Defines an agent. It has the local tools only if `defaultContext` grants a filesystem. */
export function createAgent<const Output extends core.Schema = core.Schema, Dependencies = unknown>(
  options: AgentOptions<Output, Dependencies>,
): Agent<core.InferSchema<Output>>;
export function createAgent(options: ComposableOptions): Agent {
  return assembleAgent({ ...options });
}

function assembleAgent(given: ComposableOptions): Agent {
  const profile = given.defaultContext?.capabilities?.filesystem ? 'confined' : 'server';
  // Each overload's output type follows from the `outputFormat` that the merged options have.
  const extend = ((overrides: ComposableOptions) => assembleAgent({ ...given, ...overrides })) as Agent['extend'];
  return Object.assign(core.createAgent(composeOptions<core.Schema, object>(given, profile)), { extend });
}

const SESSION_OPTION_NAMES = ['sessionId', 'tenantId', 'title', 'metadata'] as const;

/** Starts a session in the local profile: where its context grants a filesystem, it has file, shell and web tools. */
export async function createSession<Dependencies = unknown>(
  options: SessionOptions<core.Schema, Dependencies>,
): Promise<core.ISession> {
  return core.createSession(composeOptions(options, 'local', ...SESSION_OPTION_NAMES));
}

/** Starts a session that has only the tools that it is given, and discovers nothing. */
export async function createServerSession<Dependencies = unknown>(
  options: SessionOptions<core.Schema, Dependencies>,
): Promise<core.ISession> {
  return core.createSession(composeOptions(options, 'server', ...SESSION_OPTION_NAMES));
}

/** Opens a stored session. One that stopped in the middle of a request needs `action: 'continue'`. */
export async function resumeSession<Dependencies = unknown>(
  options: AgentOptions<core.Schema, Dependencies> & core.ResumeSessionOptions,
): Promise<core.ISession> {
  return core.resumeSession(await composeForStoredSession(options, 'sessionId', 'tenantId', 'action', 'request'));
}

/** Starts a session from a copy of the stored session `sessionId`, which is only read. */
export async function forkSession<Dependencies = unknown>(
  options: AgentOptions<core.Schema, Dependencies> & core.ForkSessionOptions & { sessionId: string; tenantId?: string },
): Promise<core.ISession> {
  return core.forkSession(await composeForStoredSession(options, 'sessionId', 'tenantId', 'messageId', 'newSessionId'));
}

/** Runs one request in the local profile, and closes the agent. Throws if the request fails or needs an approval. */
export async function prompt<const Output extends core.Schema = core.Schema, Dependencies = unknown>(
  message: core.MessageContent,
  options: SessionOptions<Output, Dependencies> & { signal?: AbortSignal },
): Promise<core.PromptResult<core.InferSchema<Output>>> {
  return core.prompt(
    message,
    composeOptions<Output, core.CreateSessionOptions & { signal?: AbortSignal }>(
      options,
      'local',
      ...SESSION_OPTION_NAMES,
      'signal',
    ),
  );
}

/** Uses the profile that the session was created with, so that reopening a server session never adds shell tools. */
async function composeForStoredSession<Extras extends { sessionId: string }>(
  options: ComposableOptions & Extras,
  ...extras: (keyof Extras & string)[]
): Promise<core.AgentOptions & Extras> {
  const local = composeOptions<core.Schema, Extras>(options, 'local', ...extras);
  for await (const first of (await local.journal?.subscribe(options.sessionId)) ?? []) {
    const created = first.type === 'event' && first.event.type === 'session_created' ? first.event.data : undefined;
    if (!created || 'general-agent' in created.definition.sources) break;
    return composeOptions<core.Schema, Extras>(options, 'server', ...extras);
  }
  return local;
}
