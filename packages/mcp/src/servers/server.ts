import type { AgentLogger, McpServerStatus, ToolDefinition } from '@longhaul/core';

/** A server's current tools and instructions. It is replaced on every change, so it can be compared by identity. */
export interface Catalog {
  readonly tools: readonly ToolDefinition[];
  readonly instructions?: string;
}

export const EMPTY_CATALOG: Catalog = { tools: [] };

/** One entry of `mcpServers`. */
export interface Server {
  readonly name: string;
  readonly catalog: Catalog;
  /** Connects on the first call. While a tool list is being fetched, returns a promise that never rejects. */
  start(logger: AgentLogger): Promise<void> | undefined;
  getStatus(): McpServerStatus;
  connect(logger: AgentLogger): Promise<void>;
  /** Stays disconnected until `connect`. */
  disconnect(): Promise<void>;
  /** Returns to the state before the first `start`. */
  close(): Promise<void>;
  getSecrets(): string[];
}
