// Builds the messages that events add to the conversation, for both the reducer and `projectMessages`.
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { AssistantPart, Message, MessageContent, MessageOrigin, ToolMessage } from '../contracts/messages.ts';

export type ToolOutcomeEvent = DurableEvent<'tool_completed' | 'tool_failed' | 'tool_cancelled'>;

export function toInputMessage({ data }: DurableEvent<'input_prepared'>, acceptedContent: MessageContent): Message {
  return { id: data.inputId, role: 'user', content: data.content ?? acceptedContent };
}

export function toNoticeMessage({ data }: DurableEvent<'notice_added'>): Message {
  return { id: data.messageId, role: 'user', content: data.text, synthetic: true };
}

export function toResponseMessage(
  turnId: string,
  content: AssistantPart[],
  { provider, model }: MessageOrigin,
): Message {
  return { id: turnId, role: 'assistant', content, origin: { provider, model } };
}

export function toPartialMessage({ turnId = '', data }: DurableEvent<'model_request_aborted'>): Message | undefined {
  if (!data.partialText) return undefined;
  const superseded = data.reason === 'steered' && ({ superseded: true } as const);
  const content = [{ type: 'text' as const, text: data.partialText }];
  return { id: turnId, role: 'assistant', content, partial: true, ...superseded };
}

export function toToolMessage(event: ToolOutcomeEvent, toolName: string): ToolMessage {
  const { toolAttemptId: toolCallId = '' } = event;
  const error = event.type === 'tool_completed' ? undefined : event.data.error;
  const output = event.type === 'tool_cancelled' ? undefined : event.data;
  const content = output?.content ?? error?.message ?? '';
  const message: ToolMessage = { id: `${toolCallId}_result`, role: 'tool', toolCallId, toolName, content };
  if (output?.display !== undefined) message.display = output.display;
  if (error) message.isError = true;
  return message;
}

/** Returns the messages of a `newMessages` effect, which join the conversation when the turn ends. */
export function toEffectMessages({ eventId, data: { effect } }: DurableEvent<'tool_effect_applied'>): Message[] {
  if (effect.type !== 'newMessages') return [];
  return effect.messages.map(({ role, content }, index) => {
    const id = `${eventId}.${index}`;
    return role === 'user'
      ? { id, role, content, synthetic: true }
      : { id, role, content: [{ type: 'text', text: content }] };
  });
}
