import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

/** An outgoing JSON-RPC request, notification or response. */
export interface OutgoingMessage {
  jsonrpc: '2.0';
  id?: string | number;
  method?: string;
  params?: Record<string, unknown>;
}

export interface SendOptions {
  /** The `Mcp-Param-*` headers of a tool call. */
  headers?: Readonly<Record<string, string>>;
  /** Closes the response stream, which is how revision 2026-07-28 cancels an HTTP request. */
  requestSignal?: AbortSignal;
}

/**
 * The transport interface of both MCP client libraries. Their own transports are not used, because those round large
 * integers, keep the process alive, and do not report whether a failed request was sent.
 */
export interface Transport {
  onmessage?(message: JSONRPCMessage): void;
  onclose?(): void;
  /** The transport accepts no new requests, although those in flight may still complete. */
  onstale?(reason: string): void;
  /** Set before `onclose` is called, if the cause is known. */
  readonly closeReason?: string;
  start(): Promise<void>;
  /** Rejects with a `RequestError`. */
  send(message: OutgoingMessage, options?: object): Promise<void>;
  close(): Promise<void>;
}
