import * as v from 'valibot';
import type { ErrorCode } from '../base/error-codes.ts';
import { type ErrorInfo, SdkError, toErrorInfo } from '../base/errors.ts';
import { createOptionsSchema, parseOptions } from '../base/parse-options.ts';
import type { RecoveryAction } from '../contracts/recovery.ts';
import { getRecoveryPlan } from '../state/recovery-plan.ts';
import { parseContent } from './command-schema.ts';
import { abandonTurn, endRequest } from './end-request.ts';
import type { SessionLog } from './session-log.ts';

const { optional } = v;
const commandId = optional(v.pipe(v.string(), v.nonEmpty()));
const amount = optional(v.pipe(v.number(), v.minValue(0)));
const usage = createOptionsSchema({ inputTokens: amount, outputTokens: amount, totalTokens: amount, costUsd: amount });
const outcome = v.variant('status', [
  createOptionsSchema({ status: v.literal('completed'), text: optional(v.string()), usage: optional(usage) }),
  createOptionsSchema({ status: v.literal('failed'), error: optional(v.object({ message: v.string() })) }),
  createOptionsSchema({ status: v.literal('aborted') }),
]);

const recoveryCommand = v.variant('type', [
  createOptionsSchema({ type: v.literal('reconcile_model'), commandId, modelAttemptId: optional(v.string()), outcome }),
  createOptionsSchema({ type: v.literal('reconcile_request'), commandId, outcome }),
  createOptionsSchema({ type: v.literal('prepare_turn'), commandId }),
  createOptionsSchema({
    type: v.literal('prepare_inputs'),
    commandId,
    input: optional(v.unknown()),
    appliedInputIds: optional(v.array(v.string())),
    sourceLastTurn: optional(v.number()),
  }),
]);

/** An operator's instruction for an interrupted request. Unlike a `SessionCommand`, it needs the loop to be stopped. */
export type RecoveryCommand = v.InferOutput<typeof recoveryCommand>;

type CommandOfType<Type> = Extract<RecoveryCommand, { type: Type }>;

const ALLOWED_ACTIONS: Record<RecoveryCommand['type'], readonly RecoveryAction[]> = {
  reconcile_model: ['reconcile_model_outcome'],
  reconcile_request: ['reconcile_request_outcome'],
  prepare_turn: ['resume_turn', 'reconcile_request_outcome', 'resume_request'],
  prepare_inputs: ['reconcile_request_inputs', 'resume_turn', 'resume_request'],
};

/** Validates `command`. `subject` names the caller in the error message. */
export function parseRecoveryCommand(command: RecoveryCommand, subject: string): RecoveryCommand {
  return parseOptions(recoveryCommand, command, subject);
}

/** Stages the events of `command`, unless its `commandId` is a repeat. Throws if the recovery plan does not allow it. */
export function applyRecoveryCommand(log: SessionLog, command: RecoveryCommand): void {
  if (command.commandId && log.history.hasCommand(command.commandId)) return;
  const { action } = getRecoveryPlan(log.state);
  const allowed = ALLOWED_ACTIONS[command.type];
  if (!allowed.includes(action)) {
    throw createMismatchError(log, `its recovery action is ${action}, and this step needs ${allowed.join(' or ')}`);
  }
  log.runAsCommand(command.commandId, () => {
    switch (command.type) {
      case 'reconcile_model':
        return reconcileModelCall(log, command);
      case 'reconcile_request':
        return reconcileRequest(log, command);
      case 'prepare_turn':
        return markResumable(log);
      case 'prepare_inputs':
        return prepareInputs(log, command);
    }
  });
}

function reconcileModelCall(log: SessionLog, { modelAttemptId, outcome }: CommandOfType<'reconcile_model'>): void {
  const attempt = log.state.request?.attempt;
  if (modelAttemptId !== undefined && modelAttemptId !== attempt?.id) {
    throw createMismatchError(
      log,
      `"modelAttemptId" is "${modelAttemptId}", but the open model attempt is "${attempt?.id}"`,
    );
  }
  const links = { modelAttemptId: attempt?.id };
  if (outcome.status === 'completed' && !attempt?.purpose) {
    const content = [{ type: 'text' as const, text: outcome.text ?? '' }];
    log.recordEvent('model_request_completed', { content, finishReason: 'stop', usage: outcome.usage }, links);
    return log.state.request?.deferredCalls.size ? undefined : log.recordEvent('turn_completed', {});
  }
  if (outcome.status === 'failed') {
    log.recordEvent('model_request_failed', { error: toOutcomeError('PROVIDER_ERROR', outcome) }, links);
  }
  abandonTurn(log);
}

function reconcileRequest(log: SessionLog, { outcome }: CommandOfType<'reconcile_request'>): void {
  if (outcome.status === 'completed') return endRequest(log, 'request_completed', { text: outcome.text });
  log.recordEvent('request_ending', {
    error: toOutcomeError(outcome.status === 'failed' ? 'INTERNAL' : 'ABORTED', outcome),
  });
}

function prepareInputs(
  log: SessionLog,
  { input, appliedInputIds, sourceLastTurn }: CommandOfType<'prepare_inputs'>,
): void {
  const { request, inputs, queue } = log.state;
  const loggedIds = [...inputs.values()]
    .filter(({ requestId, status }) => requestId === request?.id && (status === 'claimed' || status === 'applied'))
    .map(({ id }) => id);
  if (appliedInputIds && appliedInputIds.toSorted().join() !== loggedIds.toSorted().join()) {
    const [given, logged] = [appliedInputIds, loggedIds].map((ids) => JSON.stringify(ids));
    throw createMismatchError(log, `"appliedInputIds" is ${given}, but the log has ${logged}`);
  }
  if (sourceLastTurn !== undefined && sourceLastTurn !== request?.turns) {
    throw createMismatchError(log, `"sourceLastTurn" is ${sourceLastTurn}, but the last turn is ${request?.turns}`);
  }
  const claimed = queue.find(({ status }) => status === 'claimed');
  if (input !== undefined && claimed) {
    log.recordEvent('input_prepared', { inputId: claimed.id, content: parseContent(input, '"input"') });
  } else if (input !== undefined && request?.phase !== 'prepared') {
    throw createMismatchError(
      log,
      `"input" is set, but no input was being prepared (the request's phase is "${request?.phase}")`,
    );
  }
  markResumable(log);
}

function markResumable(log: SessionLog): void {
  if (getRecoveryPlan(log.state).action !== 'resume_request') log.recordEvent('request_recovery_prepared', {});
}

function createMismatchError({ state }: SessionLog, problem: string): SdkError {
  return new SdkError(
    'DURABLE_RECOVERY_INVALID',
    `The recovery step does not apply to session "${state.sessionId}": ${problem}.`,
  );
}

function toOutcomeError(
  code: ErrorCode,
  { status, error }: { status: string; error?: { message: string } },
): ErrorInfo {
  return toErrorInfo(new SdkError(code, error?.message ?? `An operator reported the outcome "${status}".`));
}
