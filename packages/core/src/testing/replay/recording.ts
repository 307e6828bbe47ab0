import type { DurableEvent, DurableEventData, SessionSettings } from '../../contracts/durable-events.ts';
import type { JsonValue } from '../../base/json.ts';
import type { MessageContent } from '../../contracts/messages.ts';
import type { ModelResponse, ToolSpec } from '../../contracts/provider.ts';
import type { ToolEffect } from '../../contracts/tool.ts';
import { foldEvents } from '../../state/apply-event.ts';
import type { CallState, InputState, RequestState, SessionState } from '../../state/state.ts';

/** The position of an event in the recorded log. */
export interface LogPosition {
  sequence: number;
  turn: number;
}

export interface RecordedInput extends LogPosition {
  state: InputState;
  /** The input's content after hooks and attachments. */
  prepared?: MessageContent;
}

type OperationEventType = Extract<DurableEvent['type'], `step_${string}` | `wait_${string}`>;
type OperationEvent = { type: OperationEventType; data: DurableEventData[OperationEventType] };

export interface RecordedCall extends LogPosition {
  state: CallState;
  effects: ToolEffect[];
  /** The events of a durable call's steps and waits. A consumed signal's payload is inlined as `result`. */
  operations: OperationEvent[];
  /** Set when the `PreToolUse` hooks allowed the call. */
  prepared?: DurableEventData['tool_prepared'];
}

/** One model response, with the inputs and settings that preceded it. A request's last round has no response. */
export interface Round {
  inputs: RecordedInput[];
  settings: SessionSettings[];
  /** The request stopped cleanly here. */
  stopped: boolean;
  response?: ModelResponse;
  calls: RecordedCall[];
}

export interface RecordedRequest {
  state: RequestState;
  /** Changes made before the request began. */
  settings: SessionSettings[];
  /** Rewinds made before the request began. */
  rewinds: DurableEventData['session_rewound'][];
  rounds: Round[];
  end: LogPosition;
  /** True if the outcome depends only on the agent and its recorded inputs, so a replay must reproduce it. */
  reproducible: boolean;
}

export interface Recording {
  state: SessionState;
  fork?: DurableEventData['session_forked'];
  /** The sequence of the last event that logged the agent's definition. */
  definedAt: number;
  /** Tools that were found at run time. */
  discovered: Map<string, ToolSpec>;
  requests: RecordedRequest[];
}

const AGENT_ENDINGS = /^(GUARDRAIL_|OUTPUT_|RUN_LIMIT_)/;
const createRound = (): Round => ({ inputs: [], settings: [], stopped: false, calls: [] });

/** Extracts from a log what a replay supplies to the agent. Crashes, retries and summaries are omitted. */
export function readRecording(sessionId: string, events: readonly DurableEvent[]): Recording {
  const state = foldEvents(sessionId, events);
  const recording: Recording = { state, definedAt: 1, discovered: new Map(), requests: [] };
  const byRequest = new Map<string | undefined, DurableEvent[]>();
  /** The signal payloads, by signal id. */
  const payloads = new Map<string, JsonValue>();
  let current: DurableEvent[] = [];
  let between: DurableEvent[] = [];
  for (const event of events) {
    if (event.type === 'signal_received') payloads.set(event.eventId, event.data.payload);
    if (event.type === 'subagent_finished')
      for (const { signalId, payload } of event.data.signals ?? []) payloads.set(signalId, payload);
    if (event.type === 'session_forked') recording.fork = event.data;
    else if (event.type === 'definition_adopted') recording.definedAt = event.sequence;
    else if (event.type === 'prompt_extended') {
      for (const tool of event.data.tools ?? []) recording.discovered.set(tool.name, tool);
    }
    // A settings change or a rewind is attributed to the request of the next request event.
    if (event.type === 'session_configured' || event.type === 'session_rewound') between.push(event);
    else if (event.requestId !== undefined) {
      if (event.type === 'request_accepted') byRequest.set(event.requestId, (current = []));
      for (const each of [...between, event]) current.push(each);
      between = [];
    }
  }
  recording.requests = Array.from(state.requests.values(), (request) =>
    readRequest(state, request, byRequest.get(request.id) ?? [], payloads),
  );
  return recording;
}

