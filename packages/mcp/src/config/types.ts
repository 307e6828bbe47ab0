import type { Awaitable, JsonObject } from '@longhaul/core';

/** A server's request for input from a person. */
export interface McpElicitationRequest {
  serverName: string;
  /** The calling session. Before revision 2026-07-28, set only if exactly one session has calls in flight. */
  sessionId?: string;
  message: string;
  /** A flat JSON Schema of the fields that the server requests. */
  requestedSchema: JsonObject;
  signal: AbortSignal;
}

/** Fields left out of `content` take the schema's defaults. */
export type McpElicitationAnswer =
  | { action: 'accept'; content: Record<string, string | number | boolean | string[]> }
  | { action: 'decline' | 'cancel' };

interface McpServerOptions {
  /** Stays disconnected until `mcpConnect`. Default false. */
  disabled?: boolean;
  /** Trust the server's `readOnlyHint` and `idempotentHint`. Default false: `execute` and `non_idempotent`. */
  trustAnnotations?: boolean;
  /** Add the server's instructions to the system prompt. Default false. */
  useInstructions?: boolean;
  /** `deferred` offers the tools only through `DiscoverTools`. Default `eager`. */
  exposure?: 'eager' | 'deferred';
  /** `modern` is revision 2026-07-28, and `legacy` the earlier ones. Default `auto`, which detects it. */
  protocol?: 'auto' | 'modern' | 'legacy';
  /** Fills `${NAME}`, `${env:NAME}` and `${NAME:-default}` in this entry. Usually `process.env`. Default: none. */
  variables?: Record<string, string | undefined>;
  /** Answers the server's questions. Default: each is a stored decision in revision 2026-07-28, and declined before it. */
  onElicitation?(request: McpElicitationRequest): Awaitable<McpElicitationAnswer>;
  /** How long a model call waits for the first connection, or for a changed tool list. Default 10,000. */
  startupWaitMs?: number;
  /** The timeout for the handshake, and for listing tools. Default 30,000. */
  connectTimeoutMs?: number;
  /** How long a call may go without progress. Default 300,000. */
  idleTimeoutMs?: number;
  /** The timeout for a call's request, which progress does not reset. Default: the agent's `toolTimeoutMs`. */
  toolTimeoutMs?: number;
}

/** A server that runs as a child process. */
export interface McpStdioServerConfig extends McpServerOptions {
  type?: 'stdio';
  /** The executable, which is spawned without a shell. */
  command: string;
  args?: string[];
  /** Added to HOME, LOGNAME, PATH, SHELL, TERM and USER, which are all that the child inherits. */
  env?: Record<string, string | number | boolean | undefined>;
  /** The child's working directory. Default: the working directory of this process. */
  cwd?: string;
}

/** An `OAuthClientProvider` of the MCP SDK. The SDK's type is not used, because it requires the DOM types. */
export interface McpOAuthProvider {
  clientInformation(): unknown;
  tokens(): unknown;
  saveTokens(tokens: never): unknown;
}

/** A server reached over HTTP. */
export interface McpHttpServerConfig extends McpServerOptions {
  /** Default: Streamable HTTP, then SSE if the server refuses that. */
  type?: 'http' | 'streamable-http' | 'sse';
  url: string;
  /** Sent only to the origin of `url`. */
  headers?: Record<string, string>;
  oauth?: {
    provider: McpOAuthProvider;
    /**
     * Called after the provider's `redirectToAuthorization`. Resolves with the URL, or the query, that the browser was
     * redirected to, whose `iss` is then checked. A string is the bare authorization code.
     */
    waitForCode?(signal: AbortSignal): Awaitable<URL | URLSearchParams | string>;
    /** Accept authorization server metadata whose `issuer` differs from the URL that it was read from. Default false. */
    allowIssuerMismatch?: boolean;
  };
}

/** One entry of `mcpServers`. */
export type McpServerConfig = McpStdioServerConfig | McpHttpServerConfig;
