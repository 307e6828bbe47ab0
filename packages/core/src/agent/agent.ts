import { SdkError } from '../base/errors.ts';
import type { SessionGateway } from '../contracts/gateway.ts';
import type { Journal } from '../contracts/journal.ts';
import type { MessageContent } from '../contracts/messages.ts';
import type { RateLimiter } from '../contracts/rate-limiter.ts';
import type { RunResult } from '../contracts/run-result.ts';
import type { InferSchema, Schema } from '../contracts/schema.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { DefinitionCandidate } from '../state/definition-conflicts.ts';
import { parseOptions } from '../base/parse-options.ts';
import type { SecretRedactor } from '../base/redactor.ts';
import { type InboxOptions, type WorkerSession, openWorkerSession } from '../session/worker-session.ts';
import {
  type CreateSessionOptions,
  createSessionOptions,
  type StopOptions,
  stopOptions,
  type ResumeOptions,
  type RunOptions,
} from '../contracts/request-options.ts';
import type { ISession } from '../session/session.ts';
import { BackgroundRunner } from './background-runner.ts';
import { InteractiveSessions } from './interactive-sessions.ts';
import { createLocalGateway } from './local-gateway.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';
import { runToStream, runToResult } from './perform-run.ts';
import { type AgentRunResume, createNewRun, createResumedRun, type SessionReference } from './runs.ts';
import { type AgentRuntime, buildRuntime } from '../definition/runtime.ts';
import { SessionPool } from './session-pool.ts';

/** An immutable agent definition with its run methods. `Output` is the type of its structured answer. */
export interface Agent<Output = unknown> extends AsyncDisposable {
  readonly id: string | undefined;
  /** Sends, decides, aborts and watches by session id, in this process. */
  readonly gateway: SessionGateway;
  /** Redacts this agent's credentials and its `redactor` option's secrets, for your own views of a stored log. */
  readonly redactor: SecretRedactor;
  /** Runs one request until it ends or suspends. It rejects only if the session cannot be opened or stored. */
  run(message: MessageContent, options?: RunOptions & { outputFormat?: undefined }): Promise<RunResult<Output>>;
  /** Runs one request, whose output type is inferred from its own `outputFormat`. */
  run<const Format extends Schema>(
    message: MessageContent,
    options?: RunOptions & { outputFormat?: Format },
  ): Promise<RunResult<InferSchema<Format>>>;
  /** Like `run`, but yields the request's events. Ending the iteration before the last event aborts the request. */
  stream(message: MessageContent, options?: RunOptions): AsyncGenerator<SessionStreamEvent, void, undefined>;
  createSession(options?: CreateSessionOptions): Promise<ISession>;
  resumeSession(sessionId: string, options?: ResumeOptions): Promise<ISession>;
  /** Hands off the open sessions and closes the tool sources. Rejects if a handoff could not be stored. */
  close(options?: StopOptions): Promise<void>;
}

/** An agent's internal interface. It uses methods, so that an agent from another copy of the package works too. */
export interface AgentInternals {
  runtime: AgentRuntime;
  interactive: InteractiveSessions;
  resume(session: SessionReference, resume: AgentRunResume): Promise<RunResult>;
  resumeStream(session: SessionReference, resume: AgentRunResume): AsyncGenerator<SessionStreamEvent, void, undefined>;
  openForWorker(
    sessionId: string,
    journal: Journal,
    subagentJournal: Journal,
    options: { rateLimiter?: RateLimiter } & InboxOptions,
  ): Promise<WorkerSession>;
}

const INTERNALS = Symbol.for('longhaul.agent');

export function getAgentInternals(agent: Agent): AgentInternals {
  const internals: AgentInternals | undefined = agent instanceof Object ? Reflect.get(agent, INTERNALS) : undefined;
  if (!internals)
    throw new SdkError(
      'CONFIG_INVALID',
      `"agent" must be a value returned by createAgent(); received ${typeof agent}.`,
    );
  return internals;
}

