import { getText, type Message, type MessageOrigin, type ModelRequest } from '@longhaul/core';
import { findServerResult, prepareRound, toWellFormedJson } from '@longhaul/core/adapter';
import type { EncodedTools } from './encoded-tools.ts';
import type { HistoryItem, Protocol } from './protocol.ts';

/** The running totals after a user message, or after an assistant message and its tool results. */
interface Boundary {
  messageCount: number;
  /** The number of messages read to encode up to here. It exceeds `messageCount` if a later one held a server tool's result. */
  readCount: number;
  byteCount: number;
  textCharCount: number;
  callIdCount: number;
  lastRole?: string;
  /** Whether a model response ends here, so that the previous boundary ended an earlier call's prompt. */
  isResponse?: boolean;
  /** The byte offset for a cache marker, if a user message or a tool result ends here. */
  markerOffset?: number;
}

const START: Boundary = { messageCount: 0, readCount: 0, byteCount: 0, textCharCount: 0, callIdCount: 0 };
const MESSAGE_SUFFIX_BYTES = '}]}'.length;

/**
 * One conversation, encoded for one model. Each message is appended to a buffer once, and a call sends a view of
 * that buffer. The bytes depend only on the messages, so they are identical after a restart.
 */
export class Transcript {
  readonly origin: MessageOrigin;
  hasReportedTruncation = false;
  readonly #protocol: Protocol;
  readonly #messages: Message[] = [];
  readonly #boundaries: Boundary[] = [];
  #callIds = new Set<string>();
  #buffer = Buffer.alloc(0);
  #system: string | undefined;
  #tools: EncodedTools | undefined;

  constructor(protocol: Protocol, origin: MessageOrigin) {
    this.#protocol = protocol;
    this.origin = origin;
  }

  get textCharCount(): number {
    return this.#end.textCharCount;
  }

  get #end(): Boundary {
    return this.#boundaries.at(-1) ?? START;
  }

  /** Encodes the new messages. Returns which of `tools`, `system` and `messages` differ from the previous call. */
  updateMessages({ messages, system }: ModelRequest, tools: EncodedTools): string[] {
    const changed: string[] = [];
    if (this.#tools && this.#tools !== tools && !this.#tools.json.equals(tools.json)) changed.push('tools');
    if (this.#tools && this.#system !== system) changed.push('system');
    this.#tools = tools;
    this.#system = system;

    const encoded = this.#messages;
    let prefixLength = 0;
    while (prefixLength < encoded.length && encoded[prefixLength] === messages[prefixLength]) prefixLength++;
    if (prefixLength < encoded.length) changed.push('messages');
    if (this.#end.readCount > prefixLength) this.#truncateMessages(prefixLength);
    while (encoded.length < messages.length) this.#appendGroup(messages);
    return changed;
  }

  /** Returns the comma-separated messages, with `marker` at the end of this call's prompt and of the previous one. */
  getSegments(marker: Buffer | undefined): Buffer[] {
    const segments: Buffer[] = [];
    let offset = 0;
    const responseIndex = marker ? this.#boundaries.findLastIndex(({ isResponse }) => isResponse) : -1;
    for (const { markerOffset } of [this.#boundaries[responseIndex - 1] ?? START, this.#end]) {
      if (!marker || markerOffset === undefined) continue;
      segments.push(this.#buffer.subarray(offset, markerOffset), marker);
      offset = markerOffset;
    }
    segments.push(this.#buffer.subarray(offset, this.#end.byteCount));
    return segments;
  }

  /** Discards the bytes that depend on any message after the first `messageCount`. */
  #truncateMessages(messageCount: number): void {
    while (this.#end.readCount > messageCount) this.#boundaries.pop();
    const end = this.#end;
    this.#messages.length = end.messageCount;
    this.#callIds = new Set([...this.#callIds].slice(0, end.callIdCount));
    // The buffer is copied, because a call in flight may still be sending the discarded bytes.
    this.#buffer = Buffer.from(this.#buffer.subarray(0, end.byteCount));
  }

  /** Encodes the first message that is not yet encoded, with the tool results that follow it. */
  #appendGroup(messages: readonly Message[]): void {
    const startIndex = this.#messages.length;
    let messageCount = startIndex + 1;
    while (messages[messageCount]?.role === 'tool') messageCount++;
    const group = messages.slice(startIndex, messageCount);
    const [first] = group;
    const results = group.filter((message) => message.role === 'tool');
    let { byteCount, textCharCount, readCount, lastRole } = this.#end;

    const protocol = this.#protocol;
    let items: HistoryItem[] = [];
    if (first?.role === 'user') items = [protocol.encodeUserMessage(first)];
    else if (first?.role === 'assistant' && !first.partial) {
      const { origin } = this;
      const isServerCallValid = (callId: string): boolean => {
        const search = findServerResult(callId, messages, startIndex, { protocol, origin });
        readCount = Math.max(readCount, search.readCount);
        return search.isValid;
      };
      const round = prepareRound(first, results, { protocol, origin, callIds: this.#callIds, isServerCallValid });
      if (round) items = protocol.encodeRound(round);
    }

    if (items.length > 0) {
      if (protocol.toolUserSeparator) items = insertSeparators(items, lastRole, protocol.toolUserSeparator);
      byteCount = this.#writeJson(byteCount, (byteCount > 0 ? ',' : '') + toWellFormedJson(items).slice(1, -1));
      for (const message of group) textCharCount += getText(message.content).length;
      lastRole = items.at(-1)?.role;
    }
    const acceptsMarker = first?.role === 'user' || (items.length > 0 && results.length > 0);
    this.#messages.push(...group);
    this.#boundaries.push({
      messageCount,
      readCount: Math.max(readCount, messageCount),
      byteCount,
      textCharCount,
      callIdCount: this.#callIds.size,
      lastRole,
      isResponse: first?.role === 'assistant' && items.length > 0,
      markerOffset: acceptsMarker ? byteCount - MESSAGE_SUFFIX_BYTES : undefined,
    });
  }

  #writeJson(offset: number, json: string): number {
    const end = offset + Buffer.byteLength(json);
    if (end > this.#buffer.length) {
      const resized = Buffer.allocUnsafeSlow(Math.max(4096, Math.ceil(end * 1.5)));
      this.#buffer.copy(resized, 0, 0, offset);
      this.#buffer = resized;
    }
    this.#buffer.write(json, offset);
    return end;
  }
}

function insertSeparators(items: HistoryItem[], lastRole: string | undefined, separator: HistoryItem): HistoryItem[] {
  return items.flatMap((item, index) => {
    const previousRole = index === 0 ? lastRole : items[index - 1]?.role;
    return item.role === 'user' && previousRole === 'tool' ? [separator, item] : [item];
  });
}
