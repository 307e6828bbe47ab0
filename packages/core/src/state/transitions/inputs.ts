import type { DurableEventData } from '../../contracts/durable-events.ts';
import { toInputMessage } from '../event-messages.ts';
import type { InputState, SessionState } from '../mutable-state.ts';
import { assignReply } from './replies.ts';
import { setFirstMessage } from './labels.ts';
import { addMessage, assertValid, getOpenRequest, markRequestDecided, type Transitions } from './transition.ts';

export function getQueuedInput(state: SessionState, inputId: string, status?: InputState['status']): InputState {
  const input = state.queue.find((each) => each.id === inputId);
  assertValid(input && (!status || input.status === status), `the input is not ${status ?? 'waiting'}`);
  return input;
}

function dequeueInput(state: SessionState, input: InputState, status: 'applied' | 'dropped'): void {
  input.status = status;
  state.queue.splice(state.queue.indexOf(input), 1);
}

function enqueueInput(
  state: SessionState,
  { inputId: id, content, priority, settings, policies }: DurableEventData['input_accepted'],
  sequence: number,
  requestId?: string,
): InputState {
  const input: InputState = { id, sequence, content, priority, settings, policies, status: 'pending', requestId };
  state.inputs.set(id, input);
  state.queue.push(input);
  state.delayedInputs.delete(id);
  return input;
}

export const inputTransitions: Transitions<'input'> = {
  input_accepted(state, event) {
    const { inputId, priority } = event.data;
    assertValid(!state.inputs.has(inputId), 'the input was already accepted');
    const requestId = priority === 'later' ? undefined : getOpenRequest(state, event).id;
    const input = enqueueInput(state, event.data, event.sequence, requestId);
    const { phase, delay, deferredCalls } = state.request ?? {};
    const isWaiting = (phase === 'suspended' && delay?.wakeAt === undefined) || Boolean(deferredCalls?.size);
    if (priority === 'next' && isWaiting) input.isDuringWait = true;
    if (priority !== 'later') markRequestDecided(state);
  },
  input_delayed(state, { data }) {
    assertValid(!state.inputs.has(data.inputId) && !state.delayedInputs.has(data.inputId), 'the input id is not new');
    state.delayedInputs.set(data.inputId, data);
  },
  input_promoted(state, event) {
    const input = getQueuedInput(state, event.data.inputId, 'pending');
    input.priority = 'next';
    input.isDuringWait = true;
    input.requestId = getOpenRequest(state, event).id;
    markRequestDecided(state);
  },
  input_retargeted(state, { data }) {
    const input = getQueuedInput(state, data.inputId);
    input.priority = 'later';
    input.status = 'pending';
    input.requestId = undefined;
  },
  input_cancelled(state, { data, sequence }) {
    const delayed = state.delayedInputs.get(data.inputId);
    if (delayed) enqueueInput(state, delayed, sequence);
    dequeueInput(state, getQueuedInput(state, data.inputId, 'pending'), 'dropped');
  },
  input_applied(state, event) {
    const input = getQueuedInput(state, event.data.inputId, 'pending');
    assertValid(input.requestId === getOpenRequest(state, event).id, 'the input is for another request');
    input.status = 'claimed';
  },
  input_prepared(state, event) {
    const request = getOpenRequest(state, event);
    const input = getQueuedInput(state, event.data.inputId, 'claimed');
    assertValid(!request.turn, 'a turn is open');
    dequeueInput(state, input, 'applied');
    const message = toInputMessage(event, input.content);
    addMessage(state, message);
    setFirstMessage(state, event, message);
    assignReply(request, input, input.priority === 'next' && (input.isDuringWait ?? request.deferredCalls.size > 0));
    request.answer = undefined;
    // A steer that was accepted before the wait began is applied during it too.
    if (!input.isDuringWait && !(request.deferredCalls.size > 0 && input.settings?.context)) return;
    request.context = input.settings?.context;
    state.revision++;
  },
  input_dropped(state, { data }) {
    const input = getQueuedInput(state, data.inputId);
    input.error = data.error;
    dequeueInput(state, input, 'dropped');
  },
};
