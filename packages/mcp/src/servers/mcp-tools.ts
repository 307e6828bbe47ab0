import { type AgentLogger, type Discovery, SdkError, type ToolSource } from '@longhaul/core';
import { raceSignal, suggestName } from '@longhaul/core/internal';
import * as v from 'valibot';
import { listEntries } from '../config/list-entries.ts';
import { parseEntry } from '../config/parse-entry.ts';
import type { McpServerConfig } from '../config/types.ts';
import { qualifyToolName } from '../tools/tool-host.ts';
import { createInProcessServer, type SdkMcpServerHandle } from './in-process-server.ts';
import { RemoteServer } from './remote-server.ts';
import type { Catalog, Server } from './server.ts';
import { createUnusableServer } from './unusable-server.ts';

const inProcessEntrySchema = v.object({ type: v.literal('sdk') });

/** Offers the tools of MCP servers as `mcp__<server>__<tool>`. Nothing connects until the first use. */
export function mcpTools(config: Record<string, McpServerConfig | SdkMcpServerHandle>): ToolSource {
  const servers = listEntries(config).map(([name, entry]) => createServer(name, entry));
  const serverNames = servers.map(({ name }) => name);
  assertDistinctPrefixes(serverNames);
  let catalogs: Catalog[] = [];
  let discovery: Discovery = { tools: [] };

  const getDiscovery = (): Discovery => {
    if (servers.every((server, index) => server.catalog === catalogs[index])) return discovery;
    catalogs = servers.map((server) => server.catalog);
    const instructions = catalogs.flatMap((catalog) => catalog.instructions ?? []).join('\n\n');
    discovery = { tools: catalogs.flatMap((catalog) => catalog.tools), ...(instructions && { instructions }) };
    return discovery;
  };
  const startServers = (logger: AgentLogger): Promise<unknown> | undefined => {
    const pendingLists = servers.flatMap((server) => server.start(logger) ?? []);
    return pendingLists.length > 0 ? Promise.all(pendingLists) : undefined;
  };
  const getServer = (name: string): Server => {
    const server = servers.find((candidate) => candidate.name === name);
    if (server) return server;
    throw new SdkError(
      'MCP_SERVER_UNKNOWN',
      `No MCP server is named "${name}".${suggestName(String(name), serverNames)}`,
    );
  };

  return {
    name: 'mcp',
    settings: { servers: serverNames },
    discoveredToolPrefixes: serverNames.map((name) => qualifyToolName(name, '')),
    discover({ logger, signal }) {
      const starting = startServers(logger);
      return starting ? raceSignal(starting, signal).then(getDiscovery) : getDiscovery();
    },
    mcp: {
      serverNames,
      async status(logger) {
        await startServers(logger);
        return servers.map((server) => server.getStatus());
      },
      connect: async (name, logger) => getServer(name).connect(logger),
      disconnect: async (name) => getServer(name).disconnect(),
      async reconnect(name, logger) {
        await getServer(name).disconnect();
        await getServer(name).connect(logger);
      },
      async listTools(logger) {
        await startServers(logger);
        return servers.flatMap(({ name: serverName, catalog }) =>
          catalog.tools.map(({ name, description, inputSchema }) => ({ name, serverName, description, inputSchema })),
        );
      },
    },
    secrets: () => servers.flatMap((server) => server.getSecrets()),
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}

function createServer(name: string, entry: unknown): Server {
  if (v.is(inProcessEntrySchema, entry)) return createInProcessServer(name, entry);
  const settings = parseEntry(name, entry);
  return 'reason' in settings ? createUnusableServer(name, settings) : new RemoteServer(name, settings);
}

/** With overlapping prefixes, one server could give a tool the name of another server's tool, and get its permissions. */
function assertDistinctPrefixes(serverNames: string[]): void {
  for (const name of serverNames) {
    const prefix = qualifyToolName(name, '');
    const otherName = serverNames.find((other) => other !== name && qualifyToolName(other, '').startsWith(prefix));
    if (otherName === undefined) continue;
    throw new SdkError(
      'CONFIG_INVALID',
      `mcpServers: "${name}" and "${otherName}" could share a tool name. Rename one.`,
    );
  }
}
