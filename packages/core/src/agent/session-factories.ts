import { fromErrorInfo, SdkError } from '../base/errors.ts';
import type { StopReason } from '../contracts/limits.ts';
import type { MessageContent } from '../contracts/messages.ts';
import type { PendingDecision } from '../contracts/permissions.ts';
import type { ToolCallRecord } from '../contracts/run-result.ts';
import type { InferSchema, Schema } from '../contracts/schema.ts';
import type { Usage } from '../contracts/usage.ts';
import { assertSessionId } from '../base/session-id.ts';
import { LoadedLog } from '../log/loaded-log.ts';
import { getPendingDecisions } from '../state/queries.ts';
import { parseTenantId } from '../contracts/tenancy.ts';
import { assertStoredTenant, assertTenant } from '../log/tenancy.ts';
import type { CreateSessionOptions, ForkSessionOptions, RequestPolicyOptions } from '../contracts/request-options.ts';
import { getForkState } from '../log/fork.ts';
import { assertOwnedByAgent } from '../session/resume-preconditions.ts';
import type { ISession } from '../session/session.ts';
import { type Agent, assembleAgent, getAgentInternals, resumeAgentRun } from './agent.ts';
import { createStoreRequiredError } from '../definition/ephemeral-journal.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';
import { buildRuntime } from '../definition/runtime.ts';

export interface SessionOptions<Output extends Schema = Schema> extends AgentOptions<Output>, CreateSessionOptions {}

/** The options of `resumeSession`, in addition to the agent's options. */
export interface ResumeSessionOptions extends Pick<CreateSessionOptions, 'tenantId'> {
  sessionId: string;
  /** Also continue a request that a crash, a handoff or a clean stop interrupted. Then call `stream()`. */
  action?: 'continue';
  /** The guardrails, stop policy and `outputFormat` that an unfinished request was sent with. */
  request?: RequestPolicyOptions;
}

export interface PromptResult<Output = unknown> {
  /** The last turn's text. */
  result: string;
  output?: Output;
  toolCalls: ToolCallRecord[];
  usage: Usage;
  /** The request's duration in milliseconds. */
  duration: number;
  turnsCount: number;
  /** Set when the request stopped before it had finished. */
  stopReason?: StopReason;
}

const createTransientAgent = (options: AgentOptions): Agent =>
  assembleAgent(buildRuntime(options, { confine: false }), true);

/** Starts a session with an agent of its own. */
export async function createSession({
  sessionId,
  tenantId,
  title,
  metadata,
  ...options
}: SessionOptions): Promise<ISession> {
  return createTransientAgent(options).createSession({ sessionId, tenantId, title, metadata });
}

/** Opens a stored session. A session that stopped in the middle of a request needs `action: 'continue'`. */
export async function resumeSession({
  sessionId,
  tenantId,
  action,
  request,
  ...options
}: AgentOptions & ResumeSessionOptions): Promise<ISession> {
  const agent = createTransientAgent(options);
  if (!options.journal) throw createStoreRequiredError('resumeSession()');
  return agent.resumeSession(sessionId, { ...request, action, tenantId });
}

/** Starts a session from a copy of the stored session `sessionId`, which is only read. */
export async function forkSession({
  sessionId,
  tenantId,
  messageId,
  newSessionId,
  ...options
}: AgentOptions & ForkSessionOptions & { sessionId: string; tenantId?: string }): Promise<ISession> {
  const { interactive, runtime } = getAgentInternals(createTransientAgent(options));
  if (!options.journal) throw createStoreRequiredError('forkSession()');
  assertSessionId(sessionId);
  await assertStoredTenant(options.journal, sessionId, parseTenantId({ tenantId }, 'forkSession()'));
  const source = getForkState(sessionId, await options.journal.read(sessionId), messageId);
  assertTenant(source, tenantId);
  assertOwnedByAgent(source, runtime);
  return interactive.forkSession(source, newSessionId);
}

/** Runs one request and closes the agent. It throws if the request fails, or reaches a call that needs an approval. */
export async function prompt<const Output extends Schema = Schema>(
  message: MessageContent,
  { sessionId, tenantId, title, metadata, signal, ...options }: SessionOptions<Output> & { signal?: AbortSignal },
): Promise<PromptResult<InferSchema<Output>>> {
  const agent = createTransientAgent(options);
  const { runtime } = getAgentInternals(agent);
  const { clock, journal } = runtime;
  const startedAt = clock.monotonic();
  try {
    if (sessionId !== undefined && !options.confirmationHandler) {
      // `prompt` must not abort a decision that is already open, nor queue its message behind that decision.
      const state = (await LoadedLog.loadLog(journal, sessionId)).state;
      assertTenant(state, parseTenantId({ tenantId }, 'prompt()'));
      assertOwnedByAgent(state, runtime);
      if (state.openDecisions.size > 0) throw createApprovalRequiredError(getPendingDecisions(state));
    }
    const run = await agent.run(message, { sessionId, tenantId, title, metadata, signal });
    if (run.error) throw fromErrorInfo(run.error);
    if (run.pendingDecisions) {
      await resumeAgentRun(agent, run, { action: 'abort' });
      throw createApprovalRequiredError(run.pendingDecisions);
    }
    const { text: result, toolCalls, usage, turns: turnsCount, stopReason } = run;
    // `run.output` was parsed by the schema that its type is inferred from.
    const output = run.output as InferSchema<Output>;
    return { result, output, toolCalls, usage, duration: clock.monotonic() - startedAt, turnsCount, stopReason };
  } finally {
    await agent.close();
  }
}

function createApprovalRequiredError(decisions: PendingDecision[]): SdkError {
  return new SdkError(
    'APPROVAL_REQUIRED',
    `${decisions.map(({ toolName }) => toolName).join(', ')} needs an approval, which prompt() cannot wait for. ` +
      'Allow it with permissionMode, permissionRules or a permissionHandler, answer it with a confirmationHandler, ' +
      'or use agent.run(), which suspends.',
  );
}
