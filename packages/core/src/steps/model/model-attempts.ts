import type { FallbackTarget } from '../../contracts/agent-options.ts';
import { estimateTokens } from '../../scope/token-meter.ts';
import type { ReportedUsage } from '../../contracts/durable-events.ts';
import { type ErrorInfo, fromErrorInfo, toErrorInfo } from '../../base/errors.ts';
import type { ModelCallContext, ModelRequest, ModelResponse, RetryOptions } from '../../contracts/provider.ts';
import type { Usage } from '../../contracts/usage.ts';
import { sleep } from '../../base/async.ts';
import { findInterruptingSteer } from '../../state/queries.ts';
import { assertWithinLimits, hasCostLimit } from '../../scope/limits.ts';
import { getCurrentModel } from '../../scope/settings.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import { RateLimitedAttempt } from './rate-limited-attempt.ts';
import { getRetryOptions } from '../../scope/request-delay.ts';
import { canWaitForOutage, OutageInterruption } from './outage.ts';
import { getRefusalDetails } from './refusal.ts';
import type { DeltaCallbacks } from './relay-deltas.ts';
import type { Operation } from '../../request/operation.ts';

/** After an outage, how long the fallback that answered is tried first. */
const FALLBACK_MS = 5 * 60_000;

export const IGNORE_DELTAS: DeltaCallbacks = { onText() {}, onThinking() {} };

/** The target of one attempt. */
interface AttemptTarget {
  target: FallbackTarget;
  /** True if a later target has `onRefusal`. */
  hasRefusalFallback: boolean;
}

/** One logical model call, which may take several attempts. */
export interface ModelCall<Result> {
  purpose?: ModelRequest['purpose'];
  /** Call only this target. Default: the session's model, then the fallbacks. */
  target?: FallbackTarget;
  /** Builds the request for one attempt, with the callbacks that receive its deltas. */
  prepareRequest(target: FallbackTarget): Promise<{ request: ModelRequest } & DeltaCallbacks>;
  /** Must record `model_request_completed`, unless it throws. */
  acceptResponse(response: ModelResponse, usage: ReportedUsage, attempt: AttemptTarget): Promise<Result>;
  /** Called when no retry or fallback is left. Resolves true if it has changed the request, which is then sent again. */
  repairRequest?(error: unknown, target: FallbackTarget): Promise<boolean>;
  /** Returns the text that the open attempt has streamed. */
  getPartialText?(): string;
}

/**
 * Calls the model, as the only retry layer: logs each attempt, backs off between attempts, and then tries the
 * fallbacks.
 */
export async function callWithRetries<Result>(
  run: ActiveRequest,
  operation: Operation,
  call: ModelCall<Result>,
): Promise<Result> {
  const { log, session } = run;
  const { clock, options, redactor, logger } = session.agent;
  const targets: FallbackTarget[] = [
    { provider: options.provider, model: getCurrentModel(session) },
    ...(options.fallbacks ?? []),
  ];
  // An active fallback replaces only the session's model, so it is ignored if the request sets `model`.
  const active = run.state.input.settings?.model === undefined ? log.state.fallback : undefined;
  // The agent's fallbacks may have changed since the event was logged.
  const first =
    active && clock.now() < active.until && targets[active.index]?.model === active.model ? active.index : 0;
  let remaining = call.target ? [call.target] : [...targets.slice(first), ...targets.slice(0, first)];
  let isOutage = false;
  /** The latest error that a later attempt may recover from. */
  let recoverable: ErrorInfo | undefined;

  for (let attempt = 1, tries = 1; ; attempt++) {
    // `remaining` is never empty, because the last target's failure is thrown.
    const target = remaining[0] as FallbackTarget;
    const refusalFallback = remaining.find(({ onRefusal }, index) => index > 0 && onRefusal);
    const outcome = await attemptOnce(run, operation, call, {
      target,
      hasRefusalFallback: refusalFallback !== undefined,
    });
    if ('result' in outcome) {
      const index = targets.indexOf(target);
      if (isOutage)
        log.recordEvent('fallback_activated', { index, model: target.model, until: clock.now() + FALLBACK_MS });
      return outcome.result;
    }

    const error = redactor.redact(toErrorInfo(outcome.error, 'PROVIDER_ERROR'));
    const failureClass = (error.failureClass ??= 'unknown');
    const forbidsRetry =
      outcome.error instanceof Object && 'retryable' in outcome.error && outcome.error.retryable === false;
    const isRetryable = !forbidsRetry && (failureClass === 'rate_limited' || failureClass === 'transient');
    if (isRetryable) recoverable = error;
    // A request that resumes after an outage makes one attempt for each target, to limit the load on the provider.
    const mayRetry = isRetryable && !(run.state.delay && canWaitForOutage(run));
    const delayMs = mayRetry ? getBackoffMs(error, tries, target.provider.retry, clock.random()) : undefined;
    const isUnavailable = ['quota', 'rate_limited', 'transient'].includes(failureClass);
    const isRefusal = getRefusalDetails(outcome.error)?.refused === 'content';
    const fallback = isUnavailable ? remaining[1] : isRefusal ? refusalFallback : undefined;
    const next = delayMs === undefined ? fallback : target;
    const outage = !next && isUnavailable && canWaitForOutage(run) ? recoverable : undefined;
    // `retry` also tells readers to discard the streamed text, which is also required before a repair or an outage
    // wait.
    const announced =
      next ??
      ((outage || isRefusal || failureClass === 'context_overflow') && call.getPartialText?.() ? target : undefined);
    const retry = announced && { attempt, model: announced.model, failureClass, delayMs: delayMs ?? 0 };
    log.recordEvent(
      'model_request_failed',
      { ...outcome.callUsage, error, retry },
      { modelAttemptId: run.state.attempt?.id },
    );

    if (!next) {
      if (outage) {
        operation.throwIfCancelled();
        throw new OutageInterruption(outage);
      }
      if (await call.repairRequest?.(outcome.error, target)) continue;
      throw fromErrorInfo(error);
    }
    logger.info('Retrying the model call', { sessionId: log.state.sessionId, ...retry, error: error.message });
    tries = next === target ? tries + 1 : 1;
    isOutage ||= isUnavailable && next !== target;
    remaining = remaining.slice(remaining.indexOf(next));
    await log.commitEvents();
    if (delayMs) await sleep(clock, delayMs, operation.signal);
  }
}

