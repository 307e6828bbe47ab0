import { findDueNotifications, sendNotifications } from '../scope/team-approvals.ts';
import { fromErrorInfo, SdkError } from '../base/errors.ts';
import type { DurableEventData } from '../contracts/durable-events.ts';
import { acceptNextRequest } from '../log/accept-input.ts';
import { fireDueTimers } from '../log/timers.ts';
import { watchTimers } from '../loop/watch-timers.ts';
import { recoverRequest } from '../loop/recover-request.ts';
import { runRequest } from '../loop/run-request.ts';
import { ActiveRequest, type RequestScope } from '../request/active-request.ts';
import { runHooks } from '../scope/hooks.ts';
import type { RequestPolicy } from '../contracts/request-options.ts';
import { canRunSubagents, hasRunnableRequest } from '../state/queries.ts';
import type { RequestPhase, RequestState } from '../state/state.ts';
import { RequestPolicies } from './request-policies.ts';
import {
  adoptDefinition,
  assertNoRecoveryNeeded,
  assertPolicySupplied,
  createRecoveryRequiredError,
} from './resume-preconditions.ts';

const RESUMED_AFTER: Partial<Record<RequestPhase, DurableEventData['request_resumed']['after']>> = {
  running: 'takeover',
  handed_off: 'handoff',
  suspended: 'decision',
  decided: 'decision',
};

export interface RunSessionOptions {
  /** Checked before each pass of the loop, with the number of passes so far. Default: always true. */
  shouldRun?(passCount: number): boolean;
  /** A request to run first even if it is suspended, blocked or stopped, because the caller asked to continue it. */
  reopen?: RequestState;
  /** Also run, and wait for, the subagents of a request that has suspended or ended. */
  joinSubagents?: boolean;
  /** Only settle the calls that an earlier process left unfinished, and leave the request ready to run. */
  recoverOnly?: boolean;
  /** True on a worker and in the gateway, where `onDefinitionChange` defaults to `compatible`. */
  isUnattended?: boolean;
  /** Refuse a request that was taken over this many times without progress. */
  maxTakeovers?: number;
  /** Called synchronously with each request that this call starts. */
  onStart?(request: RequestState): void;
}

/** A `shouldRun` for callers that run exactly one pass. */
export function isFirstPass(passCount: number): boolean {
  return passCount === 0;
}

/** Starts the loop of a session, which no other code may do. Checks the preconditions, and runs one pass at a time. */
export class SessionDriver {
  readonly policies = new RequestPolicies();
  readonly #scope: RequestScope;
  readonly #isResumed: boolean;
  /** `finished` settles after the pass's last commit. */
  #pass: { request: ActiveRequest; finished: Promise<void> } | undefined;
  #startHooks: Promise<unknown> | undefined;

  constructor(scope: RequestScope) {
    this.#scope = scope;
    this.#isResumed = scope.log.state.identity !== undefined;
  }

  /** The request that the loop is working on. */
  get active(): ActiveRequest | undefined {
    return this.#pass?.request;
  }

  get hasRunStartHooks(): boolean {
    return this.#startHooks !== undefined;
  }

