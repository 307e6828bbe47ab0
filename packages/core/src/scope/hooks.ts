import { isSdkError, getErrorMessage, SdkError } from '../base/errors.ts';
import type { HookCallback, HookInput, HookPayloads, SessionHookEvent } from '../contracts/extensions.ts';
import type { Awaitable } from '../base/json.ts';
import { runWithDeadline } from '../base/async.ts';
import type { SessionScope } from './session-scope.ts';

/**
 * For each hook event, the result field that holds an edit, and the input field that the edit replaces for later hooks.
 */
const EDITED_FIELDS: Partial<Record<SessionHookEvent, ['modifiedInput' | 'modifiedOutput', string]>> = {
  UserPromptSubmit: ['modifiedInput', 'userPrompt'],
  PreToolUse: ['modifiedInput', 'toolInput'],
  PermissionRequest: ['modifiedInput', 'toolInput'],
  PostToolUse: ['modifiedOutput', 'toolOutput'],
  PostToolUseFailure: ['modifiedOutput', 'toolOutput'],
  TaskCompleted: ['modifiedOutput', 'text'],
};

export interface HookOutcome {
  /** The reason, when a hook answered `skip`. */
  skipped?: string;
  edited?: unknown;
}

/** A host callback's timeout, with the name of the option that sets it unless the timeout is fixed. */
interface CallbackTimeout {
  timeoutMs: number;
  option?: string;
}

/** Runs a host callback with a timeout. Rejects with `HOOK_FAILED`, `HOOK_TIMEOUT`, or the reason of `signal`. */
export async function runHostCallback<T>(
  session: SessionScope,
  label: string,
  signal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Awaitable<T>,
  { timeoutMs, option }: CallbackTimeout = {
    timeoutMs: session.agent.options.hookTimeoutMs ?? 600_000,
    option: 'hookTimeoutMs',
  },
): Promise<T> {
  const createTimeoutError = (): Error =>
    new SdkError(
      'HOOK_TIMEOUT',
      `${label} did not finish within ${option ? `"${option}"` : 'its fixed timeout'} (${timeoutMs} ms).`,
    );
  try {
    return await runWithDeadline({ clock: session.agent.clock, timeoutMs, createTimeoutError, signal }, work);
  } catch (cause) {
    signal?.throwIfAborted();
    if (isSdkError(cause, 'HOOK_TIMEOUT') || isSdkError(cause, 'HOOK_ABORTED')) throw cause;
    throw new SdkError('HOOK_FAILED', `${label} threw: ${getErrorMessage(cause)}`, { cause });
  }
}

/** Runs an event's hooks in order, under one deadline. An `abort` is thrown as `HOOK_ABORTED`. */
export async function runHooks<Event extends SessionHookEvent>(
  session: SessionScope,
  event: Event,
  payload: HookPayloads[Event],
  requestSignal?: AbortSignal,
): Promise<HookOutcome> {
  const { agent, log } = session;
  const callbacks: readonly HookCallback<Event>[] | undefined = agent.hooks[event];
  if (!callbacks) return {};
  // A hook may have side effects, so staged events are committed first. `Post` hooks skip the commit, so that a result
  // is recorded sooner.
  if (event !== 'SessionStart' && !event.startsWith('Post')) await log.commitEvents();
  const timeout =
    event === 'SessionEnd'
      ? { timeoutMs: agent.options.sessionEndHookTimeoutMs ?? 3_000, option: 'sessionEndHookTimeoutMs' }
      : undefined;
  const [answerKey, inputKey] = EDITED_FIELDS[event] ?? [];

  const runAll = async (signal: AbortSignal): Promise<HookOutcome> => {
    let edited: unknown;
    for (const callback of callbacks) {
      signal.throwIfAborted();
      const edit = inputKey && edited !== undefined ? { [inputKey]: edited } : undefined;
      const address = {
        event,
        sessionId: log.state.sessionId,
        requestId: log.state.request?.id,
        signal,
        dependencies: agent.dependencies,
      };
      // `payload` matches `event`, but the compiler cannot infer that through the mapped type.
      const answer = await callback({ ...structuredClone(payload), ...edit, ...address } as HookInput<Event>);
      if (!answer) continue;
      if (answer.action === 'abort')
        throw new SdkError(
          'HOOK_ABORTED',
          answer.reason ?? `A ${event} hook aborted the request with "action": 'abort' and no "reason".`,
        );
      if (answer.action === 'skip') return { skipped: answer.reason || `A ${event} hook skipped it.` };
      if (answer.action !== 'continue')
        throw new Error(`"action" must be 'continue', 'skip' or 'abort'; received ${JSON.stringify(answer.action)}.`);
      edited = (answerKey && answer[answerKey]) ?? edited;
    }
    return { edited };
  };
  return runHostCallback(session, `A ${event} hook`, requestSignal, runAll, timeout);
}
