import type { AssistantPart, ContentPart } from './messages.ts';

/** A part of the model's context that a provider refused. The part stays in the stored conversation. */
export interface ExcludedPart {
  messageId: string;
  /** The index in the message's `content` as the model last saw it. Text content counts as one part. */
  partIndex: number;
  /** With `message`, the whole message is removed. */
  type: ContentPart['type'] | AssistantPart['type'] | 'message';
}

/** Content that is no longer sent to the model, and the provider's error that caused it. */
export interface ExcludedContent {
  parts: ExcludedPart[];
  reason: string;
}
