import { type Client, type FleetStore, isSdkError, type SdkError, type SecretRedactor } from '@longhaul/sdk';
import type { LogCache } from '../sessions/log-cache.ts';
import { createNotFoundError, readSession, type StoredSession } from '../sessions/read.ts';
import type { SessionRunner } from './session-runner.ts';
import type { Access } from './types.ts';

/** The state that all requests to one inspector share. */
export interface InspectorContext {
  reader: FleetStore;
  writer: FleetStore;
  readClient: Client;
  writeClient: Client;
  logs: LogCache;
  runner: SessionRunner;
  redactor: SecretRedactor;
  enforceCanDecide: boolean;
}

export interface RequestContext extends InspectorContext {
  access: Access;
}

export function isOutage({ code }: SdkError): boolean {
  return code === 'DURABLE_STORE_UNAVAILABLE' || code === 'DURABLE_STORE_TIMEOUT';
}

/** Reads a session for the signed-in user. Another tenant's session is indistinguishable from a missing one. */
export async function readScopedSession(context: RequestContext, sessionId: string): Promise<StoredSession> {
  const { tenantId } = context.access;
  const session = await readSession(context.reader, sessionId, context).catch(async (error: unknown) => {
    if (tenantId === undefined || !isSdkError(error) || isOutage(error)) throw error;
    // The listing has the tenant of a log that cannot be read.
    const listings = await context.reader.listSessions({ sessionIds: [sessionId], tenantId, includeSubagents: true });
    throw listings.length > 0 ? error : createNotFoundError(sessionId);
  });
  if (tenantId !== undefined && session.statusView.tenantId !== tenantId) throw createNotFoundError(sessionId);
  return session;
}
