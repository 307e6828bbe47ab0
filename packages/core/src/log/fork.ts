import type { DurableEvent } from '../contracts/durable-events.ts';
import { SdkError } from '../base/errors.ts';
import { applyEvent, foldEvents } from '../state/apply-event.ts';
import { closePendingRound } from './fork-pending-calls.ts';
import type { SessionLog } from './session-log.ts';
import { recordLabels } from './tenancy.ts';
import { getRuntimePatches } from '../state/queries.ts';
import type { SessionState } from '../state/state.ts';

/** A fork inherits restrictions and no grants, so a mode that skips approvals is not copied. */
const FORK_PERMISSION_MODES = { plan: 'plan', default: 'default', autoEdit: 'default', yolo: undefined } as const;

/** Returns the source's state at the fork point: the end of the turn that has `messageId`, or else the last end of a turn or start of a wait. */
export function getForkState(
  sessionId: string,
  events: readonly DurableEvent[],
  messageId: string | undefined,
): SessionState {
  if (events.length === 0) throw new SdkError('SESSION_NOT_FOUND', `There is no session "${sessionId}" to fork.`);
  const state = foldEvents(sessionId);
  let completeSequence = 0;
  let messageIndex = 0;
  let isFound = false;
  for (const event of events) {
    applyEvent(state, event);
    for (; messageIndex < state.messages.length; messageIndex++)
      isFound ||= state.messages[messageIndex]?.id === messageId;
    if (event.type === 'request_suspended') completeSequence = state.sequence;
    if (state.request?.turn) continue;
    completeSequence = state.sequence;
    if (isFound) break;
  }
  if (messageId !== undefined && !isFound) {
    throw new SdkError(
      'INPUT_INVALID',
      `"messageId" is invalid: session "${sessionId}" has no message "${messageId}" to fork from.`,
    );
  }
  return completeSequence === state.sequence ? state : foldEvents(sessionId, events.slice(0, completeSequence));
}

/** Stages a copy of the conversation and the settings, without open requests, decisions or grants. */
export function recordFork(log: SessionLog, source: SessionState): void {
  // A fork that is made without an agent takes its source's definition.
  if (!log.state.identity && source.identity)
    log.recordEvent('session_created', { ...source.identity, parent: undefined });
  recordLabels(log, source.labels);
  log.secrets.addSecrets(source.secrets);
  const round = log.secrets.redactor.redact(closePendingRound(source));
  const messages = [...source.messages, ...round.messages];
  const shared = new Set(messages);
  const context = [...source.context, ...round.context].map((message) => (shared.has(message) ? message.id : message));
  const sessionPatches = source.patches.flatMap(({ effect }) => (effect.patch.scope === 'session' ? effect : []));
  const patches = sessionPatches.map((effect) =>
    effect.type === 'runtimePatch' ? { ...effect, patch: { ...effect.patch, permissionMode: undefined } } : effect,
  );
  log.recordEvent('session_forked', {
    sourceSessionId: source.sessionId,
    messages,
    context,
    denyRules: omitIfEmpty([...source.rules.deny]),
    patches: omitIfEmpty(patches),
    doubtful: omitIfEmpty([...new Set([...source.unknownOutcomeCallKeys, ...round.callKeys])]),
  });

  const runtime = getRuntimePatches(source).filter(({ scope }) => scope === 'session');
  const { maxTurns, defaultContext } = source.settings;
  const model = runtime.findLast((patch) => patch.model)?.model ?? source.settings.model;
  const mode = runtime.findLast((patch) => patch.permissionMode)?.permissionMode ?? source.settings.permissionMode;
  const permissionMode = mode && FORK_PERMISSION_MODES[mode];
  const settings = Object.entries({ model, maxTurns, defaultContext, permissionMode }).filter(([, value]) => value);
  if (settings.length > 0) log.recordEvent('session_configured', Object.fromEntries(settings));
}

function omitIfEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
