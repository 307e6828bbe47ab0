import type { JsonObject, JsonValue } from '../base/json.ts';

export interface TextPart {
  type: 'text';
  text: string;
}

/** A PNG, JPEG, GIF or WebP image: base64 `data`, or a `url` that the provider fetches. */
export type ImagePart = { type: 'image'; mediaType: string; data: string } | { type: 'image'; url: string };

/** A PDF, as base64. */
export interface DocumentPart {
  type: 'document';
  mediaType: 'application/pdf';
  data: string;
  name?: string;
}

export type ContentPart = TextPart | ImagePart | DocumentPart;

/** What a user says or a tool returns: text, or text and media. */
export type MessageContent = string | ContentPart[];

/** Signatures and the like, which go back only to the model that made them. */
interface Replayable {
  providerData?: JsonObject;
}

export interface AssistantTextPart extends TextPart, Replayable {}

export interface ReasoningPart extends Replayable {
  type: 'reasoning';
  text: string;
}

export interface ToolCallPart extends Replayable {
  type: 'tool_call';
  /** In a stored message, minted by Longhaul and globally unique. In a `ModelResponse`, the provider's own. */
  id: string;
  providerCallId?: string;
  name: string;
  /** `{}` when `invalid` is set. */
  input: JsonValue;
  /** The arguments were cut off, were not JSON, or held an integer that a number cannot represent. Such a call never runs. */
  invalid?: 'truncated' | 'malformed' | 'inexact_integer';
}

/** A block that only its provider understands, such as a tool that it ran itself. Replayed and never run. */
export interface ProviderPart {
  type: 'provider';
  providerData: JsonObject;
}

export type AssistantPart = AssistantTextPart | ReasoningPart | ToolCallPart | ProviderPart;

/** The provider id and the model name that an assistant message was requested from. */
export interface MessageOrigin {
  provider: string;
  model: string;
}

export interface UserMessage {
  /** For a user's input, its `inputId`. */
  id: string;
  role: 'user';
  content: MessageContent;
  /** Written by Longhaul or a tool (a correction, a summary, a notice), and not by the user. */
  synthetic?: true;
}

export interface AssistantMessage {
  id: string;
  role: 'assistant';
  content: AssistantPart[];
  origin?: MessageOrigin;
  /** The text of a call that was cut short. It is shown and never sent to a model. */
  partial?: true;
  /** A steer cut it short, and another answer takes its place. */
  superseded?: true;
}

export interface ToolMessage {
  id: string;
  role: 'tool';
  toolCallId: string;
  toolName: string;
  content: MessageContent;
  display?: JsonValue;
  isError?: true;
}

/** One entry of a conversation. Messages are never changed in place. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

/** The text parts of a message's content, joined. */
export function getText(content: MessageContent | readonly AssistantPart[]): string {
  if (typeof content === 'string') return content;
  let text = '';
  for (const part of content) if (part.type === 'text') text += part.text;
  return text;
}
