import {
  decideOptions,
  type DecideOptions,
  type RunOptions,
  runOptions,
  requestPolicyOptions,
  streamOptions,
  abortSignal,
  type RequestPolicyOptions,
  type StreamOptions,
} from '../contracts/request-options.ts';
import * as v from 'valibot';
import { promoteInput } from '../log/accept-input.ts';
import { describeType, fromErrorInfo, SdkError } from '../base/errors.ts';
import { createOptionsSchema, parseOptions } from '../base/parse-options.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { MessageContent } from '../contracts/messages.ts';
import type { DecisionAnswer } from '../contracts/permissions.ts';
import type { RunResult } from '../contracts/run-result.ts';
import { parseAttributes, targetTenantEntries } from '../contracts/tenancy.ts';
import { unvalidatedOption } from '../contracts/value-schemas.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { parseCommand } from '../log/command-schema.ts';
import { fireDueTimers } from '../log/timers.ts';
import { bindAnswer } from '../log/decide.ts';
import type { LiveSession } from '../session/live-session.ts';
import { createInputCommand, toPolicy } from '../session/request-options.ts';
import type { RequestHandle } from '../session/request-stream.ts';
import { findContinuableRequest } from '../session/resume-preconditions.ts';
import { assertVersion, hasRunnableRequest } from '../state/queries.ts';
import type { InputState, RequestState } from '../state/state.ts';
import type { AcquireOptions } from './session-pool.ts';

/** How to resume a request: by answering its open decisions, by `continue` after a crash or a stop, or by `abort`. */
export type AgentRunResume = (
  | (DecisionAnswer & DecideOptions)
  | { action: 'continue' | 'abort'; expectedVersion?: number }
) &
  RequestPolicyOptions &
  StreamOptions & { signal?: AbortSignal };

/** The session to resume. A `RunResult` also binds `approve` or `deny` to the decisions that it showed. */
export type SessionReference = { sessionId: string; tenantId?: string } | RunResult;

type SessionParts = Pick<LiveSession, 'scope' | 'driver' | 'commands'>;

/** One call of `agent.run` or `resumeAgentRun`, with its options validated. */
export interface Run {
  sessionId: string;
  open: AcquireOptions;
  /** Set if the run waits for another process's lease instead of reporting the conflict. */
  leaseWait?: { timeoutMs?: number };
  options: Pick<RunOptions, keyof StreamOptions | 'signal' | 'outputFormat'>;
  /** True if the run only aborts, which must work while `resolveSession` fails. */
  isAbort?: boolean;
  /** Set if the command has ids from the caller, which may duplicate ids in the log. */
  command?: SessionCommand;
  /** Stages the caller's command. `earlierRuns` resolves when the session's earlier runs have built their results. */
  stageRun(session: SessionParts, earlierRuns: Promise<unknown> | undefined): RequestHandle;
}

const resumeOptions = createOptionsSchema({
  ...requestPolicyOptions.entries,
  ...streamOptions.entries,
  ...decideOptions.entries,
  signal: abortSignal,
  action: v.optional(v.picklist(['continue', 'abort'])),
  expectedVersion: v.optional(v.number()),
  decision: unvalidatedOption,
  decisions: unvalidatedOption,
  approvalIds: unvalidatedOption,
  answer: unvalidatedOption,
  reason: unvalidatedOption,
});
const sessionReference = v.object({ sessionId: v.string(), ...targetTenantEntries }, 'must be given as { sessionId }.');

export function createNewRun({ clock }: AgentRuntime, message: MessageContent, options: RunOptions): Run {
  parseOptions(runOptions, options, 'run()');
  const attributes = parseAttributes(options, 'run()');
  const inputId = `input_${clock.uniqueId()}`;
  const command = createInputCommand(inputId, message, { ...options, priority: 'later' });
  return {
    sessionId: options.sessionId ?? `session_${clock.uniqueId()}`,
    open: { expect: 'any', isNamed: options.sessionId !== undefined, isProbablyNew: !options.sessionId, attributes },
    leaseWait: { timeoutMs: options.leaseTimeoutMs },
    options,
    stageRun({ scope: { log, lifecycle }, driver, commands }, earlierRuns) {
      const { state } = log;
      driver.assertRecovered();
      if (state.request) {
        if (options.turnPolicy ?? options.guardrails ?? options.outputFormat)
          driver.policies.resumed ??= toPolicy(options);
        driver.assertCanRun();
      }
      commands.stageCommand(command, { policy: toPolicy(options) });
      // `stageRun` has added the input to the state.
      const getInput = (): InputState => state.inputs.get(inputId) as InputState;
      const getRequest = (): RequestState | undefined => state.requests.get(getInput().requestId ?? '');
      const isQueued = (): boolean => getInput().status === 'pending';
      return {
        getRequest,
        getInput,
        cancelRequest: () => commands.withdrawInput(inputId),
        async runRequest() {
          const shouldRun = (): boolean => (getRequest() ? getRequest()?.phase !== 'ended' : isQueued());
          const isBehindWait = (): boolean => isQueued() && !getRequest() && state.request?.phase === 'suspended';
          // Another caller can wake the request between the end of `runSession` and this check.
          const isBehindRequest = (): boolean => isBehindWait() || (isQueued() && hasRunnableRequest(state));
          do {
            // The runs share one request, so they steer it one at a time, and each returns its own reply.
            if (earlierRuns && isBehindWait()) await earlierRuns;
            if (isBehindWait() && lifecycle.isOpen) promoteInput(log, getInput());
            await driver.runSession({ shouldRun });
          } while (isBehindRequest() && lifecycle.isOpen);
          const { status, error } = getInput();
          if (status !== 'dropped' || getRequest()?.input.id === inputId) return;
          if (error) throw fromErrorInfo(error);
          throw new SdkError('ABORTED', `Input "${inputId}" was cancelled while it was queued behind another request.`);
        },
      };
    },
  };
}

