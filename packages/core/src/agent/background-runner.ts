import { getErrorMessage, isSdkError } from '../base/errors.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { runUnattended } from '../session/run-unattended.ts';
import type { SessionState } from '../state/state.ts';
import { getWakeAt } from '../state/waits.ts';
import type { PooledSession, SessionPool } from './session-pool.ts';

/** The delay before another attempt, when another process holds the session or the store is unavailable. */
const RETRY_DELAY_MS = 2_000;

/** Runs the sessions of an agent's gateway as a worker would: after a command, at `wakeAt`, and after a crash. */
export class BackgroundRunner {
  readonly #agent: AgentRuntime;
  readonly #pool: SessionPool;
  /** The function that cancels each session's timer. */
  readonly #timers = new Map<string, () => void>();
  /** Replaced by `stop`, so that work which began before `stop` sets no new timer. */
  #activation: object | undefined;

  constructor(agent: AgentRuntime, pool: SessionPool) {
    this.#agent = agent;
    this.#pool = pool;
    pool.onSessionReleased = (state) => this.#setTimer(state.sessionId, getWakeAt(state));
  }

  /** Starts scheduling sessions, including the unfinished sessions of earlier processes. Idempotent. */
  start(): void {
    if (!this.#activation) this.#loadTimers((this.#activation = {}));
  }

  #loadTimers(activation: object): void {
    const { journal, options, logger, clock } = this.#agent;
    // Sessions without an owner may belong to another agent on the same store.
    if (options.id === undefined || this.#activation !== activation) return;
    journal.listWakeUps?.(options.id).then(
      (wakeUps) => {
        if (this.#activation !== activation) return;
        for (const { sessionId, wakeAt } of wakeUps)
          if (!this.#timers.has(sessionId)) this.#setTimer(sessionId, wakeAt);
      },
      (error: unknown) => {
        logger.warn('The stored timers could not be listed', { error: getErrorMessage(error) });
        if (this.#activation === activation)
          clock.setTimer(RETRY_DELAY_MS, () => this.#loadTimers(activation), { unref: true });
      },
    );
  }

  stop(): void {
    this.#activation = undefined;
    for (const cancelTimer of this.#timers.values()) cancelTimer();
    this.#timers.clear();
  }

  /** Schedules a session that is not open in this process, from its stored `state`. */
  scheduleSession(state: SessionState): void {
    const { sessionId, request } = state;
    if (this.#pool.findScope(sessionId)) return;
    const isInterrupted = request && (request.ending ?? (request.phase !== 'suspended' && request.phase !== 'blocked'));
    this.#setTimer(sessionId, isInterrupted ? 0 : getWakeAt(state));
  }

  /** Opens a session after its lease is released, in case the lease holder has not read the inbox by then. */
  scheduleRetry(sessionId: string): void {
    this.#setTimer(sessionId, this.#agent.clock.now() + RETRY_DELAY_MS);
  }

  /** Waits for `work`, and then releases `pooled`. Failures are logged, because no caller is waiting. */
  releaseAfter({ session, release }: PooledSession, work: Promise<void> | undefined): void {
    const logFailure = (error: unknown): void => this.logFailure(session.scope.log.state.sessionId, error);
    void Promise.resolve(work).catch(logFailure).then(release).catch(logFailure);
  }

  #setTimer(sessionId: string, wakeAt: number | undefined): void {
    const { clock } = this.#agent;
    this.#timers.get(sessionId)?.();
    this.#timers.delete(sessionId);
    if (wakeAt === undefined || !this.#activation) return;
    const wakeSession = (): void => void this.#wakeSession(sessionId);
    this.#timers.set(sessionId, clock.setTimer(Math.max(0, wakeAt - clock.now()), wakeSession, { unref: true }));
  }

  async #wakeSession(sessionId: string): Promise<void> {
    this.#timers.delete(sessionId);
    try {
      const pooled = await this.#pool.acquireSession(sessionId, {
        expect: 'existing',
        isNamed: false,
        commandOnly: true,
      });
      // The caller of an `ISession` starts its requests.
      this.releaseAfter(pooled, pooled.session.scope.joinsSubagents ? runUnattended(pooled.session) : undefined);
    } catch (error) {
      if (isSdkError(error, 'SESSION_NOT_FOUND')) return;
      if (!isSdkError(error) || !/^DURABLE_(EXECUTION_LEASE_CONFLICT|STORE_(UNAVAILABLE|TIMEOUT))$/.test(error.code)) {
        return this.logFailure(sessionId, error);
      }
      this.scheduleRetry(sessionId);
    }
  }

  logFailure(sessionId: string, error: unknown): void {
    this.#agent.logger.error('The session stopped', { sessionId, error: getErrorMessage(error) });
  }
}
