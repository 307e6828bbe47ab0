import { describeType, SdkError } from '../../base/errors.ts';
import type { AssistantPart } from '../../contracts/messages.ts';

// `MAX_RESPONSE_CHARS` and `MAX_RESPONSE_PARTS` are far above the size of a real response.
export const MAX_RESPONSE_CHARS = 32 * 2 ** 20;
const MAX_RESPONSE_PARTS = 4_000;

/** Throws if `count` blocks and tool calls exceed `MAX_RESPONSE_PARTS`. A stream decoder calls it for each new part. */
export function assertPartCount(count: number): void {
  if (count > MAX_RESPONSE_PARTS) throw createTooLargeError(`${MAX_RESPONSE_PARTS} blocks and tool calls`, count);
}

/**
 * Throws if `content` could not be sent back to a provider, because a stored response is part of every later request.
 */
export function assertStorable(content: readonly AssistantPart[]): void {
  for (const part of content) {
    if (part.type === 'tool_call') {
      assertString(part, 'name', part.name);
      assertString(part, 'providerCallId', part.providerCallId ?? '');
    } else if (part.type !== 'provider') assertString(part, 'text', part.text);
  }
  const charCount = JSON.stringify(content).length;
  if (charCount > MAX_RESPONSE_CHARS) throw createTooLargeError(`${MAX_RESPONSE_CHARS} characters`, charCount);
}

function assertString({ type }: AssistantPart, field: string, value: unknown): void {
  if (typeof value === 'string') return;
  const message = `The response has a "${type}" part whose "${field}" is not a string; received ${describeType(value)}.`;
  throw new SdkError('PROVIDER_ERROR', message, { failureClass: 'transient' });
}

function createTooLargeError(limit: string, received: number): SdkError {
  return new SdkError(
    'PROVIDER_ERROR',
    `The response is over the limit of ${limit}; received ${received}. Set maxOutputTokens.`,
    {
      failureClass: 'permanent',
    },
  );
}
