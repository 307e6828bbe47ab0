import { stringify } from 'safe-stable-stringify';
import { SdkError, toErrorInfo } from '../base/errors.ts';
import type {
  Actor,
  DecisionAnswer,
  DecisionResolution,
  RunDecision,
  WholeDecisionAnswer,
} from '../contracts/permissions.ts';
import { groupCallsByTurn } from '../state/deferred-calls.ts';
import { assertVersion } from '../state/queries.ts';
import type { DecisionState, SessionState } from '../state/state.ts';
import type { SessionLog } from './session-log.ts';

type WholeAnswer = Extract<DecisionAnswer, WholeDecisionAnswer>;

/** Throws if `actor` may not answer `decision`. */
export type AssertMayDecide = (actor: Actor | undefined, decision: DecisionState) => void;

/** Stages the resolutions in `answer` that are not repeats. `deny` also ends the request. */
export function applyAnswer(
  log: SessionLog,
  { answer, actor }: { answer: DecisionAnswer; actor?: Actor },
  assertMayDecide?: AssertMayDecide,
): void {
  const { state } = log;
  const decisions = omitRepeats(state, 'decisions' in answer ? answer.decisions : expandAnswer(state, answer));
  if (decisions.length === 0) return;
  assertVersion(state, answer.expectedVersion);
  for (const { approvalId } of decisions) {
    const decision = state.openDecisions.get(approvalId);
    if (decision) assertMayDecide?.(actor, decision);
  }
  for (const decision of decisions) log.recordEvent('permission_resolved', actor ? { ...decision, actor } : decision);
  if ('decision' in answer && answer.decision === 'deny' && state.request && !hasCallsOfSeveralTurns(state)) {
    const error = toErrorInfo(new SdkError('DENIED', answer.reason ?? 'The tool call was denied.'));
    log.recordEvent('request_ending', { error });
  }
}

/** True if the open calls belong to different turns, in which case a denial must not cancel the other calls. */
function hasCallsOfSeveralTurns(state: SessionState): boolean {
  return groupCallsByTurn(state).filter((calls) => calls.some(({ status }) => status !== 'settled')).length > 1;
}

/** If `reference` is a `RunResult`, binds an unbound `answer` to the decisions that the result showed. */
export function bindAnswer(reference: object, answer: DecisionAnswer): DecisionAnswer {
  if (!(answer instanceof Object && 'decision' in answer) || isBound(answer)) return answer;
  const { version, pendingDecisions }: { version?: unknown; pendingDecisions?: unknown } = Object(reference);
  if (Array.isArray(pendingDecisions) && pendingDecisions.length > 0) {
    return { ...answer, approvalIds: pendingDecisions.map((decision) => decision?.approvalId) };
  }
  return typeof version === 'number' ? { ...answer, expectedVersion: version } : answer;
}

function isBound({ approvalIds, expectedVersion }: WholeAnswer): boolean {
  return approvalIds !== undefined || expectedVersion !== undefined;
}

function expandAnswer(state: SessionState, answer: WholeAnswer): RunDecision[] {
  const { decision, reason, approvalIds = [...state.openDecisions.keys()] } = answer;
  const outcome = decision === 'approve' ? 'allow_once' : 'reject_once';
  if (approvalIds.length === 0) {
    assertRepeatsLastAnswer(state, decision);
  } else if (!isBound(answer) && hasEarlierDecision(state)) {
    throw new SdkError(
      'DECISION_UNBOUND',
      `Session "${state.sessionId}" has had an earlier decision, so { decision: '${decision}' } could answer a call ` +
        `that was never shown. Name the decisions that were shown, as in { decision: '${decision}', approvalIds: ` +
        `${JSON.stringify(approvalIds)} }, or add expectedVersion, or pass the RunResult as the session.`,
    );
  }
  return approvalIds.map((approvalId) => ({ approvalId, outcome, reason, answer: answer.answer }));
}

/** With deferred calls, the open decisions may come from different turns, and so were not all shown together. */
function hasEarlierDecision({ decisions, openDecisions, request }: SessionState): boolean {
  return decisions.size > openDecisions.size || (openDecisions.size > 1 && Boolean(request?.deferredCalls.size));
}

/** With no open decision, an answer is accepted only as a duplicate of the last answer. */
function assertRepeatsLastAnswer(state: SessionState, decision: WholeAnswer['decision']): void {
  const resolution = [...state.decisions.values()].at(-1)?.resolution;
  if (!resolution) throw new SdkError('DECISION_UNKNOWN', `Session "${state.sessionId}" has no open decision.`);
  if (resolution.outcome.startsWith('allow') !== (decision === 'approve')) throw createConflictError(resolution);
}

/** Returns the answers to open decisions. It throws before an answer is recorded, which makes a batch atomic. */
function omitRepeats(state: SessionState, answers: RunDecision[]): RunDecision[] {
  const accepted = new Map<string, RunDecision>();
  for (const answer of answers) {
    const { approvalId } = answer;
    const earlier = accepted.get(approvalId) ?? state.decisions.get(approvalId)?.resolution;
    if (earlier) {
      if (stringify({ ...earlier, reason: '', actor: '' }) !== stringify({ ...answer, reason: '', actor: '' }))
        throw createConflictError(earlier);
    } else if (state.openDecisions.has(approvalId)) {
      assertArgumentsModifiable(state, answer);
      accepted.set(approvalId, answer);
    } else {
      const openIds = [...state.openDecisions.keys()].join(', ') || 'none';
      throw new SdkError('DECISION_UNKNOWN', `No open decision has the id "${approvalId}". Open now: ${openIds}.`);
    }
  }
  return [...accepted.values()];
}

function assertArgumentsModifiable(state: SessionState, { approvalId, modifiedArguments }: RunDecision): void {
  if (modifiedArguments === undefined || state.openDecisions.get(approvalId)?.pending.operationId === undefined) return;
  throw new SdkError(
    'INPUT_INVALID',
    `Decision "${approvalId}" does not accept "modifiedArguments", because its tool is already running.`,
  );
}

function createConflictError({ approvalId, outcome }: DecisionResolution): SdkError {
  if (outcome === 'expired') return new SdkError('DECISION_CONFLICT', `Decision "${approvalId}" has expired.`);
  return new SdkError('DECISION_CONFLICT', `Decision "${approvalId}" was already answered with ${outcome}.`);
}
