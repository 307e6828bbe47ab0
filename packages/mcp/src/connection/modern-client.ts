import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '@longhaul/core';
import { CLIENT_INFO, getErrorMessage, MAX_TIMER_MS } from '@longhaul/core/internal';
import { Client, isSpecType, type JSONRPCResponse, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import * as v from 'valibot';
import { RequestError } from '../transport/request-error.ts';
import { MAX_PAGES } from './list-tools.ts';
import {
  MODERN_REVISION,
  type ProtocolClient,
  type ProtocolClientOptions,
  type ProtocolRequestOptions,
} from './protocol-client.ts';

const RESUBSCRIBE_DELAY_MS = 1_000;
const MAX_RESUBSCRIBE_DELAY_MS = 60_000;
const toolCallSchema = v.looseObject({ name: v.string() });

/** Revision 2026-07-28, on `@modelcontextprotocol/client`. Input requests and tasks are returned to the caller. */
export function createModernClient({ logger, onToolsChanged, onClose }: ProtocolClientOptions): ProtocolClient {
  class TolerantClient extends Client {
    /** The library rejects a whole tool list for one invalid tool, and a result that omits `resultType`. */
    protected override _onresponse(response: JSONRPCResponse): void {
      if ('result' in response) {
        const result: Record<string, unknown> = response.result;
        result.resultType ??= 'complete';
        if (Array.isArray(result.tools)) result.tools = result.tools.filter(isValidTool);
      }
      super._onresponse(response);
    }
  }

  function isValidTool(tool: unknown): boolean {
    if (isSpecType.Tool(tool)) return true;
    const reason = `It is not a valid tool definition in revision ${MODERN_REVISION}.`;
    logger.warn('MCP tool dropped', { tool: v.is(toolCallSchema, tool) ? tool.name : undefined, reason });
    return false;
  }

  const tasks = new TasksClientExtension();
  const client = new TolerantClient(CLIENT_INFO, {
    extensions: [tasks],
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: { pin: MODERN_REVISION } },
    listMaxPages: MAX_PAGES,
    logger: { warn: (message) => logger.warn('MCP client warning', { error: String(message) }) },
  });
  let toolsByName = new Map<string, Tool>();
  client.onclose = onClose;
  client.setNotificationHandler('notifications/tools/list_changed', onToolsChanged);

  /** Renews the subscription whenever it ends, as it does behind a proxy with an idle timeout. */
  async function subscribeToToolChanges(): Promise<void> {
    let delayMs = RESUBSCRIBE_DELAY_MS;
    for (let isRenewal = false; client.transport; isRenewal = true) {
      try {
        const subscription = await client.listen({ toolsListChanged: true });
        if (isRenewal) onToolsChanged();
        await subscription.closed;
      } catch (error) {
        logger.debug('MCP subscription failed', { error: getErrorMessage(error) });
      }
      await sleep(delayMs, undefined, { ref: false });
      delayMs = Math.min(delayMs * 2, MAX_RESUBSCRIBE_DELAY_MS);
    }
  }

  async function sendRequest(method: string, params: JsonObject, given: ProtocolRequestOptions): Promise<unknown> {
    const options = { ...given, timeout: MAX_TIMER_MS, allowInputRequired: true };
    if (method === 'tools/list') {
      // `listTools` reads every page, and omits tools whose `x-mcp-header` annotations are invalid.
      const { tools } = await client.listTools(undefined, { ...options, cacheMode: 'bypass' });
      toolsByName = new Map(tools.map(({ name, inputSchema }) => [name, { name, inputSchema }]));
      return { tools };
    }
    if (method === 'tasks/get') return tasks.get(v.parse(v.string(), params.taskId), options);
    if (method !== 'tools/call') return client.request({ method, params }, v.unknown(), options);
    const call = v.parse(toolCallSchema, params);
    // With `toolDefinition`, the library derives the `Mcp-Param-*` headers from it and never resends the call.
    const toolDefinition = toolsByName.get(call.name) ?? { name: call.name, inputSchema: { type: 'object' } };
    const outcome = await tasks.callTool(call, { ...options, toolDefinition });
    return outcome.kind === 'task' ? outcome.task : outcome.result;
  }

  return {
    async connect(transport) {
      await client.connect(transport, { timeout: MAX_TIMER_MS }).catch((error: unknown) => {
        throw error instanceof Error && error.cause instanceof RequestError ? error.cause : error;
      });
      const { name, version } = client.getServerVersion() ?? {};
      const { tools, resources } = client.getServerCapabilities() ?? {};
      if (tools?.listChanged) void subscribeToToolChanges();
      return {
        serverInfo: { name, version },
        isModern: true,
        hasTools: tools !== undefined,
        hasResources: resources !== undefined,
        instructions: client.getInstructions(),
      };
    },
    request: sendRequest,
    getRpcCode: (error) => (error instanceof ProtocolError ? error.code : undefined),
  };
}
