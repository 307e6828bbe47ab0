// Request rules that depend on the model or on the server, and not only on the API.
import type { JsonObject, JsonValue } from '@longhaul/core';
import { getProperty, toArray } from '@longhaul/core/adapter';
import { getModelFacts, type ModelFacts, parseModelName } from '@longhaul/core/catalog';
import { isReasoning } from '../models/controls.ts';
import { assertRequest, InvalidRequestError } from './dialect.ts';
import type { ServerConversation } from './script.ts';

const MAX_OPENAI_CHAT_TOOLS = 128;

/** Throws what the vendor of `model` would answer to the controls and the history of `conversation`. */
export function assertModelRules(conversation: ServerConversation, model: string): void {
  const facts = getModelFacts(model, 'openai-compatible');
  if (conversation.wire === 'anthropic') return assertClaudeControls(conversation.body, facts);
  assertOpenAiControls(conversation, model, facts);
  if (conversation.wire === 'chat') assertChatRules(conversation, model);
}

/** Throws what llama.cpp's server answers when it runs a text-only model. */
export function assertLlamaCppRules({ wire, body, messages }: ServerConversation): void {
  const media = messages.flatMap((message) => (message.role === 'assistant' ? [] : message.media));
  assertRequest(!media.includes('application/pdf'), 'unsupported content[].type');
  if (media.length > 0) throw new InvalidRequestError('image input is not supported', { status: 500 });
  const items = wire === 'responses' ? toArray(body.input) : [];
  const isTyped = (item: JsonValue): boolean =>
    getProperty(item, 'role') !== 'assistant' || !!getProperty(item, 'type');
  assertRequest(items.every(isTyped), "Cannot determine type of 'item'");
}

function assertClaudeControls(
  body: JsonObject,
  { efforts, rejectsTemperature, rejectsForcedToolChoice }: ModelFacts,
): void {
  const [thinkingType, choiceType] = [getProperty(body.thinking, 'type'), getProperty(body.tool_choice, 'type')];
  assertRequest(
    thinkingType !== 'disabled' || efforts?.includes('none') !== false,
    'thinking.type: cannot be disabled',
  );
  const allowsTemperature = rejectsTemperature !== 'always' && thinkingType !== 'enabled';
  assertRequest(allowsTemperature || (body.temperature ?? 1) === 1, 'temperature: only the default is supported');
  const isForced = choiceType === 'any' || choiceType === 'tool';
  const allowsForced = !rejectsForcedToolChoice && thinkingType !== 'enabled';
  assertRequest(!isForced || allowsForced, 'tool_choice: a forced tool call is not supported');
}

function assertOpenAiControls({ wire, body, tools }: ServerConversation, model: string, facts: ModelFacts): void {
  const rawEffort = body.reasoning_effort ?? getProperty(body.reasoning, 'effort');
  const effort = facts.efforts?.find((accepted) => accepted === rawEffort);
  assertRequest(!rawEffort || !facts.efforts || effort, `Unsupported parameter: effort ${JSON.stringify(rawEffort)}`);
  const reasons = isReasoning(effort, facts);
  assertRequest(
    body.temperature === undefined || !facts.rejectsTemperature || !reasons,
    'Unsupported parameter: temperature',
  );
  if (body.include && facts.efforts?.length === 0) {
    throw new InvalidRequestError('Encrypted content is not supported with this model.', {
      fields: { param: 'include' },
    });
  }
  const forbidsTools = wire === 'chat' && reasons && facts.rejectsChatToolsWhileReasoning && !model.includes('/');
  assertRequest(!forbidsTools || tools.length === 0, 'Unsupported parameter: tools require reasoning_effort "none"');
}

function assertChatRules({ body, messages, tools }: ServerConversation, model: string): void {
  const family = parseModelName(model)?.family;
  assertRequest(family !== 'gpt' || tools.length <= MAX_OPENAI_CHAT_TOOLS, 'tools: array too long');
  const hasUserAfterTool = messages.some(({ role }, index) => role === 'user' && messages[index - 1]?.role === 'tool');
  assertRequest(family !== 'mistral' || !hasUserAfterTool, "Unexpected role 'user' after role 'tool'");
  const parts = toArray(body.messages).flatMap((message) => getProperty(message, 'content'));
  const hasFilePart = parts.some((part) => getProperty(part, 'type') === 'file');
  assertRequest(family !== 'gemini' || !hasFilePart, 'Invalid content part type: file');
}
