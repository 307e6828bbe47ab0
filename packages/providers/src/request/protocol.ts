import type { AssistantPart, JsonObject, ModelCallContext, ModelRequest, ToolSpec, UserMessage } from '@longhaul/core';
import type { HistoryRules, Round } from '@longhaul/core/adapter';
import { isJsonObject } from '@longhaul/core/internal';
import type { ProtocolName } from '../endpoint.ts';
import type { WarningReporter } from '../models/controls.ts';
import type { Decoder } from '../transport/channel.ts';

/** One element of the history array in a request body. */
export interface HistoryItem {
  role?: string;
  [field: string]: unknown;
}

/** The request and response formats of one API, for one model. */
export interface Protocol extends HistoryRules {
  /** The body field that holds the conversation. */
  historyKey: 'messages' | 'input';
  /** Set if the API rejects some argument names. `encodeRound` must apply it too. */
  encodeArgumentName?: (name: string) => string;
  /** An item to insert between a tool message and a user message, if the API rejects that sequence. */
  toolUserSeparator?: HistoryItem;
  encodeUserMessage(message: UserMessage): HistoryItem;
  encodeRound(round: Round): HistoryItem[];
  encodeTool(tool: ToolSpec): object;
  /** Encodes everything except the history and the `toolCount` local tools. */
  encodeSettings(request: ModelRequest, toolCount: number, warn: WarningReporter): RequestSettings;
  createDecoder(context: ModelCallContext): Decoder;
}

export interface RequestSettings {
  /** Top-level body fields. A `tools` field is appended to the local tools. */
  fields: Record<string, unknown>;
  /** Headers that override the endpoint's. */
  headers?: Record<string, string>;
  /** Inserted before the conversation. */
  systemMessage?: HistoryItem;
  /** A JSON member to insert in the last block of the latest user and tool messages, which must end with `}]}`. */
  cacheMarker?: Buffer;
}

/** Returns what `protocol` stored on `part`. One provider id and model may be used through two protocols. */
export function getReplayData(part: AssistantPart, protocol: ProtocolName): JsonObject | undefined {
  const data = part.providerData?.[protocol];
  return isJsonObject(data) ? data : undefined;
}
