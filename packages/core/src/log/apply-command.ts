import { stringify } from 'safe-stable-stringify';
import type { CommandOutcome, SessionCommand } from '../contracts/commands.ts';
import type { PolicyNames } from '../contracts/durable-events.ts';
import { fromErrorInfo, SdkError, toErrorInfo } from '../base/errors.ts';
import { acceptDueInputs, acceptInput, cancelInput, delayInput, toSubmission } from './accept-input.ts';
import { applyAnswer, type AssertMayDecide } from './decide.ts';
import { reconcileTool } from './reconcile-tool.ts';
import { acceptSignal } from './signals.ts';
import { expireDueDecisions } from './timers.ts';
import type { ToolSpec } from '../contracts/provider.ts';
import type { InputState } from '../state/state.ts';
import { importMessages } from './import-messages.ts';
import { getRetryableRequest } from './retry-request.ts';
import { planRewind } from './rewind.ts';
import type { SessionLog } from './session-log.ts';
import { assertTenant, planLabels } from './tenancy.ts';

type CommandOfType<Type> = Extract<SessionCommand, { type: Type }>;

/** Options that only a process with the session's agent can supply. */
export interface CommandOptions {
  policies?: PolicyNames;
  /** Called before a new input is staged. It may throw, or stage events that must precede the input. */
  beforeInput?(command: CommandOfType<'input'>): void;
  /** Called before a failed request is reopened, while the session is idle. */
  beforeRetry?(): void;
  /** True if this process is running the open request. If not, a request in the phase `running` has crashed. */
  isRunning?: boolean;
  /** True if this process is running the call, in which case an operator may not reconcile it. */
  isExecuting?(toolAttemptId: string): boolean;
  assertMayDecide?: AssertMayDecide;
}

/**
 * Stages the events of a parsed command, or throws. It needs no agent. A command with a `commandId` always records
 * an event, even if it is rejected, so that its sender can observe the outcome and a repeat has no effect.
 */
export function applyCommand(log: SessionLog, command: SessionCommand, options: CommandOptions = {}): CommandOutcome {
  const { commandId } = command;
  try {
    assertTenant(log.state, command.tenantId);
  } catch (error) {
    // A store refuses another tenant's command, unless the session was created after the command was posted.
    rejectCommand(log, command, error);
    throw error;
  }
  if (command.type === 'decide') expireDueDecisions(log);
  // An overdue input is accepted first. Otherwise it would steer the new input's request and replace its answer.
  if (command.type === 'input' && log.state.delayedInputs.size > 0) acceptDueInputs(log);
  const sequenceBefore = log.state.sequence;
  return log.runAsCommand(commandId, () => {
    const earlier = commandId !== undefined && log.history.hasCommand(commandId) && log.state.commands.get(commandId);
    if (earlier) {
      if (earlier.error) throw fromErrorInfo(earlier.error);
      const input = log.state.inputs.get(earlier.inputId ?? '');
      return {
        changed: false,
        requestId: input?.requestId ?? earlier.requestId,
        submission: input && toSubmission(input),
      };
    }
    const inputId = 'inputId' in command ? command.inputId : undefined;
    const isCancel = command.type === 'cancel_input' || undefined;
    try {
      const labels = command.type === 'input' || command.type === 'import' ? planLabels(log.state, command) : undefined;
      const outcome = dispatchCommand(log, command, options);
      const changed = log.state.sequence > sequenceBefore;
      if (labels && changed) log.recordEvent('session_labeled', labels);
      if (!changed && commandId)
        log.recordEvent('command_ignored', { inputId, isCancel }, { requestId: outcome.requestId });
      return { changed, ...outcome };
    } catch (error) {
      rejectCommand(log, command, error);
      throw error;
    }
  });
}

