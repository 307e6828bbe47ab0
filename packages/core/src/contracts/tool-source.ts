import * as v from 'valibot';
import { type InferOptions, createOptionsSchema } from '../base/parse-options.ts';
import { nonEmptyString, strings } from './value-schemas.ts';
import type { Awaitable, JsonObject } from '../base/json.ts';
import type { AgentLogger } from '../base/logger.ts';
import type { MessageContent } from './messages.ts';
import type { ToolDefinition, ToolScope } from './tool.ts';

export const agentDefinition = createOptionsSchema({
  description: v.string(),
  systemPrompt: v.optional(v.string()),
  allowedTools: v.optional(strings),
  disallowedTools: v.optional(strings),
  model: v.optional(nonEmptyString),
});

/** A subagent that `Task` can start. It never has more permissions than its parent. */
export type AgentDefinition = InferOptions<typeof agentDefinition>;

/** The tools, instructions and subagents that a source has discovered for a session. */
export interface Discovery {
  /** Once offered, a tool stays in the prompt for the whole session. Its calls fail while the source does not return it. */
  tools?: readonly ToolDefinition[];
  /** Added to the system prompt. The first text is logged and kept there, and a change is sent to the model as a message. */
  instructions?: string;
  agents?: Record<string, AgentDefinition>;
}

export interface McpServerStatus {
  name: string;
  status: 'connecting' | 'connected' | 'disconnected' | 'error';
  toolCount: number;
  error?: string;
}

export interface McpToolInfo {
  /** As the model sees it: `mcp__<server>__<tool>`. */
  name: string;
  serverName: string;
  description: string;
  inputSchema: JsonObject;
}

/** The implementation of a session's `mcp…` methods. */
export interface McpControl {
  readonly serverNames: readonly string[];
  status(logger: AgentLogger): Promise<McpServerStatus[]>;
  connect(serverName: string, logger: AgentLogger): Promise<void>;
  disconnect(serverName: string, logger: AgentLogger): Promise<void>;
  reconnect(serverName: string, logger: AgentLogger): Promise<void>;
  listTools(logger: AgentLogger): Promise<McpToolInfo[]>;
}

/** Supplies tools, instructions and subagents. One source serves all of an agent's sessions. */
export interface ToolSource {
  readonly name: string;
  /** Tools that are known when the agent is created. They are part of its fingerprint. */
  readonly tools?: readonly ToolDefinition[];
  /** Settings for the run bundle and the fingerprint, such as `sandbox` or `servers`. No secrets. */
  readonly settings?: JsonObject;
  /** Every tool that `discover` returns has a name that starts with one of these prefixes. Default: any name. */
  readonly discoveredToolPrefixes?: readonly string[];
  readonly mcp?: McpControl;
  /**
   * Called before every model call and tool round, so it must be cheap: return the same object for as long as
   * nothing has changed. The first call may wait, for a bounded time. If it throws, the session keeps the
   * previous result, and a request with no result fails with `TOOL_SOURCE_FAILED`.
   */
  discover?(scope: ToolScope): Awaitable<Discovery>;
  /** Expands a user's input, as attachments do. The outcome is logged. */
  prepareInput?(content: MessageContent, scope: ToolScope): Promise<MessageContent>;
  /** Returns the current text of those `paths` that a summary may include, at most `maxBytes` in total. */
  readFiles?(paths: string[], maxBytes: number, scope: ToolScope): Promise<{ path: string; text: string }[]>;
  /** Ids of the session's background shells, which block a handoff. */
  backgroundWork?(sessionId: string): string[];
  /** Called when the session is released or loses its lease. Stop its work and free its resources. Must be idempotent. */
  release?(sessionId: string): Promise<void>;
  /** Called when the agent closes. A source that is used again afterwards must reinitialize itself. */
  close?(): Promise<void>;
  /** Credentials to keep out of logs, events and errors. */
  secrets?(): readonly string[];
}