  /** Runs the `SessionStart` hooks. Later calls return the same promise. */
  runSessionStartHooks(): Promise<unknown> {
    return (this.#startHooks ??= runHooks(this.#scope, 'SessionStart', { isResume: this.#isResumed }));
  }

  getPolicy(request: RequestState): RequestPolicy {
    const { parent } = this.#scope;
    if (parent) return { guardrails: parent.policy.guardrails };
    return (request.input.policies ?? request.input.settings?.outputSchema) ? this.policies.getPolicy(request) : {};
  }

  /** Throws if an earlier process stopped in the middle of a request, which needs `action: 'continue'`. */
  assertRecovered(): void {
    if (!this.#pass) assertNoRecoveryNeeded(this.#scope);
  }

  /** Throws unless this agent's definition and policies may run the open request. Logs a changed definition. */
  assertCanRun({ isUnattended }: RunSessionOptions = {}, request = this.#scope.log.state.request): void {
    if (request) assertPolicySupplied(request, this.getPolicy(request));
    adoptDefinition(this.#scope, request, isUnattended ? 'compatible' : 'refuse');
  }

  /**
   * Runs requests, the open one and then queued ones, until `shouldRun` is false or none can run. Concurrent calls
   * share the current pass. The first pass starts synchronously. Rejects if a request is blocked or the log fails.
   */
  async runSession(options: RunSessionOptions = {}): Promise<void> {
    const { log, lifecycle, subagents } = this.#scope;
    for (let passCount = 0; options.shouldRun?.(passCount) ?? true; passCount++) {
      const reopen = passCount === 0 ? options.reopen : undefined;
      if (lifecycle.isOpen && !this.#pass) fireDueTimers(this.#scope.log);
      if (this.#needsResolution(reopen, options)) await this.#resolveRuntime();
      if (this.#canRunRequest(reopen)) {
        await (this.#pass?.finished ?? this.#startPass(reopen, options));
      } else if (options.joinSubagents && lifecycle.isOpen && canRunSubagents(log.state)) {
        subagents.startRunnable();
        await subagents.waitUntilIdle();
      } else {
        break;
      }
    }
    // A pass whose request has stopped running is making its last commit.
    if (this.#pass && this.#pass.request.state.phase !== 'running') await this.#pass.finished;
    if (log.state.openDecisions.size === 0 || this.#pass || !lifecycle.isOpen) return;
    const dueDecisions = findDueNotifications(this.#scope);
    if (dueDecisions.length === 0) return;
    await sendNotifications(this.#scope, dueDecisions);
    await log.flushEvents();
  }

  /** Runs the loop until a request with `ending` set has recorded its terminal event. */
  completeTermination(): Promise<void> {
    return this.runSession({ shouldRun: () => this.#scope.log.state.request?.ending !== undefined });
  }

  /** Resolves when the current pass of the loop, if there is one, has finished. Never rejects. */
  async waitForPass(): Promise<void> {
    await this.#pass?.finished.catch(() => {});
  }

  /** Resolves when neither the loop nor a subagent is running. */
  async waitUntilIdle(): Promise<void> {
    while (this.#pass) await this.waitForPass();
    await this.#scope.subagents.waitUntilIdle();
  }

  #canRunRequest(reopen: RequestState | undefined): boolean {
    const { log, lifecycle, subagents } = this.#scope;
    // Terminating a request starts no new work, so it is allowed in a draining session.
    if (log.state.request?.ending) return !subagents.hasHaltedSubagents && lifecycle.status !== 'released';
    return lifecycle.isOpen && (reopen !== undefined || hasRunnableRequest(log.state));
  }

  /** Terminating a request runs no host code, so an abort works while `resolveSession` fails. */
  #needsResolution(reopen: RequestState | undefined, { joinSubagents }: RunSessionOptions): boolean {
    const { log, lifecycle, resolver } = this.#scope;
    if (!resolver?.isPending || !lifecycle.isOpen) return false;
    if (log.state.request?.ending) return false;
    return this.#canRunRequest(reopen) || (joinSubagents === true && canRunSubagents(log.state));
  }

  async #resolveRuntime(): Promise<void> {
    const { resolver, lifecycle } = this.#scope;
    await resolver?.resolveRuntime(this.#scope).catch((error: unknown) => {
      if (lifecycle.isOpen) throw error;
    });
  }

  #startPass(reopen: RequestState | undefined, options: RunSessionOptions): Promise<void> {
    const { log } = this.#scope;
    if (!log.state.request && !reopen) {
      this.assertCanRun(options);
      acceptNextRequest(log);
    }
    // `#canRunRequest` found an open request, a queued input or `reopen`.
    const state = (log.state.request ?? reopen) as RequestState;
    if (!state.ending) this.#recordStart(state, options);
    const request = new ActiveRequest(this.#scope, state, this.getPolicy(state));
    const finished = this.#runPass(request, options.recoverOnly ? recoverRequest : runRequest);
    this.#pass = { request, finished };
    options.onStart?.(state);
    return finished;
  }

  #recordStart(request: RequestState, options: RunSessionOptions): void {
    const { log } = this.#scope;
    const { maxTakeovers = Infinity } = options;
    if (request.phase === 'running' && request.takeovers >= maxTakeovers) {
      throw new SdkError(
        'DURABLE_SESSION_RECOVERY_REQUIRED',
        `Session "${log.state.sessionId}" was taken over ${maxTakeovers} times without progress, so it may be ` +
          "crashing its workers. Resume it with { action: 'continue' }, or abort it.",
      );
    }
    this.assertCanRun(options, request);
    this.#scope.resolver?.recordResolution(this.#scope);
    const ownerId = log.writer.lease?.ownerId;
    const after = RESUMED_AFTER[request.phase] ?? 'continue';
    if (request.phase === 'accepted') log.recordEvent('request_started', { ownerId });
    else log.recordEvent('request_resumed', { after, ownerId }, { requestId: request.id });
  }

  async #runPass(request: ActiveRequest, runLoop: (request: ActiveRequest) => Promise<void>): Promise<void> {
    const { log, subagents } = this.#scope;
    const { state } = request;
    try {
      // Awaited even without hooks, so that a steer sent in the same tick joins the first turn.
      await (state.ending
        ? undefined
        : this.runSessionStartHooks().catch((error: unknown) => request.endWithError(error)));
      if (!state.ending) subagents.startRunnable();
      await runLoop(request).finally(watchTimers(request));
      if (request.haltReason && state.phase === 'running') log.recordEvent('request_handed_off', {});
      await log.flushEvents();
      if (state.phase !== 'blocked' || state.ending) return;
      throw state.block?.code === 'DURABLE_TOOL_DIVERGED'
        ? fromErrorInfo(state.block)
        : createRecoveryRequiredError(this.#scope);
    } finally {
      this.#pass = undefined;
      this.policies.removeUnused(log.state);
    }
  }
}
