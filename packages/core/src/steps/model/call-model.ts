import { SdkError } from '../../base/errors.ts';
import { abandonTurn, endRequest } from '../../log/end-request.ts';
import { delayRequest } from '../../scope/request-delay.ts';
import { OutageInterruption } from './outage.ts';
import { type ActiveRequest, SteerInterruption } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { findStopReason } from '../../request/stop-policy.ts';
import { assertWithinLimits } from '../../scope/limits.ts';
import { findInterruptingSteer, getRequestInputs } from '../../state/queries.ts';
import { acceptResponse } from './accept-response.ts';
import { buildRequest } from './build-request.ts';
import { fitContext } from './compaction.ts';
import { HistoryRepair } from './history-repair.ts';
import { callWithRetries, IGNORE_DELTAS, type ModelCall } from './model-attempts.ts';
import { RefusedResponseError } from './refusal.ts';
import { relayDeltas } from './relay-deltas.ts';
import { relayPartials } from './relay-partials.ts';

/**
 * The limit on consecutive responses truncated inside a tool call, since a model tends to repeat the truncated call.
 */
const MAX_TRUNCATIONS = 3;

/** Starts a turn, and stages the model's response with the calls that it asks for. */
export async function callModel(run: ActiveRequest): Promise<void> {
  const { log, session, state } = run;
  if (state.truncations >= MAX_TRUNCATIONS) {
    throw new SdkError(
      'OUTPUT_TRUNCATED',
      `The model ran out of output tokens inside a tool call ${MAX_TRUNCATIONS} times in a row. Raise maxOutputTokens.`,
    );
  }
  const operation = run.beginOperation({ steer: true, handoff: true, timed: true });
  try {
    if (session.agent.sources.length > 0) await session.toolRegistry.discoverTools(run.createToolScope(operation));
    const stop = await findStopReason(run, operation);
    operation.throwIfCancelled();
    if (stop && state.deferredCalls.size > 0) {
      throw new SdkError(
        'RUN_LIMIT_EXCEEDED',
        `The model was not called: "stopReason" is ${stop.stopReason}. ${stop.stopDetail ?? ''}`.trim(),
      );
    }
    if (stop) return endRequest(log, 'request_stopped', stop);
    // A steer that arrived during the awaits above must join the conversation before this turn.
    if (getRequestInputs(log.state).length > 0) return;

    assertWithinLimits(run.session, run.state, 'before');
    session.toolRegistry.extendPrompt();
    run.authorizedCalls.clear();
    log.recordEvent('turn_started', { turn: state.turns + 1 }, { turnId: log.createId('turn') });
    await callWithRetries(run, operation, createTurnCall(run, operation));
    assertWithinLimits(run.session, run.state, 'after');
  } catch (error) {
    if (error instanceof OutageInterruption) {
      abandonTurn(log);
      return delayRequest(session, 'provider', error.failure);
    }
    if (!(error instanceof SteerInterruption)) throw error;
    if (state.turn) log.recordEvent('turn_aborted', { inputId: findInterruptingSteer(log.state)?.id });
  } finally {
    operation.endOperation();
  }
}

function createTurnCall(run: ActiveRequest, operation: Operation): ModelCall<void> {
  const { log, session } = run;
  const withholdsDeltas = run.guardrails.some((guardrail) => guardrail.stage === 'output' && !guardrail.flagOnly);
  let repair: HistoryRepair | undefined;
  let callIds: (string | undefined)[] = [];

  return {
    async prepareRequest(target) {
      await fitContext(run, operation, target);
      callIds = [];
      const request = buildRequest(run, target);
      if (withholdsDeltas) return { request, ...IGNORE_DELTAS };
      const { streamPartials } = session.agent.options;
      return {
        request,
        ...(streamPartials ? await relayPartials(run, operation, callIds) : relayDeltas(session, operation)),
      };
    },
    acceptResponse(response, usage, { target, hasRefusalFallback }) {
      // A second consecutive refusal may be caused by the history, in which case every later response would also be a
      // refusal.
      const suspectsHistory = log.state.wasLastResponseRefused && !repair?.hasSearched;
      if (response.finishReason === 'refusal' && (hasRefusalFallback || suspectsHistory)) {
        throw new RefusedResponseError(target.model, response.finishDetail);
      }
      return acceptResponse(run, operation, response, usage, callIds);
    },
    getPartialText: () => session.broadcaster.getEmittedText('content'),
    repairRequest: (error, target) => (repair ??= new HistoryRepair(run, operation)).repairRequest(error, target),
  };
}
