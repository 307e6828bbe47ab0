import { type ErrorInfo, isSdkError, getErrorMessage, SdkError, toErrorInfo } from '../../base/errors.ts';
import { getText } from '../../contracts/messages.ts';
import type { ToolResult } from '../../contracts/tool.ts';
import { cancelCall, MAY_HAVE_HAPPENED } from '../../log/end-request.ts';
import { addEffectsNote } from '../../state/durable-calls.ts';
import type { CallState } from '../../state/state.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { evaluateGuardrails } from '../../request/guardrails.ts';
import { runHooks } from '../../scope/hooks.ts';
import { CallPause } from '../../scope/call-pause.ts';
import { toToolResult } from './tool-output.ts';

export async function recordFailure(
  run: ActiveRequest,
  call: CallState,
  thrown: unknown,
  operation: Operation,
  hasReturned: boolean,
): Promise<void> {
  const { log } = run;
  const { reason } = operation;
  const links = { toolAttemptId: call.part.id };
  if (thrown instanceof CallPause) {
    // The rules may change during the wait, so the call is authorized again when it wakes.
    run.authorizedCalls.delete(call.part.id);
    return log.recordEvent('tool_paused', thrown.data, links);
  }
  // The call stays `started`, so that the next owner runs it again or reconciles it.
  if (log.failure || (run.haltReason && (reason ?? thrown) === run.haltReason)) return;
  if (reason && !isSdkError(reason, 'TOOL_TIMEOUT')) return cancelCall(log, call, reason.message);

  let error = toErrorInfo(reason ?? thrown, 'TOOL_FAILED');
  if (hasReturned && !reason && error.code !== 'TOOL_OUTPUT_INVALID') error = toWithheldError(thrown);
  const isOutcomeUnknown = error.code === 'TOOL_TIMEOUT' || error.code === 'TOOL_OUTCOME_UNKNOWN';
  if (isOutcomeUnknown && call.sideEffect === 'non_idempotent')
    error.message += `${/[.!?]$/.test(error.message) ? '' : '.'} ${MAY_HAVE_HAPPENED}`;
  error = addEffectsNote(call, error);
  operation.endOperation();
  await recordResult(run, call, { content: error.message, isError: true }, { error });
}

function toWithheldError(cause: unknown): ErrorInfo {
  const message = `The tool ran; its output was withheld. Do not run it again for that. ${getErrorMessage(cause)}`;
  return toErrorInfo(new SdkError('TOOL_OUTPUT_WITHHELD', message));
}

/** Runs the `PostToolUse` hooks and `tool_output` guardrails on a result, and records it. */
export async function recordResult(
  run: ActiveRequest,
  call: CallState,
  raw: ToolResult,
  details: { error?: ErrorInfo; reconciled?: true } = {},
): Promise<void> {
  const { log, session } = run;
  const { redactor, hooks } = session.agent;
  const { reconciled } = details;
  const links = { toolAttemptId: call.part.id };
  let { content, display } = raw;
  let { error } = details;
  if (raw.isError) error ??= toErrorInfo(new SdkError('TOOL_FAILED', redactor.redact(getText(content))));

  if (hooks[error ? 'PostToolUseFailure' : 'PostToolUse'] || run.hasGuardrail('tool_output')) {
    // Hooks and guardrails run before the log's redaction, and must not receive secrets either.
    ({ content, display, error } = redactor.redact({ content, display, error }));
    const operation = run.beginOperation({ steer: false, handoff: false });
    try {
      const { id, name } = call.part;
      const payload = { toolCallId: id, toolName: name, toolInput: structuredClone(call.input), toolOutput: content };
      const { skipped, edited } = await (error
        ? runHooks(session, 'PostToolUseFailure', { ...payload, error }, operation.signal)
        : runHooks(session, 'PostToolUse', payload, operation.signal));
      if (skipped) throw new Error(skipped);
      if (edited !== undefined) {
        // The original `display` and error message are dropped, since they may contain what the hook removed.
        ({ content, display } = redactor.redact(toToolResult(edited)));
        error &&= toErrorInfo(new SdkError(error.code, getText(content), { ...error, cause: undefined }));
      }
      const text = display === undefined ? getText(content) : `${getText(content)}\n${JSON.stringify(display)}`;
      const block = await evaluateGuardrails(
        run,
        'tool_output',
        { text, tool: { id, name, input: call.input } },
        operation.signal,
      );
      if (block) throw block;
    } catch (cause) {
      log.recordEvent('tool_failed', { error: toWithheldError(cause), reconciled }, links);
      return run.endIfFatal(cause);
    } finally {
      operation.endOperation();
    }
  }

  if (!error) return log.recordEvent('tool_completed', { content, display, reconciled }, links);
  log.recordEvent(
    'tool_failed',
    { error, content: content === error.message ? undefined : content, display, reconciled },
    links,
  );
}
