import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionEvent, ViewerEventBody } from '../contracts/gateway.ts';
import type { PendingSessionInput } from '../contracts/inputs.ts';
import { copyJson } from '../base/json.ts';
import type { StreamEventBody } from '../contracts/stream-events.ts';
import type { ToolEffect } from '../contracts/tool.ts';
import type { InputState, SessionState } from '../state/state.ts';
import { describeOperation } from './project-operation.ts';
import { isRequestDelayed } from '../state/waits.ts';
import { toTerminalEvent } from './run-result.ts';

type Body = StreamEventBody | ViewerEventBody;

const VIEWER_EVENTS: Record<ViewerEventBody['type'], true> = {
  request_start: true,
  request_delayed: true,
  input_accepted: true,
  input_dropped: true,
  message: true,
  turn_discarded: true,
  session_rewound: true,
  signal_received: true,
  decision_resolved: true,
  command_ignored: true,
  command_rejected: true,
  subagent_start: true,
  subagent_update: true,
  subagent_end: true,
};

/** Whether the event belongs in a request's own stream, as well as in a viewer's. */
export function isStreamEvent(event: SessionEvent): event is Extract<SessionEvent, StreamEventBody> {
  return !(event.type in VIEWER_EVENTS);
}

export function toPendingInput({ id, content, priority, requestId }: InputState): PendingSessionInput {
  return { inputId: id, content, priority, requestId };
}

export function getDelayedInputs({ delayedInputs }: SessionState): PendingSessionInput[] {
  return Array.from(delayedInputs.values(), ({ settings: _settings, ...input }) => input);
}

/**
 * Returns the viewer events for `event`. `state` already includes it, and `messagesBefore` is the number of
 * messages before it was applied.
 */
export function projectEvent(state: SessionState, event: DurableEvent, messagesBefore: number): SessionEvent[] {
  const bodies = describeEvent(state, event);
  // A turn's response and tool results are emitted as `content` and `tool_result` instead.
  for (const message of state.messages.slice(messagesBefore)) {
    const isEmittedElsewhere = message.role === 'tool' || (message.id === event.turnId && !('partial' in message));
    if (!isEmittedElsewhere) bodies.push({ type: 'message', message });
  }
  const address = { sessionId: state.sessionId, requestId: event.requestId ?? '' };
  return bodies.map((body) => Object.assign(body, address));
}

function describeEvent(state: SessionState, event: DurableEvent): Body[] {
  const request = state.requests.get(event.requestId ?? '');
  const turn = request?.turns ?? 0;
  switch (event.type) {
    case 'request_started':
    case 'request_resumed':
      return [{ type: 'request_start' }];
    case 'request_suspended':
      return request && !isRequestDelayed(state) ? [toTerminalEvent(state, request)] : [];
    case 'request_delayed': {
      const { cause, error, wakeAt } = event.data;
      return [{ type: 'request_delayed', cause, error, wakeAt }];
    }
    case 'request_blocked':
    case 'request_completed':
    case 'request_stopped':
    case 'request_failed':
    case 'request_interrupted':
      return request ? [toTerminalEvent(state, request)] : [];
    case 'limit_exceeded':
      return [{ type: 'run_limit_exceeded', ...event.data }];
    case 'content_excluded':
      return [{ type: 'content_excluded', ...event.data }];
    case 'guardrail_decided':
      return [{ type: 'guardrail_decision', ...event.data }];
    case 'session_rewound':
      return [{ type: 'session_rewound', messageId: event.data.messageId }];
    case 'command_ignored':
      return [{ type: 'command_ignored', commandId: event.commandId ?? '' }];
    case 'command_rejected': {
      const { error, inputId } = event.data;
      const rejected: Body = { type: 'command_rejected', commandId: event.commandId ?? '', error };
      if (!inputId || error.code !== 'SESSION_INPUT_QUEUE_FULL') return [rejected];
      return [rejected, { type: 'steer_rejected', inputId, code: error.code, message: error.message }];
    }
    case 'input_accepted':
    case 'input_prepared':
    case 'input_cancelled':
    case 'input_dropped':
      return describeInput(state, event, turn);

    case 'turn_started':
      return [{ type: 'turn_start', turn, messageId: event.turnId ?? '' }];
    case 'turn_completed':
    case 'turn_deferred':
      return [{ type: 'turn_end', turn }];
    case 'turn_aborted': {
      const { inputId } = event.data;
      if (inputId)
        return [
          { type: 'turn_interrupted', turn, inputId },
          { type: 'turn_end', turn },
        ];
      return request?.ending ? [{ type: 'turn_end', turn }] : [];
    }
    case 'model_request_completed':
      return request ? [{ type: 'usage', usage: request.usage }] : [];
    case 'model_request_failed':
    case 'model_request_aborted': {
      const bodies: Body[] = event.data.usage && request ? [{ type: 'usage', usage: request.usage }] : [];
      if ('retry' in event.data && event.data.retry) bodies.push({ type: 'model_retry', ...event.data.retry });
      return bodies;
    }

    case 'signal_received':
      return [{ type: 'signal_received', name: event.data.name, commandId: event.commandId }];
    case 'permission_requested':
      return describeDecisions(state, [event.data]);
    case 'permission_resolved':
      return [{ type: 'decision_resolved', approvalId: event.data.approvalId, commandId: event.commandId }];
    case 'subagent_started': {
      const { subagentId, agent } = event.data;
      return [{ type: 'subagent_start', subagentId, agent, toolCallId: event.toolAttemptId ?? '' }];
    }
    case 'subagent_waiting':
      return describeDecisions(state, event.data.decisions);
    case 'subagent_finished':
      return [{ type: 'subagent_end', subagentId: event.data.subagentId, status: event.data.status }];
    default:
      return describeTool(state, event);
  }
}

