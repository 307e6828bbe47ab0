import { createLogRedactor, REDACTION_MASK } from '../../base/redactor.ts';
import { alignToCodePoint } from '../../base/text.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import { getText, type Message } from '../../contracts/messages.ts';
import type { SessionState } from '../mutable-state.ts';

const FIRST_MESSAGE_CHARS = 120;
/** The shortest secret prefix that is masked. A shorter prefix discloses little, and often matches ordinary text. */
const MIN_PREFIX_CHARS = 4;

/**
 * Masks a prefix of one of `secrets` at the end of `firstMessage`, which was truncated before the secrets were
 * registered.
 */
export function maskTruncatedSecret(state: SessionState, secrets: readonly string[]): void {
  const { firstMessage = '' } = state.labels;
  if (firstMessage.length < FIRST_MESSAGE_CHARS - 1) return;
  for (let index = 0; index <= firstMessage.length - MIN_PREFIX_CHARS; index++) {
    if (!secrets.some((secret) => secret.startsWith(firstMessage.slice(index)))) continue;
    state.labels = { ...state.labels, firstMessage: firstMessage.slice(0, index) + REDACTION_MASK };
    return;
  }
}

/** Labels the session with the start of `message`, unless an earlier message has labelled it. */
export function setFirstMessage(state: SessionState, event: DurableEvent, message: Message | undefined): void {
  if (!message || state.labels.firstMessage !== undefined) return;
  // Redacted before it is truncated, because a part of a secret could not be found later.
  const text = createLogRedactor(new Set([...state.secrets, ...(event.secrets ?? [])])).redact(
    getText(message.content),
  );
  if (text)
    state.labels = { ...state.labels, firstMessage: text.slice(0, alignToCodePoint(text, FIRST_MESSAGE_CHARS)) };
}
