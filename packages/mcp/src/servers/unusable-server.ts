import { SdkError } from '@longhaul/core';
import type { UnusableEntry } from '../config/parse-entry.ts';
import { EMPTY_CATALOG, type Server } from './server.ts';

/** A server without tools, whose status reports why its entry cannot be used. */
export function createUnusableServer(name: string, { reason, disabled }: UnusableEntry): Server {
  let shouldWarn = !disabled;
  return {
    name,
    catalog: EMPTY_CATALOG,
    start(logger) {
      if (shouldWarn) logger.warn('MCP server unavailable', { server: name, error: reason });
      shouldWarn = false;
      return undefined;
    },
    getStatus: () => ({ name, status: disabled ? 'disconnected' : 'error', toolCount: 0, error: reason }),
    connect: () => Promise.reject(new SdkError('MCP_SERVER_UNAVAILABLE', reason)),
    async disconnect() {},
    async close() {},
    getSecrets: () => [],
  };
}
