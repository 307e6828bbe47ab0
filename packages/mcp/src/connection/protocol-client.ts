import type { AgentLogger, JsonObject } from '@longhaul/core';
import { createSystemClock, runWithDeadline } from '@longhaul/core/internal';
import type { ServerSettings } from '../config/parse-entry.ts';
import type { McpElicitationAnswer } from '../config/types.ts';
import { RequestError } from '../transport/request-error.ts';
import type { Transport } from '../transport/transport.ts';

/** The first revision without an `initialize` handshake. The specification calls it "modern", and earlier ones "legacy". */
export const MODERN_REVISION = '2026-07-28';

export interface ServerDescription {
  serverInfo: { name?: string; version?: string };
  isModern: boolean;
  hasTools: boolean;
  hasResources: boolean;
  instructions: string | undefined;
}

export interface ProtocolRequestOptions {
  signal: AbortSignal;
  onprogress: (progress: { progress: number; total?: number; message?: string }) => void;
}

/** The part of a connection that depends on the protocol revision. */
export interface ProtocolClient {
  connect(transport: Transport): Promise<ServerDescription>;
  request(method: string, params: JsonObject, options: ProtocolRequestOptions): Promise<unknown>;
  /** Returns the JSON-RPC error code, if `error` is the client library's form of an error response. */
  getRpcCode(error: unknown): number | undefined;
}

export interface ProtocolClientOptions {
  logger: Pick<AgentLogger, 'debug' | 'warn'>;
  onToolsChanged(): void;
  onClose(): void;
  /** Answers an elicitation that a legacy server sends while a call is in flight. */
  onElicitation?(
    form: { message: string; requestedSchema: JsonObject },
    signal: AbortSignal,
  ): Promise<McpElicitationAnswer>;
}

/** Runs one step of connecting, limited by `connectTimeoutMs`. */
export function runWithConnectTimeout<T>(
  { settings, signal }: { settings: ServerSettings; signal: AbortSignal },
  stepName: string,
  runStep: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const timeoutMs = settings.connectTimeoutMs;
  const createTimeoutError = (): Error =>
    new RequestError('timed_out', `${stepName} exceeded connectTimeoutMs (${timeoutMs} ms)`);
  return runWithDeadline({ clock: createSystemClock(), timeoutMs, createTimeoutError, signal }, runStep);
}