/** Defines an agent. Nothing is opened or called until it runs. */
export function createAgent<const Output extends Schema = Schema, Dependencies = unknown>(
  options: AgentOptions<Output, Dependencies>,
): Agent<InferSchema<Output>> {
  // The cast is safe: `Output` is inferred from `outputFormat`, and `Dependencies` from `resolveSession`.
  return assembleAgent(buildRuntime(options as AgentOptions, { confine: true }), false) as Agent<InferSchema<Output>>;
}

/** With `isTransient`, the agent exists only for its sessions, and closes its tool sources when the last session closes. */
export function assembleAgent(runtime: AgentRuntime, isTransient: boolean): Agent {
  const pool = new SessionPool(runtime);
  const runner = new BackgroundRunner(runtime, pool);
  const closeSources = async (): Promise<void> => {
    await Promise.all(runtime.sources.map(async (source) => source.close?.()));
  };
  const interactive = new InteractiveSessions(runtime, pool, async () => {
    if (isTransient && pool.isEmpty) await closeSources();
  });
  const agent: Agent = {
    id: runtime.options.id,
    gateway: createLocalGateway(runtime, pool, runner),
    redactor: runtime.redactor,
    // The output is parsed by the schema that its type is inferred from.
    run: (async (message: MessageContent, options: RunOptions = {}) =>
      runToResult(pool, createNewRun(runtime, message, options))) as Agent['run'],
    stream: (message, options = {}) => runToStream(pool, () => createNewRun(runtime, message, options)),
    createSession: async (options = {}) =>
      interactive.createSession(parseOptions(createSessionOptions, options, 'createSession()')),
    resumeSession: (sessionId, options) => interactive.resumeSession(sessionId, options),
    async close(options = {}) {
      runner.stop();
      await pool.handOffAll(parseOptions(stopOptions, options, 'close()')).finally(closeSources);
    },
    [Symbol.asyncDispose]: () => agent.close(),
  };
  const internals: AgentInternals = {
    runtime,
    interactive,
    resume: async (session, resume) => runToResult(pool, createResumedRun(session, resume)),
    resumeStream: (session, resume) => runToStream(pool, () => createResumedRun(session, resume)),
    openForWorker: (sessionId, journal, subagentJournal, { rateLimiter, ...inboxOptions }) =>
      openWorkerSession({ ...runtime, rateLimiter }, sessionId, journal, subagentJournal, inboxOptions),
  };
  return Object.defineProperty(agent, INTERNALS, { value: internals });
}

/** Resumes a stored session's request: answers its decisions, continues it after a crash, or aborts it. */
export async function resumeAgentRun<Output>(
  agent: Agent<Output>,
  session: SessionReference,
  resume: AgentRunResume,
): Promise<RunResult<Output>> {
  // The output is parsed by the agent's schema, from which `Output` is inferred.
  return getAgentInternals(agent).resume(session, resume) as Promise<RunResult<Output>>;
}

/** Like `resumeAgentRun`, but yields the request's events. */
export function resumeAgentRunStream(
  agent: Agent,
  session: SessionReference,
  resume: AgentRunResume,
): AsyncGenerator<SessionStreamEvent, void, undefined> {
  return getAgentInternals(agent).resumeStream(session, resume);
}

/** Opens or creates a session for a worker. The agent's `subagentJournal` option overrides `options.subagentJournal`. */
export function hostSession(
  agent: Agent,
  options: { sessionId: string; journal: Journal; subagentJournal?: Journal; rateLimiter?: RateLimiter } & InboxOptions,
): Promise<WorkerSession> {
  const internals = getAgentInternals(agent);
  const subagentJournal = internals.runtime.options.subagentJournal ?? options.subagentJournal ?? options.journal;
  return internals.openForWorker(options.sessionId, options.journal, subagentJournal, options);
}

/** Returns the data from which any process can determine which sessions `agent` can run. */
export function describeAgent(agent: Agent): DefinitionCandidate {
  const { fingerprint, definition, options } = getAgentInternals(agent).runtime;
  return { fingerprint, definition, onDefinitionChange: options.onDefinitionChange };
}
