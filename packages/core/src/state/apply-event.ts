import { type DurableEvent, SCHEMA_VERSION } from '../contracts/durable-events.ts';
import { deepFreeze } from '../base/deep-freeze.ts';
import { getEventSecrets } from '../contracts/event-table.ts';
import { getErrorMessage, SdkError } from '../base/errors.ts';
import { decisionTransitions } from './transitions/decisions.ts';
import { inputTransitions } from './transitions/inputs.ts';
import { operationTransitions } from './transitions/operations.ts';
import { signalTransitions } from './transitions/signals.ts';
import { requestTransitions } from './transitions/requests.ts';
import { sessionTransitions } from './transitions/session.ts';
import { subagentTransitions } from './transitions/subagents.ts';
import { toolTransitions } from './transitions/tools.ts';
import { assertValid, type Transitions } from './transitions/transition.ts';
import { turnTransitions } from './transitions/turns.ts';
import { createInitialState, type SessionState as MutableState } from './mutable-state.ts';
import type { SessionState } from './state.ts';
import { addSecrets } from './transitions/secrets.ts';

type Transition = (state: MutableState, event: DurableEvent) => void;

const allTransitions: Transitions<string> = {
  ...sessionTransitions,
  ...inputTransitions,
  ...requestTransitions,
  ...turnTransitions,
  ...toolTransitions,
  ...operationTransitions,
  ...signalTransitions,
  ...decisionTransitions,
  ...subagentTransitions,
};
// The table is keyed by type, so each transition only ever gets its own kind of event.
const TRANSITIONS = new Map(Object.entries(allTransitions)) as Map<string, Transition>;

export const EVENT_TYPES: readonly string[] = [...TRANSITIONS.keys()];

/**
 * The only code that changes a session's state. Throws `DURABLE_LOG_INVALID` for an event that is invalid in that
 * state. Freezes `event.data`, so the values that the state shares with tools, hooks and readers are immutable.
 */
export function applyEvent(readonlyState: SessionState, event: DurableEvent): void {
  // Every state is created as a `MutableState`, and only this function may treat it as one.
  const state = readonlyState as MutableState;
  if (event.schemaVersion > SCHEMA_VERSION) {
    throw new SdkError(
      'DURABLE_FORMAT_UNSUPPORTED',
      `Session "${state.sessionId}" was written in format ${event.schemaVersion}, and this version of Longhaul ` +
        `reads format ${SCHEMA_VERSION}. Upgrade Longhaul.`,
    );
  }
  try {
    const transition = TRANSITIONS.get(event.type);
    assertValid(transition, 'the type is unknown');
    assertValid(event.sequence === state.sequence + 1, `event ${state.sequence + 1} should come next`);
    assertValid(state.identity || event.type === 'session_created', 'the session was never created');
    assertValid(!state.closed || event.type === 'session_reopened', 'the session is closed');
    assertValid(event.secrets?.every((secret) => typeof secret === 'string') ?? true, 'the secrets are not text');
    deepFreeze(event.data);
    const secrets = getEventSecrets(event);
    transition(state, event);
    if (secrets) addSecrets(state, secrets);
  } catch (cause) {
    const subject = `Event ${event.sequence} (${event.type}) of session "${state.sessionId}"`;
    throw new SdkError('DURABLE_LOG_INVALID', `${subject} is invalid: ${getErrorMessage(cause)}.`, { cause });
  }
  state.sequence = event.sequence;
  if (event.schemaVersion > state.format) state.format = event.schemaVersion;
  if (event.commandId !== undefined) addCommand(state, event.commandId, event);
}

function addCommand(state: MutableState, commandId: string, event: DurableEvent): void {
  if (state.commands.has(commandId)) return;
  state.commands.set(commandId, {
    requestId: event.requestId,
    inputId:
      event.type === 'input_accepted' ||
      event.type === 'input_delayed' ||
      event.type === 'input_cancelled' ||
      event.type === 'command_ignored'
        ? event.data.inputId
        : undefined,
    isCancel: event.type === 'command_ignored' ? event.data.isCancel : event.type === 'input_cancelled' || undefined,
    error: event.type === 'command_rejected' ? event.data.error : undefined,
  });
}

/** Returns the state after `events`. */
export function foldEvents(sessionId: string, events: readonly DurableEvent[] = []): SessionState {
  const state = createInitialState(sessionId);
  for (const event of events) applyEvent(state, event);
  return state;
}
