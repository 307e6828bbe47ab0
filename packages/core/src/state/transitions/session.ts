import { toNoticeMessage } from '../event-messages.ts';
import type { SessionState } from '../mutable-state.ts';
import { getMessageCount } from '../queries.ts';
import { setFirstMessage } from './labels.ts';
import { addMessage, assertValid, getOpenRequest, type Transitions } from './transition.ts';

/** A new prompt or model invalidates the cached prefix, so discovered tools and instructions are reset. */
function resetPrompt(state: SessionState): void {
  state.advertised.clear();
  state.instructions = { prefix: {}, latest: {} };
  state.promptSent = false;
  // After the change, an unchanged model name may have a different context window.
  state.contextCeilings.clear();
  state.revision++;
}

export const sessionTransitions: Transitions<'session' | 'definition' | 'prompt' | 'command' | 'notice'> = {
  session_created(state, { data }) {
    assertValid(!state.identity, 'the session already exists');
    assertValid(data.definition.agent, '"definition.agent" is missing');
    state.identity = data;
  },
  session_labeled(state, { data: { title, metadata } }) {
    state.labels = { ...state.labels, title, metadata };
  },
  session_forked(state, event) {
    const { data } = event;
    assertValid(state.messages.length === 0, 'the session already has messages');
    const byId = new Map(data.messages.map((message) => [message.id, message]));
    state.context = data.context.map((entry) => {
      const message = typeof entry === 'string' ? byId.get(entry) : entry;
      assertValid(message, '"context" refers to a message that is not in "messages"');
      return message;
    });
    state.messages = [...data.messages];
    state.labels = { ...state.labels, forkedFrom: data.sourceSessionId };
    setFirstMessage(
      state,
      event,
      data.messages.find(({ role }) => role === 'user'),
    );
    state.rules.deny = data.denyRules ?? [];
    state.patches = (data.patches ?? []).map((effect) => ({ effect, turnId: '' }));
    state.unknownOutcomeCallKeys = new Set(data.doubtful);
    state.revision++;
  },
  session_rewound(state, { data, eventId }) {
    const { messageId, messageCount, context, callKeys = [], notice } = data;
    assertValid(!state.request && state.queue.length === 0, 'the session is not idle');
    assertValid(messageCount < getMessageCount(state), `"messageCount" ${messageCount} is out of range`);
    state.messageOffset = Math.min(state.messageOffset, messageCount);
    state.messages = state.messages.slice(0, messageCount - state.messageOffset);
    state.context = typeof context === 'number' ? state.context.slice(0, context) : [...context];
    if (notice) state.context.push(Object.freeze({ id: eventId, role: 'user', content: notice, synthetic: true }));
    for (const key of callKeys) state.unknownOutcomeCallKeys.add(key);
    if (state.lastRequest) state.lastRequest.isRewound = true;
    if (messageCount === 0) state.labels = { ...state.labels, firstMessage: undefined };
    if (data.reusesId) state.inputs.delete(messageId);
    // The rewind may have removed the notices about changed instructions.
    state.instructions.prefix = state.instructions.latest;
    state.revision++;
  },
  session_configured(state, { data }) {
    state.settings = { ...state.settings, ...data };
    // A setting from the host overrides earlier patches from tools.
    const { model, permissionMode } = data;
    const overridden = { ...(model && { model: undefined }), ...(permissionMode && { permissionMode: undefined }) };
    for (const patch of [...state.patches, ...(state.lastRequest?.endedPatches ?? [])]) {
      if (patch.effect.type === 'runtimePatch')
        patch.effect = { ...patch.effect, patch: { ...patch.effect.patch, ...overridden } };
    }
    state.revision++;
  },
  session_closed(state) {
    state.closed = true;
  },
  session_reopened(state) {
    assertValid(state.closed, 'the session is not closed');
    state.closed = false;
  },
  definition_adopted(state, { data }) {
    assertValid(data.definition.agent, '"definition.agent" is missing');
    state.identity = { ...state.identity, ...data };
    resetPrompt(state);
  },
  session_resolved(state, { data }) {
    state.resolutionDigest = data.digest;
    resetPrompt(state);
  },
  prompt_extended(state, { data }) {
    for (const tool of data.tools ?? []) state.advertised.set(tool.name, tool);
    const latest = { ...state.instructions.latest, ...data.instructions };
    state.instructions = { latest, prefix: state.promptSent ? state.instructions.prefix : latest };
    state.revision++;
  },
  notice_added(state, event) {
    const request = getOpenRequest(state, event);
    assertValid(!request.turn, 'a turn is open');
    addMessage(state, toNoticeMessage(event));
    request.answer = undefined;
    if (event.data.reason === 'output_invalid') request.corrections++;
  },
  // `applyEvent` records every `commandId`, and `command_ignored` and `command_rejected` change no other state.
  command_ignored() {},
  command_rejected() {},
};