function describeInput(
  state: SessionState,
  event: DurableEvent<Extract<DurableEvent['type'], `input_${string}`>>,
  turn: number,
): Body[] {
  const { inputId } = event.data;
  const input = state.inputs.get(inputId);
  if (!input) return [];
  const { priority } = input;
  if (event.type === 'input_accepted') return [{ type: 'input_accepted', input: toPendingInput(input) }];
  if (event.type === 'input_prepared') {
    return priority === 'later' ? [] : [{ type: 'input_applied', turn: turn + 1, inputId, priority }];
  }
  const dropped: Body = { type: 'input_dropped', inputId };
  if (event.type !== 'input_dropped' || priority === 'later') return [dropped];
  return [dropped, { type: 'steer_rejected', inputId, code: event.data.error.code, message: event.data.error.message }];
}

function describeDecisions(state: SessionState, decisions: { approvalId: string }[]): Body[] {
  return decisions.flatMap(({ approvalId }) => {
    const decision = state.openDecisions.get(approvalId);
    return decision ? { type: 'permission_request', ...structuredClone(decision.pending) } : [];
  });
}

function describeTool(state: SessionState, event: DurableEvent): Body[] {
  const call = event.toolAttemptId ? state.request?.turn?.calls.get(event.toolAttemptId) : undefined;
  if (!call) return [];
  if (!event.type.startsWith('tool_')) return describeOperation(call, event);
  const { id, name, input } = call.part;
  if (event.type === 'tool_scheduled') return [{ type: 'tool_use', id, name, input: copyJson(input) }];
  if (event.type === 'tool_effect_applied') return [describeEffect(id, name, event.data.effect)];
  if (!call.result || !/^tool_(completed|failed|cancelled)$/.test(event.type)) return [];
  const body: Body = { type: 'tool_result', id, name, output: call.result.content };
  if (call.result.display !== undefined) body.display = call.result.display;
  return [call.error ? { ...body, isError: true, error: call.error } : body];
}

function describeEffect(id: string, name: string, effect: ToolEffect): Body {
  switch (effect.type) {
    case 'runtimePatch':
      return { type: 'tool_runtime_patch', id, name, patch: effect.patch };
    case 'contextPatch':
      return { type: 'tool_context_patch', id, name, patch: effect.patch };
    case 'newMessages':
      return { type: 'tool_new_messages', id, name, messages: effect.messages };
    case 'permissionUpdates':
      return { type: 'tool_permission_updates', id, name, updates: effect.updates };
  }
}
