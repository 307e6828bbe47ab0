import type { JsonObject } from '../base/json.ts';
import type {
  AssistantMessage,
  AssistantPart,
  Message,
  MessageOrigin,
  ToolCallPart,
  ToolMessage,
} from '../contracts/messages.ts';
import { isJsonObject } from '../base/json.ts';
import { createDigest, encodeToolName, isBlank } from './encoding.ts';

/** An assistant message and its tool results, with ids and names that the target accepts. */
export interface Round {
  /** Has reasoning and provider data only if the target produced them. */
  parts: AssistantPart[];
  results: ToolMessage[];
}

/** How a part relates to a tool call that the provider runs itself. */
export interface ServerToolLink {
  /** `nested_call` is a call of a local tool that the server tool made. */
  kind: 'call' | 'result' | 'nested_call';
  callId: string;
}

/** What an API requires of the tool calls in a history. */
export interface HistoryRules {
  /** Matches the tool call ids that the API accepts. */
  callIdPattern: RegExp;
  /** Set if the API rejects a server tool call without its result, or the reverse. */
  getServerToolLink?: (part: AssistantPart) => ServerToolLink | undefined;
}

export interface RoundContext {
  protocol: HistoryRules;
  origin: MessageOrigin;
  /** The ids of the calls in the history so far. `prepareRound` adds the call ids of its round. */
  callIds: Set<string>;
  /** Whether the result of a server tool call follows it, or can still arrive. */
  isServerCallValid(callId: string): boolean;
}

// Mistral accepts exactly nine letters and digits, which every other API accepts too.
const CALL_ID_CHARS = 9;

export function hasOrigin({ origin }: AssistantMessage, { provider, model }: MessageOrigin): boolean {
  return origin?.provider === provider && origin.model === model;
}

/** Removes or rewrites the parts of `message` that the target would reject. Returns undefined if none remain. */
export function prepareRound(
  message: AssistantMessage,
  results: ToolMessage[],
  context: RoundContext,
): Round | undefined {
  const isOwn = hasOrigin(message, context.origin);
  const encodedIds = new Map<string, string>();
  const parts: AssistantPart[] = [];
  for (const part of message.content) {
    const isReplayable = isOwn && isServerToolPaired(part, context);
    if (part.type === 'tool_call') {
      const id = assignCallId(part, isOwn, context);
      encodedIds.set(part.id, id);
      parts.push({
        ...part,
        id,
        name: encodeToolName(part.name),
        providerData: isReplayable ? part.providerData : undefined,
      });
    } else if (part.type === 'text') {
      if (!isBlank(part.text)) parts.push(isOwn ? part : { type: 'text', text: part.text });
    } else if (isReplayable) parts.push(part);
  }
  // Every API rejects a message that ends with reasoning, which happens when the output limit is reached inside it.
  while (parts.at(-1)?.type === 'reasoning') parts.pop();
  if (parts.length === 0) return undefined;
  return {
    parts,
    results: results.map((result) => ({ ...result, toolCallId: encodedIds.get(result.toolCallId) ?? '' })),
  };
}

/** Returns a call's arguments as an object. Anthropic's API and many chat templates reject any other JSON value. */
export function getArgumentsObject({ input }: ToolCallPart): JsonObject {
  return isJsonObject(input) ? input : { input };
}

/**
 * Searches `messages` from `startIndex` for the result of server tool call `callId`. The call is invalid if a user
 * message or another model's response comes first. `readCount` is how many messages the answer depends on, and is
 * infinite if the result can still arrive.
 */
export function findServerResult(
  callId: string,
  messages: readonly Message[],
  startIndex: number,
  { protocol, origin }: Pick<RoundContext, 'protocol' | 'origin'>,
): { isValid: boolean; readCount: number } {
  for (let index = startIndex; index < messages.length; index++) {
    const message = messages[index];
    if (!message || message.role === 'tool' || (message.role === 'assistant' && message.partial)) continue;
    if (message.role === 'user' || !hasOrigin(message, origin)) return { isValid: false, readCount: index + 1 };
    const links = message.content.map((part) => protocol.getServerToolLink?.(part));
    if (links.some((link) => link?.kind === 'result' && link.callId === callId)) {
      return { isValid: true, readCount: index + 1 };
    }
  }
  return { isValid: true, readCount: Infinity };
}

function isServerToolPaired(part: AssistantPart, context: RoundContext): boolean {
  const link = context.protocol.getServerToolLink?.(part);
  if (!link) return true;
  if (link.kind !== 'call') return context.callIds.has(link.callId);
  if (!context.isServerCallValid(link.callId)) return false;
  context.callIds.add(link.callId);
  return true;
}

/** Uses the id that the provider issued, unless that id is a duplicate or the API would reject it. */
function assignCallId(call: ToolCallPart, isOwn: boolean, { protocol, callIds }: RoundContext): string {
  const issuedId = isOwn ? call.providerCallId : undefined;
  let id = issuedId && protocol.callIdPattern.test(issuedId) ? issuedId : createDigest(call.id, CALL_ID_CHARS);
  while (callIds.has(id)) id = createDigest(call.id + id, CALL_ID_CHARS);
  callIds.add(id);
  return id;
}
