import {
  type AssistantPart,
  type ContentPart,
  getText,
  type Message,
  type MessageOrigin,
  type ModelRequest,
  ProviderError,
  type ToolMessage,
} from '@longhaul/core';
import {
  encodeToolName,
  findServerResult,
  getArgumentsObject,
  getMediaType,
  getNonBlankParts,
  type HistoryRules,
  joinIfTextOnly,
  prepareRound,
  toWellFormedJson,
} from '@longhaul/core/adapter';
import type { PromptMessage, PromptPart, ProviderMetadata } from './model-types.ts';

const HISTORY_RULES: HistoryRules = {
  callIdPattern: /^[\w-]{1,64}$/,
  getServerToolLink(part) {
    const { type, toolCallId: callId } = part.type === 'provider' ? part.providerData : {};
    return typeof callId === 'string' ? { kind: type === 'tool-call' ? 'call' : 'result', callId } : undefined;
  },
};

const wellFormedMessages = new WeakMap<Message, Message>();

/** Converts the system prompt and the history. Provider data is sent only to `origin`, the model that produced it. */
export function createPrompt(
  request: ModelRequest,
  origin: MessageOrigin,
  supportedUrls: Record<string, RegExp[]>,
): PromptMessage[] {
  const messages = request.messages.map(getWellFormedMessage);
  assertUrlsSupported(messages, supportedUrls, origin);
  const prompt: PromptMessage[] = request.system ? [{ role: 'system', content: request.system.toWellFormed() }] : [];
  const context = { protocol: HISTORY_RULES, origin, callIds: new Set<string>() };
  for (const [index, message] of messages.entries()) {
    if (message.role === 'user') {
      prompt.push({ role: 'user', content: getNonBlankParts(message.content, '(empty message)').map(toContentPart) });
    }
    if (message.role !== 'assistant' || message.partial) continue;
    const results: ToolMessage[] = [];
    for (let next = messages[index + 1]; next?.role === 'tool'; next = messages[index + 1 + results.length]) {
      results.push(next);
    }
    const isServerCallValid = (callId: string): boolean => findServerResult(callId, messages, index, context).isValid;
    const round = prepareRound(message, results, { ...context, isServerCallValid });
    if (!round) continue;
    prompt.push({ role: 'assistant', content: round.parts.map(toAssistantPart) });
    if (round.results.length > 0) prompt.push({ role: 'tool', content: round.results.map(toResultPart) });
  }
  return prompt;
}

/** Replaces unpaired surrogates, which the APIs reject. */
function getWellFormedMessage(message: Message): Message {
  let wellFormed = wellFormedMessages.get(message);
  if (!wellFormed) {
    const json = toWellFormedJson(message);
    wellFormed = json.includes('\ufffd') ? (JSON.parse(json) as Message) : message; // `json` encodes a `Message`.
    wellFormedMessages.set(message, wellFormed);
  }
  return wellFormed;
}

// `streamText` downloads a URL that the model does not support. This adapter never fetches a URL that a user supplied.
function assertUrlsSupported(
  messages: readonly Message[],
  supportedUrls: Record<string, RegExp[]>,
  { model }: MessageOrigin,
): void {
  const patterns = Object.entries(supportedUrls).flatMap(([type, list]) => (/^(?:\*|image\/)/.test(type) ? list : []));
  const refusedParts = messages.flatMap(({ id, role, content }) => {
    if (role === 'assistant' || typeof content === 'string') return [];
    return content.flatMap((part, partIndex) =>
      'url' in part && !patterns.some((pattern) => pattern.test(part.url)) ? { messageId: id, partIndex } : [],
    );
  });
  if (refusedParts.length === 0) return;
  throw new ProviderError(`Model "${model}" cannot fetch an image's "url". Send the image as base64 "data".`, {
    failureClass: 'permanent',
    refused: 'media',
    refusedParts,
  });
}

function toContentPart(part: ContentPart): PromptPart<'user'> {
  if (part.type === 'text') return { type: 'text', text: part.text };
  if ('url' in part) return { type: 'file', mediaType: 'image', data: { type: 'url', url: new URL(part.url) } };
  const filename = part.type === 'document' ? part.name : undefined;
  return { type: 'file', mediaType: getMediaType(part), filename, data: { type: 'data', data: part.data } };
}

// `StreamDecoder` stored each `providerData`: a whole prompt part for a provider part, and otherwise provider metadata.
function toAssistantPart(part: AssistantPart): PromptPart<'assistant'> {
  if (part.type === 'provider') return part.providerData as unknown as PromptPart<'assistant'>;
  const providerOptions = part.providerData as ProviderMetadata | undefined;
  if (part.type !== 'tool_call') return { type: part.type, text: part.text, providerOptions };
  const input = getArgumentsObject(part);
  return { type: 'tool-call', toolCallId: part.id, toolName: part.name, input, providerOptions };
}

function toResultPart({ toolCallId, toolName, content, isError }: ToolMessage): PromptPart<'tool'> {
  const call = { type: 'tool-result', toolCallId, toolName: encodeToolName(toolName) } as const;
  const parts = getNonBlankParts(content, '(no output)');
  const text = joinIfTextOnly(parts);
  if (isError) return { ...call, output: { type: 'error-text', value: text ?? getText(parts) } };
  if (text !== undefined) return { ...call, output: { type: 'text', value: text } };
  return { ...call, output: { type: 'content', value: parts.map(toContentPart) } };
}
