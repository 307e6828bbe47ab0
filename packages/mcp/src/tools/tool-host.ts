import type { AgentLogger, JsonObject } from '@longhaul/core';
import type { ServerSettings } from '../config/parse-entry.ts';
import type { RequestOptions } from '../connection/connection.ts';

/** The part of a remote server that its tools use. */
export interface ToolHost {
  readonly name: string;
  readonly settings: ServerSettings;
  readonly logger: Pick<AgentLogger, 'warn'>;
  /** Redacts the server's credentials. Required for step results, which the log stores verbatim. */
  redact<T>(value: T): T;
  /** Rejects with a `RequestError`, or with the reason of `options.signal`. */
  request(method: string, params: JsonObject, options: RequestOptions): Promise<unknown>;
}

/** Returns the name that the model and permission rules use for a server's tool. */
export function qualifyToolName(serverName: string, toolName: string): string {
  return `mcp__${serverName}__${toolName}`.replace(/\s/g, '_');
}
