// Finds the input and the request that a logged command refers to.
import { SdkError } from '@longhaul/core';
import { fromErrorInfo } from '@longhaul/core/internal';
import type { InputState, RequestState, SessionState } from '@longhaul/core/log';

export function findCommandInput({ commands, inputs }: SessionState, commandId: string): InputState | undefined {
  return inputs.get(commands.get(commandId)?.inputId ?? '');
}

/** Returns the input that a `cancel_input` command refers to, if that input never started or joined a request. */
export function findCancelledInput(state: SessionState, commandId: string): InputState | undefined {
  const input = state.commands.get(commandId)?.isCancel ? findCommandInput(state, commandId) : undefined;
  return input?.status === 'dropped' && !input.error ? input : undefined;
}

export function findRequestId(state: SessionState, commandId: string): string | undefined {
  const command = state.commands.get(commandId);
  return command?.error ? undefined : (findCommandInput(state, commandId) ?? command)?.requestId;
}

/**
 * Returns the request that handles a command, once it is known. For a queued input, returns the open request that is
 * ahead of it. Throws if the command will never have a request.
 */
export function findRequest(state: SessionState, commandId: string, { requests } = state): RequestState | undefined {
  const command = state.commands.get(commandId);
  if (!command) return undefined;
  if (command.error) throw fromErrorInfo(command.error);
  if (state.delayedInputs.has(command.inputId ?? '')) return undefined;
  const input = findCommandInput(state, commandId);
  if (!input && command.isCancel)
    throw new SdkError('INPUT_INVALID', `Session "${state.sessionId}" has no input "${command.inputId}" to cancel.`);
  if (!input) return requests.get(command.requestId ?? '') ?? state.lastRequest ?? throwNoRequest(state);
  const request = requests.get(input.requestId ?? '');
  if (input.status === 'dropped' && request?.input.id !== input.id) {
    throw input.error
      ? fromErrorInfo(input.error)
      : new SdkError('ABORTED', `Input "${input.id}" was cancelled before a request applied it.`);
  }
  return request ?? state.request;
}

export function throwNoRequest({ sessionId }: SessionState): never {
  throw new SdkError('SESSION_NO_PENDING_REQUEST', `Session "${sessionId}" has had no request, so there is no result.`);
}
