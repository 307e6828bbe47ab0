import { CLIENT_INFO, MAX_TIMER_MS } from '@longhaul/core/internal';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  ElicitRequestSchema,
  ErrorCode,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { ProtocolClient, ProtocolClientOptions } from './protocol-client.ts';

/** Revisions 2024-10-07 to 2025-11-25, on `@modelcontextprotocol/sdk`. */
export function createLegacyClient({ onToolsChanged, onClose, onElicitation }: ProtocolClientOptions): ProtocolClient {
  const client = new Client(CLIENT_INFO, { capabilities: onElicitation ? { elicitation: { form: {} } } : {} });
  let isClosed = false;
  client.onclose = () => {
    isClosed = true;
    onClose();
  };
  client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  client.fallbackRequestHandler = async ({ method }) => {
    if (method === 'elicitation/create') return { action: 'decline' };
    throw new McpError(ErrorCode.MethodNotFound, `Method "${method}" is not supported.`);
  };
  if (onElicitation) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) =>
      params.mode === 'url' ? { action: 'decline' } : onElicitation(params, signal),
    );
  }
  return {
    async connect(transport) {
      await client.connect(transport, { timeout: MAX_TIMER_MS });
      const { name, version } = client.getServerVersion() ?? {};
      const { tools, resources } = client.getServerCapabilities() ?? {};
      return {
        serverInfo: { name, version },
        isModern: false,
        hasTools: tools !== undefined,
        hasResources: resources !== undefined,
        instructions: client.getInstructions(),
      };
    },
    request: (method, params, options) =>
      client.request({ method, params }, ResultSchema, { ...options, timeout: MAX_TIMER_MS }),
    getRpcCode(error) {
      if (!(error instanceof McpError)) return undefined;
      // The library reports a closed connection with a code that servers also use for their own errors.
      return isClosed && error.code === Number(ErrorCode.ConnectionClosed) ? undefined : error.code;
    },
  };
}
