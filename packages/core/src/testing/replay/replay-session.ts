import * as v from 'valibot';
import { type Agent, getAgentInternals } from '../../agent/agent.ts';
import { EphemeralJournal } from '../../definition/ephemeral-journal.ts';
import { requestPolicyOptions, type RequestPolicyOptions } from '../../contracts/request-options.ts';
import type { AgentRuntime } from '../../definition/runtime.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import { isSdkError, SdkError } from '../../base/errors.ts';
import { createOptionsSchema, parseOptions } from '../../base/parse-options.ts';
import { createLogRedactor } from '../../base/redactor.ts';
import { openSession } from '../../session/live-session.ts';
import { toPolicy } from '../../session/request-options.ts';
import { createSubagentRuntime } from '../../definition/subagent-runtime.ts';
import { compareDefinitions, compareRequests, type ReplayDivergence } from './compare.ts';
import { createOfflineRuntime } from './offline-runtime.ts';
import { Playback } from './playback.ts';
import { type Recording, readRecording } from './recording.ts';

/**
 * Options of `replaySession`. `guardrails`, `turnPolicy` and `outputFormat` apply to the recorded requests that set
 * those options.
 */
export interface ReplayOptions extends RequestPolicyOptions {
  /** Fail when the model, system prompt, tools, subagents or output format have changed. Default true. */
  compareDefinition?: boolean;
  /** Run the `UserPromptSubmit`, `PreToolUse` and `PermissionRequest` hooks, in place of their logged answers. Default false. */
  runHooks?: boolean;
}

/** The counts of the items that a replay compared without finding a difference. */
export interface ReplayReport {
  requests: number;
  modelResponses: number;
  toolCalls: number;
}

/** The agent's behavior differs from the recorded log. */
export class ReplayDivergedError extends SdkError {
  override name = 'ReplayDivergedError';
  readonly divergence: ReplayDivergence;

  constructor(divergence: ReplayDivergence) {
    const { subject, sequence, turn, diff } = divergence;
    const heading = `Replay diverged at event ${sequence}${turn ? `, turn ${turn}` : ''}, in ${subject} (recorded → now):`;
    super('REPLAY_DIVERGED', [heading, ...diff].join('\n  '));
    this.divergence = divergence;
  }
}

const replayOptions = createOptionsSchema({
  ...requestPolicyOptions.entries,
  compareDefinition: v.optional(v.boolean(), true),
  runHooks: v.optional(v.boolean(), false),
});
const eventList = v.array(v.looseObject({ type: v.string(), sequence: v.number(), data: v.looseObject({}) }));
const storedSession = createOptionsSchema({ sessionId: v.string() });

/**
 * Feeds a session's recorded inputs, model responses, decisions and tool results to `agent`, and rejects with a
 * `ReplayDivergedError` at the first difference. No model, step or non-durable tool is called, and nothing is stored. `session` is a
 * log's events, or names a session in the agent's store.
 */
export async function replaySession(
  agent: Agent,
  session: readonly DurableEvent[] | { sessionId: string },
  options: ReplayOptions = {},
): Promise<ReplayReport> {
  const { compareDefinition, runHooks } = parseOptions(replayOptions, options, 'replaySession()');
  const root = getAgentInternals(agent).runtime;
  const recording = await loadRecording(root, session);
  const runtime = selectRuntime(root, recording);
  const assertSame = (divergence: ReplayDivergence | undefined): void => {
    if (divergence)
      throw new ReplayDivergedError(createLogRedactor(recording.state.secrets, root.redactor).redact(divergence));
  };
  if (compareDefinition) assertSame(compareDefinitions(recording, runtime));

  let playback: Playback;
  const { sessionId } = recording.state;
  const offline = createOfflineRuntime(runtime, recording, () => playback, runHooks);
  const journal = new EphemeralJournal();
  const live = await openSession({ ...offline, journal }, sessionId, await journal.open(sessionId), {
    expect: 'new',
  });
  const report = { requests: 0, modelResponses: 0, toolCalls: 0 };
  try {
    if (recording.fork) live.scope.log.recordEvent('session_forked', recording.fork);
    for (const recorded of recording.requests) {
      playback = new Playback(live, recorded);
      const replayed = await playback.runPlayback(toPolicy(options)).catch((error: unknown) => {
        if (!isSdkError(error, 'DURABLE_TOOL_DIVERGED')) throw error;
        const { sequence, turn } = recorded.rounds[playback.asked - 1]?.calls[0] ?? recorded.end;
        throw new ReplayDivergedError({
          subject: 'a durable tool',
          sequence,
          turn,
          requestId: recorded.state.id,
          diff: [error.message],
        });
      });
      assertSame(compareRequests(playback, replayed));
      report.requests++;
      report.modelResponses += playback.accepted;
      report.toolCalls += replayed.calls.length;
    }
  } finally {
    await live.shutdown.release();
  }
  return report;
}

async function loadRecording(
  { journal }: AgentRuntime,
  session: Parameters<typeof replaySession>[1],
): Promise<Recording> {
  const subject = 'replaySession(): the session';
  parseOptions(Array.isArray(session) ? eventList : storedSession, session, subject, 'INPUT_INVALID');
  const [sessionId, events] =
    'sessionId' in session ? [session.sessionId, await journal.read(session.sessionId)] : ['replay', session];
  if (events.length > 0) return readRecording(sessionId, events);
  const where =
    'sessionId' in session
      ? `There is no session "${sessionId}" in this agent's store`
      : '"session" is an empty event array';
  throw new SdkError('SESSION_NOT_FOUND', `${where}, so there is nothing to replay.`);
}

/** Returns the runtime for the replay: `root`, or the subagent's runtime if the log belongs to a subagent. */
function selectRuntime(root: AgentRuntime, { state }: Recording): AgentRuntime {
  const name = state.identity?.parent?.agent;
  if (name === undefined) return root;
  const definition = root.options.agents?.[name];
  if (definition) {
    const runtime = createSubagentRuntime(root, definition, root.options.model);
    return { ...runtime, options: { ...runtime.options, resolveSession: root.options.resolveSession } };
  }
  throw new SdkError(
    'CONFIG_INVALID',
    `This is the log of the subagent "${name}", which is not in the agent's "agents".`,
  );
}
