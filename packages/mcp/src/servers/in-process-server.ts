import type { ToolDefinition } from '@longhaul/core';
import { createOptionsSchema, parseOptions, createPortSchema } from '@longhaul/core/internal';
import * as v from 'valibot';
import { qualifyToolName } from '../tools/tool-host.ts';
import { type Catalog, EMPTY_CATALOG, type Server } from './server.ts';

/** The options of `createSdkMcpServer`. */
export interface SdkMcpServerOptions {
  /** Logged, with `version`, when the server connects. Tools are named after the server's key in `mcpServers`. */
  name?: string;
  version?: string;
  /** The server's tools, created with `defineTool`. */
  tools: readonly ToolDefinition[];
}

/** An in-process server, to be used as an entry of `mcpServers`. */
export interface SdkMcpServerHandle extends Readonly<SdkMcpServerOptions> {
  readonly type: 'sdk';
}

const optionEntries = {
  name: v.optional(v.string()),
  version: v.optional(v.string()),
  tools: v.pipe(
    v.array(createPortSchema<ToolDefinition>('a tool from defineTool', 'parse', 'execute')),
    v.check(
      (tools) => new Set(tools.map(({ name }) => name)).size === tools.length,
      'has two tools with the same name.',
    ),
  ),
};

/** Groups tools as a server in this process. They keep their kind, side effect, context and `reconcile`. */
export function createSdkMcpServer(options: SdkMcpServerOptions): SdkMcpServerHandle {
  return Object.freeze({
    ...parseOptions(createOptionsSchema(optionEntries), options, 'createSdkMcpServer'),
    type: 'sdk',
  });
}

/** Calls the tools directly, without JSON-RPC, so that they keep their execution context. */
export function createInProcessServer(name: string, entry: unknown): Server {
  const handle = parseOptions(
    createOptionsSchema({ ...optionEntries, type: v.literal('sdk') }),
    entry,
    `MCP server "${name}"`,
  );
  const tools = handle.tools.map((tool) => ({
    ...tool,
    name: qualifyToolName(name, tool.name),
    source: 'mcp' as const,
  }));
  const fullCatalog: Catalog = { tools };
  let state: 'unused' | 'connected' | 'disconnected' = 'unused';
  const server: Server = {
    name,
    get catalog() {
      return state === 'connected' ? fullCatalog : EMPTY_CATALOG;
    },
    start(logger) {
      if (state === 'unused') void server.connect(logger);
      return undefined;
    },
    getStatus: () => ({
      name,
      status: state === 'connected' ? 'connected' : 'disconnected',
      toolCount: server.catalog.tools.length,
    }),
    async connect(logger) {
      state = 'connected';
      logger.info('MCP server connected', { server: name, name: handle.name, version: handle.version });
    },
    async disconnect() {
      state = 'disconnected';
    },
    async close() {
      state = 'unused';
    },
    getSecrets: () => [],
  };
  return server;
}
