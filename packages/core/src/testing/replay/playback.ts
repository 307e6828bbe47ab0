import type { SessionSettings } from '../../contracts/durable-events.ts';
import { fromErrorInfo, SdkError } from '../../base/errors.ts';
import type { ToolMiddleware } from '../../contracts/extensions.ts';
import type { MessageContent } from '../../contracts/messages.ts';
import type { Confirmation } from '../../contracts/permissions.ts';
import type { ModelResponse } from '../../contracts/provider.ts';
import type { LogListener } from '../../log/session-log.ts';
import type { RequestState } from '../../state/state.ts';
import type { LiveSession } from '../../session/live-session.ts';
import type { RequestPolicy } from '../../contracts/request-options.ts';
import { isFirstPass } from '../../session/session-driver.ts';
import { toolResult } from '../../definition/tool-result.ts';
import type { RecordedCall, RecordedRequest, Round } from './recording.ts';

/** Replays one recorded request in a live session, supplying its model responses, tool results and decisions. */
export class Playback {
  readonly recorded: RecordedRequest;
  readonly session: LiveSession;
  /**
   * `asked` counts the recorded responses that the agent has requested, and `accepted` the responses that it has
   * accepted.
   */
  asked = 0;
  accepted = 0;
  /** The recorded calls, by the call id generated during the replay. */
  readonly #calls = new Map<string, RecordedCall>();
  readonly #prepared: Map<string, MessageContent | undefined>;
  #scheduled = 0;

  constructor(session: LiveSession, recorded: RecordedRequest) {
    this.session = session;
    this.recorded = recorded;
    const inputs = recorded.rounds.flatMap((round) => round.inputs);
    this.#prepared = new Map(inputs.map(({ state, prepared }) => [state.id, prepared]));
  }

  async runPlayback(policy: RequestPolicy): Promise<RequestState> {
    const { session, recorded } = this;
    const { id: inputId, content, settings, policies } = recorded.state.input;
    const listener: LogListener = {
      onStaged: ({ type, data, toolAttemptId = '' }) => {
        if (type === 'model_request_completed' && data.content) this.accepted++;
        const call = type === 'tool_scheduled' && recorded.rounds[this.asked - 1]?.calls[this.#scheduled++];
        if (call) this.#calls.set(toolAttemptId, call);
      },
    };
    session.scope.log.listeners.add(listener);
    this.#applySettings(recorded.settings);
    for (const { messageId, reusesId } of recorded.rewinds)
      if (!reusesId) session.commands.stageCommand({ type: 'rewind', messageId });
    const rewindTo = recorded.rewinds.find(({ reusesId }) => reusesId)?.messageId;
    session.commands.stageCommand(
      { type: 'input', inputId, content, settings, rewindTo },
      { policy: policies ? policy : {} },
    );
    // The input was just accepted into an idle session.
    const request = session.scope.log.state.request as RequestState;
    this.#applySteering(recorded.rounds[0]);
    await session.driver.runSession({ shouldRun: isFirstPass });

    // The host continued a request that had stopped.
    for (let round = this.#round; round?.stopped && request.outcome?.status === 'stopped'; round = this.#round) {
      if (!round.response) break;
      round.stopped = false;
      this.#applySettings(round.settings);
      session.driver.policies.resumed = policy;
      await session.driver.runSession({ reopen: request, shouldRun: isFirstPass });
    }
    // Steers that the request did not reach must not become requests of their own.
    for (const id of session.scope.log.state.queue.map((input) => input.id))
      session.commands.stageCommand({ type: 'cancel_input', inputId: id });
    session.scope.log.listeners.delete(listener);
    return request;
  }

  get #round(): Round | undefined {
    return this.recorded.rounds[this.asked];
  }

  getNextResponse(): ModelResponse {
    const round = this.#round;
    this.asked++;
    this.#scheduled = 0;
    if (!round?.response)
      throw new SdkError(
        'REPLAY_DIVERGED',
        `The replay made model call ${this.asked}, which the recording does not have.`,
      );
    this.#applySettings(round.settings);
    // Steers that are sent now are applied after this turn, which is their position in the log.
    this.#applySteering(this.#round);
    const content = round.response.content.map((part) =>
      part.type === 'tool_call' ? { ...part, id: part.providerCallId ?? '' } : part,
    );
    return { ...round.response, content };
  }

  /** Returns the recorded call that corresponds to the replayed call `toolCallId`. */
  findRecordedCall(toolCallId: string): RecordedCall | undefined {
    return this.#calls.get(toolCallId);
  }

  /** Returns the recorded content of the current input, after hooks and attachments. */
  getPreparedInput(): MessageContent | undefined {
    return this.#prepared.get(this.session.scope.log.state.queue.find((input) => input.status === 'claimed')?.id ?? '');
  }

  /** A call that had no decision in the recording is allowed, and the comparison reports the new decision. */
  getRecordedAnswer(toolCallId: string): Confirmation {
    const { outcome = 'allow_once', ...answer } = this.findRecordedCall(toolCallId)?.state.decision?.resolution ?? {};
    return { ...answer, outcome: outcome === 'expired' ? 'reject_once' : outcome };
  }

  async replayToolCall(...[{ toolName, context }, next]: Parameters<ToolMiddleware>): Promise<unknown> {
    // This call only advertises the agent's own deferred tools, which later calls need.
    if (toolName === 'DiscoverTools' && !(toolName in this.session.scope.agent.definition.tools)) return next();
    const toolAttemptId = context.idempotencyKey;
    const { state, effects = [], operations = [] } = this.findRecordedCall(toolAttemptId) ?? {};
    for (const effect of effects)
      this.session.scope.log.recordEvent('tool_effect_applied', { effect }, { toolAttemptId });
    const { log, toolRegistry } = this.session.scope;
    if (toolRegistry.findTool(toolName)?.durable) {
      for (const { type, data } of operations) log.recordEvent(type, data, { toolAttemptId });
      // The tool's code runs against the recorded outcomes. If it requests other operations, the request is blocked.
      if (state?.result && !state.error) await next();
    }
    // The error code is kept, since an unknown outcome makes an identical later call need an approval.
    if (state?.sideEffect && state.error && state.error.code !== 'TOOL_FAILED') throw fromErrorInfo(state.error);
    const { content = 'The recording has no result.', display } = state?.result ?? {};
    return toolResult({ content, display, isError: state?.result?.isError ?? !state?.result });
  }

  #applySettings(changes: SessionSettings[]): void {
    for (const change of changes.splice(0)) this.session.scope.log.recordEvent('session_configured', change);
  }

  #applySteering(round: Round | undefined): void {
    for (const { state } of round?.inputs ?? []) {
      if (state !== this.recorded.state.input)
        this.session.commands.stageCommand({ type: 'input', inputId: state.id, content: state.content });
    }
  }
}