/** Returns the delay before the next attempt on the same target, or `undefined` if there should be none. */
function getBackoffMs(
  { retryAfterMs }: ErrorInfo,
  tries: number,
  options: RetryOptions | undefined,
  random: number,
): number | undefined {
  const { maxAttempts, baseDelayMs, maxDelayMs } = getRetryOptions(options);
  if (tries >= maxAttempts || (retryAfterMs ?? 0) > maxDelayMs) return undefined;
  const jittered = Math.min(maxDelayMs, baseDelayMs * 2 ** (tries - 1)) * (0.5 + random / 2);
  return Math.round(Math.max(jittered, retryAfterMs ?? 0));
}

/** Makes one attempt. Returns a failure with the attempt still open in the log. Records and throws a cancellation. */
async function attemptOnce<Result>(
  run: ActiveRequest,
  operation: Operation,
  call: ModelCall<Result>,
  attemptTarget: AttemptTarget,
): Promise<{ result: Result } | { error: unknown; callUsage: ReportedUsage }> {
  const { log } = run;
  const { target } = attemptTarget;
  const { models, middleware, logger, rateLimiter: limiter, sessionProvider } = run.session.agent;
  if (hasCostLimit(run.session, run.state)) await models.assertPriced(target, operation.signal);
  assertWithinLimits(run.session, run.state, 'before');
  const { request, onText, onThinking, onToolInput } = await call.prepareRequest(target);
  operation.throwIfCancelled();

  const { provider, model } = target;
  const { signal } = operation;
  // The meter caches the size of the context array, of which a turn's `messages` is a copy.
  const estimateInputTokens = (): number =>
    Math.round(
      run.session.meter.estimateRequestTokens(call.purpose ? request : { ...request, messages: log.state.context }),
    );
  const rateLimited =
    limiter &&
    (await RateLimitedAttempt.reserveFirstCall(
      {
        limiter,
        provider,
        isSessionProvider: provider === sessionProvider,
        log,
        signal,
        inputTokens: estimateInputTokens(),
      },
      request,
    ));

  const modelAttemptId = log.createId('try');
  log.recordEvent('model_request_started', { provider: provider.id, model, purpose: call.purpose }, { modelAttemptId });
  await log.commitEvents();
  while (log.writer.leaseRecovery?.isNeeded) await log.writer.leaseRecovery.run();
  log.assertHeld();

  let reported: Usage | undefined;
  const resolveUsage = async (response?: ModelResponse): Promise<ReportedUsage> => {
    const counted = response?.usage ?? reported;
    const usage = counted && (await models.completeUsage(target, counted, operation.signal, response?.contextTokens));
    if (!response || (usage && !usage.incomplete)) return { usage };
    const estimated = {
      inputTokens: estimateInputTokens(),
      outputTokens: estimateTokens(JSON.stringify(response.content)),
    };
    return { usage, estimate: await models.completeUsage(target, estimated, operation.signal) };
  };
  const context: ModelCallContext = {
    signal,
    logger,
    onText,
    onThinking,
    onToolInput,
    onUsage: (usage) => (reported = usage),
  };
  const generate = middleware.model.reduceRight<(request: ModelRequest) => Promise<ModelResponse>>(
    (next, wrap) => async (outer) => wrap({ ...outer, signal }, (inner = outer) => next(inner)),
    async (inner) => (rateLimited ?? provider).generate(inner, context),
  );

  let response: ModelResponse | undefined;
  try {
    operation.throwIfCancelled();
    response = await operation.waitUntilSettled(generate(request));
    const callUsage = await resolveUsage(response);
    operation.throwIfCancelled();
    return { result: await call.acceptResponse(response, callUsage, attemptTarget) };
  } catch (error) {
    if (run.state.attempt?.id !== modelAttemptId) throw error;
    const callUsage = await resolveUsage(response);
    if (!operation.reason) return { error, callUsage };
    const reason = getAbortReason(run, operation);
    const partialText = reason === 'handoff' ? undefined : call.getPartialText?.() || undefined;
    log.recordEvent('model_request_aborted', { ...callUsage, reason, partialText }, { modelAttemptId });
    throw operation.reason;
  } finally {
    rateLimited?.releaseUnused();
  }
}

function getAbortReason(run: ActiveRequest, operation: Operation): 'handoff' | 'steered' | 'aborted' {
  if (operation.reason === run.haltReason) return 'handoff';
  return !run.state.ending && findInterruptingSteer(run.log.state) ? 'steered' : 'aborted';
}