/** Records `command_rejected`, if the command has a `commandId`. */
export function rejectCommand(log: SessionLog, command: SessionCommand, error: unknown): void {
  const { commandId } = command;
  if (!commandId || log.failure || log.state.commands.has(commandId)) return;
  const inputId = command.type === 'input' ? command.inputId : undefined;
  log.recordEvent('command_rejected', { error: toErrorInfo(error), inputId }, { commandId });
}

function dispatchCommand(
  log: SessionLog,
  command: SessionCommand,
  options: CommandOptions,
): Omit<CommandOutcome, 'changed'> {
  const requestId = log.state.lastRequest?.id;
  switch (command.type) {
    case 'input': {
      const known = command.rewindTo === command.inputId ? undefined : log.state.inputs.get(command.inputId);
      if (!known && delayInput(log, command)) return {};
      const input = known ?? acceptNewInput(log, command, options);
      return { requestId: input.requestId, submission: toSubmission(input) };
    }
    case 'cancel_input':
      cancelInput(log, command.inputId);
      break;
    case 'import':
      importMessages(log, command.messages, command.commandId);
      break;
    case 'rewind':
      log.recordEvent('session_rewound', planRewind(log, command.messageId), { commandId: command.commandId });
      break;
    case 'decide':
      applyAnswer(log, command, options.assertMayDecide);
      replaceClientTools(log, command.clientTools);
      break;
    case 'signal':
      acceptSignal(log, command);
      break;
    case 'abort':
      abortRequest(log, command, options);
      if (command.cancelsQueue) cancelQueuedInputs(log);
      break;
    case 'reconcile_tool':
      reconcileTool(log, command, options.isExecuting);
      break;
    case 'retry': {
      const { id } = getRetryableRequest(log.state, command.requestId);
      options.beforeRetry?.();
      log.recordEvent('request_retried', {}, { requestId: id });
      break;
    }
    case 'unblock':
      if (log.state.request?.phase === 'blocked') log.recordEvent('request_recovery_prepared', {});
      break;
  }
  return { requestId };
}

function acceptNewInput(log: SessionLog, command: CommandOfType<'input'>, options: CommandOptions): InputState {
  const { inputId, rewindTo, expectedRequestId, settings } = command;
  if (rewindTo !== undefined && expectedRequestId !== undefined) {
    throw new SdkError('INPUT_INVALID', `"rewindTo" ("${rewindTo}") cannot be combined with "expectedRequestId".`);
  }
  const rewind = rewindTo === undefined ? undefined : planRewind(log, rewindTo);
  options.beforeInput?.(command);
  if (rewind) log.recordEvent('session_rewound', rewindTo === inputId ? { ...rewind, reusesId: true } : rewind);
  const input = acceptInput(log, command, options.policies);
  if (input.priority !== 'later') replaceClientTools(log, settings?.clientTools);
  return input;
}

function cancelQueuedInputs(log: SessionLog): void {
  const { queue, request } = log.state;
  for (const { id } of queue.filter((input) => input !== request?.input)) cancelInput(log, id);
}

function replaceClientTools(log: SessionLog, clientTools: ToolSpec[] | undefined): void {
  const { request } = log.state;
  if (!request || !clientTools) return;
  const current = request.nextClientTools ?? request.input.settings?.clientTools ?? [];
  if (stringify(current) !== stringify(clientTools)) log.recordEvent('request_tools_changed', { clientTools });
}

function abortRequest(log: SessionLog, { requestId, reason }: CommandOfType<'abort'>, options: CommandOptions): void {
  const { request } = log.state;
  if (!request || request.ending || (requestId ?? request.id) !== request.id) return;
  // A crashed process logs nothing, so without this event the log would show a clean abort.
  if (request.phase === 'running' && !options.isRunning)
    log.recordEvent('request_resumed', { after: 'takeover', ownerId: log.writer.lease?.ownerId });
  log.recordEvent('request_ending', {
    error: toErrorInfo(new SdkError('ABORTED', reason ?? 'The request was aborted.')),
  });
}
