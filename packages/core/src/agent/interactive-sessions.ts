import { parseAttributes, type SessionAttributes } from '../contracts/tenancy.ts';
import { getAttributes } from '../log/tenancy.ts';
import { type CreateSessionOptions, type ResumeOptions, resumeOptions } from '../contracts/request-options.ts';
import { parseOptions } from '../base/parse-options.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { recordFork } from '../log/fork.ts';
import { setSessionEnvironment } from '../scope/settings.ts';
import { AgentSession } from '../session/agent-session.ts';
import type { LiveSession } from '../session/live-session.ts';
import { toPolicy } from '../session/request-options.ts';
import { findContinuableRequest } from '../session/resume-preconditions.ts';
import { isFirstPass } from '../session/session-driver.ts';
import type { ISession } from '../session/session.ts';
import type { RequestPhase, SessionState } from '../state/state.ts';
import type { SessionPool } from './session-pool.ts';

/** A request in one of these phases can be streamed without recovery. */
const READY_PHASES: readonly RequestPhase[] = ['accepted', 'suspended', 'decided', 'prepared'];

/** Opens sessions as `ISession`s, which stay open until their caller closes them. */
export class InteractiveSessions {
  readonly #agent: AgentRuntime;
  readonly #pool: SessionPool;
  readonly #onReleased: () => Promise<void>;

  constructor(agent: AgentRuntime, pool: SessionPool, onReleased: () => Promise<void>) {
    this.#agent = agent;
    this.#pool = pool;
    this.#onReleased = onReleased;
  }

  createSession(options: CreateSessionOptions): Promise<ISession> {
    return this.#openSession(options.sessionId, 'new', parseAttributes(options, 'createSession()'));
  }

  async resumeSession(sessionId: string, options: ResumeOptions = {}): Promise<ISession> {
    parseOptions(resumeOptions, options, 'resumeSession()');
    return this.#openSession(
      sessionId ?? '',
      'existing',
      parseAttributes(options, 'resumeSession()'),
      async ({ scope: { log, subagents }, driver }) => {
        driver.policies.resumed = toPolicy(options);
        if (!options.action) driver.assertRecovered();
        driver.assertCanRun();
        const reopen = options.action && findContinuableRequest(log.state);
        if (reopen && !READY_PHASES.includes(reopen.phase)) {
          await driver.runSession({ reopen, recoverOnly: true, shouldRun: isFirstPass });
        }
        if (log.state.closed) log.recordEvent('session_reopened', {});
        if (!log.state.request) subagents.startRunnable();
      },
    );
  }

  forkSession(
    source: SessionState,
    sessionId: string | undefined,
    environment?: RuntimeContext['environment'],
  ): Promise<ISession> {
    return this.#openSession(sessionId, 'new', getAttributes(source), ({ scope }) => {
      recordFork(scope.log, source);
      if (environment) setSessionEnvironment(scope, environment);
    });
  }

  async #openSession(
    id: string | undefined,
    expect: 'new' | 'existing',
    attributes: SessionAttributes,
    prepare?: (session: Pick<LiveSession, 'scope' | 'driver'>) => Promise<void> | void,
  ): Promise<ISession> {
    const { options, models, clock } = this.#agent;
    // The price of a model from `resolveSession` is checked before its first call, not here.
    if (!options.resolveSession && (options.limits?.maxCostUsd ?? options.tokenBudget?.maxCostUsd) !== undefined) {
      for (const target of [options, ...(options.fallbacks ?? [])]) await models.assertPriced(target);
    }
    const { session, release } = await this.#pool.acquireSession(id ?? `session_${clock.uniqueId()}`, {
      expect,
      attributes,
      isInteractive: true,
      isProbablyNew: id === undefined,
      isNamed: id !== undefined,
      onReleased: this.#onReleased,
    });
    try {
      await session.scope.resolver?.resolveRuntime(session.scope);
      await prepare?.(session);
      await session.driver.runSessionStartHooks();
      await session.scope.log.commitEvents();
    } catch (error) {
      await release().catch(() => {});
      throw error;
    }
    return new AgentSession(session, (...source) => this.forkSession(...source));
  }
}