export function createResumedRun(reference: SessionReference, resume: AgentRunResume): Run {
  const { sessionId, tenantId } = parseOptions(sessionReference, reference, 'The session to resume', 'INPUT_INVALID');
  if (!resume) {
    throw new SdkError(
      'CONFIG_INVALID',
      'resumeAgentRun(): the third argument, "resume", must be an object such as ' +
        `{ decision: 'approve', approvalIds } or { action: 'continue' }; received ${describeType(resume)}.`,
    );
  }
  const { action, turnPolicy, guardrails, outputFormat, signal, includeThinking, actor, ...fields } = parseOptions(
    resumeOptions,
    resume,
    'resumeAgentRun()',
  );
  if (action && (fields.decision ?? fields.decisions)) {
    throw new SdkError(
      'CONFIG_INVALID',
      `resumeAgentRun(): action '${action}' cannot be combined with "decision" or "decisions".`,
    );
  }
  // `parseCommand` validates the fields that `resumeOptions` does not validate.
  const command = action
    ? undefined
    : parseCommand({ type: 'decide', answer: bindAnswer(reference, fields as DecisionAnswer), actor });
  return {
    sessionId,
    open: { expect: 'existing', isNamed: false, attributes: { tenantId } },
    options: { signal, includeThinking, outputFormat },
    isAbort: action === 'abort',
    command,
    stageRun(session) {
      const { scope, driver, commands } = session;
      if (action) assertVersion(scope.log.state, fields.expectedVersion);
      if (turnPolicy ?? guardrails ?? outputFormat) driver.policies.resumed = toPolicy(resume);
      if (action === 'abort') commands.stageCommand({ type: 'abort' });
      else if (command?.type === 'decide') stageAnswer(session, command);
      return startResumedRequest(session, action);
    },
  };
}

function stageAnswer(
  { scope: { log }, driver, commands }: SessionParts,
  command: Extract<SessionCommand, { type: 'decide' }>,
): void {
  const { state } = log;
  const { answer } = command;
  const versionBefore = state.sequence;
  driver.assertRecovered();
  if (state.request) driver.assertCanRun();
  // Adopting a changed definition logs an event, which the caller's `expectedVersion` cannot have included.
  const expectedVersion = answer.expectedVersion === versionBefore ? state.sequence : answer.expectedVersion;
  commands.stageCommand({ ...command, answer: { ...answer, expectedVersion } });
}

function startResumedRequest(
  { scope, driver, commands }: SessionParts,
  action: 'continue' | 'abort' | undefined,
): RequestHandle {
  const { log, subagents } = scope;
  const { state } = log;
  if (action === 'continue') fireDueTimers(log);
  const unsuspended = state.request?.phase === 'suspended' ? undefined : state.request;
  const reopen = action === 'continue' ? findContinuableRequest(state) : unsuspended;
  const startsQueuedInput = action === 'continue' && !reopen && state.queue.length > 0;
  let request = startsQueuedInput ? undefined : state.lastRequest;
  if (!request && !startsQueuedInput) {
    throw new SdkError('SESSION_NO_PENDING_REQUEST', `Session "${state.sessionId}" has no request to resume.`);
  }
  const running = driver.runSession({
    reopen,
    shouldRun: (passCount) => state.request === request || (passCount === 0 && reopen !== undefined),
    onStart: (started) => (request = started),
  });
  return {
    getRequest: () => request,
    cancelRequest: async () => request && commands.abortRequest({ requestId: request.id }),
    async runRequest() {
      await running;
      subagents.startRunnable();
      await (action === 'abort' ? subagents.stopAll() : subagents.waitUntilIdle());
    },
  };
}
