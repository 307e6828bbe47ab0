import type { SessionCommand } from '../contracts/commands.ts';
import type { DurableEventData, PolicyNames } from '../contracts/durable-events.ts';
import { SdkError, toErrorInfo } from '../base/errors.ts';
import type { InputPriority, InputSubmission } from '../contracts/inputs.ts';
import { getText } from '../contracts/messages.ts';
import { getPendingDecisions, getWaitingSteers } from '../state/queries.ts';
import { findChangedSetting } from './request-settings.ts';
import type { SessionLog } from './session-log.ts';
import type { InputState, SessionState } from '../state/state.ts';

type InputCommand = Extract<SessionCommand, { type: 'input' }>;

const MAX_STEERS = 8;
const MAX_STEER_BYTES = 64 * 1024;
const MAX_QUEUED_INPUTS = 1_000;
const NO_REQUEST = { requestId: undefined, turnId: undefined };

/** Stages an input as a new request, a steer or a queued input. */
export function acceptInput(log: SessionLog, command: InputCommand, policies?: PolicyNames): InputState {
  const priority = choosePriority(log.state, command);
  assertQueueCapacity(log.state);
  if (priority !== 'later') assertCanSteer(log.state, { ...command, policies });
  return recordInput(log, { ...command, priority, policies });
}

/** Stages `input_delayed` if `runAt` is in the future. Returns true if the input is delayed, now or already. */
export function delayInput(log: SessionLog, command: InputCommand): boolean {
  const { inputId, content, priority = 'next', settings, runAt } = command;
  const { delayedInputs, sessionId } = log.state;
  if (delayedInputs.has(inputId)) return true;
  if (runAt === undefined) return false;
  if ((command.expectedRequestId ?? command.rewindTo) !== undefined) {
    throw new SdkError(
      'INPUT_INVALID',
      `"runAt" (${runAt}) cannot be combined with "expectedRequestId" or "rewindTo".`,
    );
  }
  if (runAt <= log.clock.now()) return false;
  if (delayedInputs.size >= MAX_QUEUED_INPUTS) {
    throw new SdkError(
      'SESSION_INPUT_QUEUE_FULL',
      `Session "${sessionId}" already has ${MAX_QUEUED_INPUTS} inputs with "runAt", which is the limit, so input "${inputId}" was not stored.`,
    );
  }
  log.recordEvent('input_delayed', { inputId, content, priority, settings, runAt }, NO_REQUEST);
  return true;
}

/** Accepts the delayed inputs whose `runAt` has passed, earliest first. Limits were checked when they were stored. */
export function acceptDueInputs(log: SessionLog): void {
  const dueInputs = [...log.state.delayedInputs.values()].filter(({ runAt }) => runAt <= log.clock.now());
  for (const input of dueInputs.toSorted((a, b) => a.runAt - b.runAt)) {
    recordInput(log, {
      ...input,
      priority: findChangedSetting(log.state, input.settings) ? 'later' : choosePriority(log.state, input),
    });
  }
}

/** Makes a queued input a steer of the open request. Drops the input if `assertCanSteer` rejects it. */
export function promoteInput(log: SessionLog, input: InputState): void {
  const inputId = input.id;
  try {
    assertCanSteer(log.state, input);
  } catch (error) {
    return log.recordEvent('input_dropped', { inputId, error: toErrorInfo(error) });
  }
  log.recordEvent('input_promoted', { inputId });
}

function recordInput(log: SessionLog, input: DurableEventData['input_accepted']): InputState {
  const { state } = log;
  const { inputId, content, priority, settings, policies } = input;
  const links = priority === 'later' ? NO_REQUEST : undefined;
  log.recordEvent('input_accepted', { inputId, content, priority, settings, policies }, links);
  if (priority === 'now') {
    const reason = 'The user sent a new message instead.';
    for (const { approvalId } of getPendingDecisions(state)) {
      log.recordEvent('permission_resolved', { approvalId, outcome: 'reject_once', reason });
    }
  }
  if (!state.request && state.queue.length === 1) acceptNextRequest(log);
  // `input_accepted` has added the input to the state.
  return state.inputs.get(inputId) as InputState;
}

