import { deepFreeze } from '../../base/deep-freeze.ts';
import { createLogRedactor } from '../../base/redactor.ts';
import type { Message } from '../../contracts/messages.ts';
import type { SessionState } from '../mutable-state.ts';
import { maskTruncatedSecret } from './labels.ts';

/** Adds the secrets that an event lists, and masks each new secret in the tool results of the model's context. */
export function addSecrets(state: SessionState, secrets: readonly string[]): void {
  const sizeBefore = state.secrets.size;
  for (const secret of secrets) state.secrets.add(secret);
  if (state.secrets.size === sizeBefore) return;
  state.context = redactToolResults(state, state.context);
  maskTruncatedSecret(state, secrets);
}

/** Masks `state.secrets` in tool results and synthetic messages. Messages without a secret keep their identity. */
export function redactToolResults(state: SessionState, messages: Message[]): Message[] {
  if (state.secrets.size === 0) return messages;
  const redactor = createLogRedactor(state.secrets);
  return messages.map((message) => {
    if (message.role === 'assistant' || (message.role === 'user' && !message.synthetic)) return message;
    const content = redactor.redact(message.content);
    return content === message.content ? message : deepFreeze({ ...message, content });
  });
}