function readRequest(
  session: SessionState,
  state: RequestState,
  events: DurableEvent[],
  payloads: Map<string, JsonValue>,
): RecordedRequest {
  const states = new Map(state.calls.map((call) => [call.part.id, call]));
  const calls = new Map<string | undefined, RecordedCall>();
  const settings: SessionSettings[] = [];
  let round = createRound();
  const rounds = [round];
  let turn = 0;
  let hasDeferred = false;

  for (const { type, data, sequence, toolAttemptId } of events) {
    const call = calls.get(toolAttemptId);
    if (type === 'turn_started') turn = data.turn;
    else if (type === 'turn_deferred') hasDeferred = true;
    else if (type === 'session_configured') (turn === 0 ? settings : round.settings).push(data);
    else if (type === 'request_stopped') round.stopped = true;
    else if (type === 'wait_ended' && data.signalId)
      call?.operations.push({ type, data: { operationId: data.operationId, result: payloads.get(data.signalId) } });
    else if (
      type === 'step_started' ||
      type === 'step_completed' ||
      type === 'step_failed' ||
      type === 'wait_started' ||
      type === 'wait_ended'
    )
      call?.operations.push({ type, data });
    else if (type === 'tool_prepared' && call) call.prepared = data;
    else if (type === 'tool_effect_applied') call?.effects.push(data.effect);
    else if (type === 'input_prepared' || (type === 'input_dropped' && AGENT_ENDINGS.test(data.error.code))) {
      // After a rewind, the session's input with this id may be a later one.
      const input = data.inputId === state.input.id ? state.input : session.inputs.get(data.inputId);
      if (input)
        round.inputs.push({ state: input, sequence, turn, prepared: 'content' in data ? data.content : undefined });
    } else if (type === 'model_request_completed' && data.content) {
      const { content, finishReason, finishDetail, usage } = data;
      // A replay settles each call at once, so a reply that was given during a wait must not end the request.
      const previous = rounds.at(-2);
      if (hasDeferred && previous?.response && previous.calls.length === 0) previous.response.finishReason = 'pause';
      round.response = { content, finishReason, finishDetail, usage };
      for (const part of content) {
        const callState = part.type === 'tool_call' && states.get(part.id);
        if (!callState) continue;
        const recorded = { state: callState, sequence, turn, effects: [], operations: [] };
        round.calls.push(recorded);
        calls.set(callState.part.id, recorded);
      }
      rounds.push((round = createRound()));
    }
  }
  const end = { sequence: events.at(-1)?.sequence ?? 0, turn };
  const rewinds = events.flatMap(({ type, data }) => (type === 'session_rewound' ? data : []));
  return { state, settings, rewinds, rounds, end, reproducible: isReproducible(state, events) };
}

function isReproducible({ outcome }: RequestState, events: DurableEvent[]): boolean {
  // The request is still open, or an abort, a denial, a provider failure or a hook ended it.
  if (!outcome || (outcome.error && !AGENT_ENDINGS.test(outcome.error.code))) return false;
  if (outcome.status === 'succeeded') return true;
  const limited = outcome.stopReason === 'turn_limit' || outcome.error?.code === 'RUN_LIMIT_EXCEEDED';
  return !events.some(({ type, data }) => {
    // Content that a guardrail blocked was never stored, so the guardrail cannot evaluate it again.
    if (type === 'guardrail_decided')
      return data.stage === 'output'
        ? data.action !== 'allow'
        : data.stage === 'tool_output' && data.action === 'tripwire';
    // A replay cannot reproduce wall time, or the usage of the retries and summaries that it omits.
    if (type === 'limit_exceeded') return data.limit === 'maxWallTimeMs' || data.scope === 'session';
    return (
      limited && /^(subagent_started|turn_unanswered|context_compacted|model_request_(failed|aborted))$/.test(type)
    );
  });
}