/** Makes the oldest queued input the open request. */
export function acceptNextRequest(log: SessionLog): void {
  const [input] = log.state.queue;
  if (input) log.recordEvent('request_accepted', { inputId: input.id }, { requestId: log.createId('req') });
}

export function cancelInput(log: SessionLog, inputId: string): void {
  const { inputs, request, delayedInputs } = log.state;
  if (delayedInputs.has(inputId)) return log.recordEvent('input_cancelled', { inputId }, NO_REQUEST);
  const input = inputs.get(inputId);
  if (input?.status !== 'pending') return;
  log.recordEvent('input_cancelled', { inputId });
  if (request?.input === input) {
    log.recordEvent('request_ending', {
      error: toErrorInfo(new SdkError('ABORTED', `Input "${inputId}" was cancelled.`)),
    });
  }
}

export function toSubmission({ id: inputId, priority, requestId }: InputState): InputSubmission {
  if (requestId === undefined) return { status: 'queued', inputId, priority: 'later' };
  if (priority === 'later') return { status: 'started', inputId, requestId };
  return { status: 'steered', inputId, requestId, priority };
}

function choosePriority(
  state: SessionState,
  { priority = 'next', expectedRequestId, settings }: Pick<InputCommand, 'priority' | 'expectedRequestId' | 'settings'>,
): InputPriority {
  const { request, lastRequest } = state;
  if (expectedRequestId !== undefined && expectedRequestId !== lastRequest?.id) {
    throw new SdkError(
      'SESSION_REQUEST_MISMATCH',
      `"expectedRequestId" is "${expectedRequestId}", but the latest request is "${lastRequest?.id ?? 'none'}".`,
    );
  }
  if (!request || request.ending || request.phase === 'blocked') return 'later';
  // A steer would use the open request's settings, so an input with other settings is queued.
  // With priority `now`, `assertCanSteer` rejects the input instead.
  return priority === 'next' && findChangedSetting(state, settings) ? 'later' : priority;
}

function assertQueueCapacity(state: SessionState): void {
  if (state.queue.length >= MAX_QUEUED_INPUTS) {
    throw new SdkError(
      'SESSION_INPUT_QUEUE_FULL',
      `The input queue is at its limit of ${MAX_QUEUED_INPUTS} inputs in session "${state.sessionId}". Retry after an input is applied.`,
    );
  }
}

function assertCanSteer(
  state: SessionState,
  { content, settings, policies }: Pick<InputState, 'content'> & Partial<Pick<InputState, 'settings' | 'policies'>>,
): void {
  const changedSetting = findChangedSetting(state, settings);
  if (changedSetting) {
    throw new SdkError(
      'INPUT_INVALID',
      `A steer cannot change "${changedSetting}" of an open request. Send it with priority 'later'.`,
    );
  }
  const addedPolicy = policies?.find((name) => !state.request?.input.policies?.includes(name));
  if (addedPolicy) {
    throw new SdkError(
      'INPUT_INVALID',
      `A steer cannot add ${addedPolicy} to an open request. Send it with priority 'later'.`,
    );
  }
  // The first message to a waiting request is applied at once, so it never waits in the queue.
  if (state.request?.phase === 'suspended') return;
  const texts = [...getWaitingSteers(state).map((steer) => steer.content), content].map(getText);
  const byteCount = Buffer.byteLength(texts.join(''));
  if (texts.length > MAX_STEERS || byteCount > MAX_STEER_BYTES) {
    throw new SdkError(
      'SESSION_INPUT_QUEUE_FULL',
      `With this message, ${texts.length} steers of ${byteCount} bytes would be queued. The limits are ${MAX_STEERS} ` +
        `steers and ${MAX_STEER_BYTES} bytes. Wait for input_applied, or send it with priority 'later'.`,
    );
  }
}
