import {
  defineTool,
  type ExecutionContext,
  type JsonObject,
  type ToolDefinition,
  type ToolProgress,
  type ToolYield,
} from '@longhaul/core';
import { createDeferred, getErrorMessage, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { ServerDescription } from '../connection/protocol-client.ts';
import { convertCallResult, convertReadResult } from './results.ts';
import { runDurableRequest } from './run-durable-request.ts';
import { sendRequest } from './send-request.ts';
import { qualifyToolName, type ToolHost } from './tool-host.ts';

const MAX_QUEUED_PROGRESS_EVENTS = 100;

const listedToolSchema = v.object({
  name: v.pipe(v.string(), v.nonEmpty()),
  title: v.nullish(v.string()),
  description: v.nullish(v.string()),
  inputSchema: v.nullish(v.record(v.string(), v.unknown()), { type: 'object', properties: {} }),
  annotations: v.fallback(
    v.object({ readOnlyHint: v.nullish(v.boolean()), idempotentHint: v.nullish(v.boolean()) }),
    {},
  ),
  execution: v.nullish(
    v.object({
      taskSupport: v.nullish(
        v.pipe(
          v.string(),
          v.notValue('required', 'is "required", and the tasks of revision 2025-11-25 are not supported.'),
        ),
      ),
    }),
  ),
});

/** A tool, and the JSON-RPC method that executes it. */
interface Operation extends v.InferOutput<typeof listedToolSchema> {
  method: string;
  createParams?(input: JsonObject, context: ExecutionContext): JsonObject;
  convertResult?: (result: unknown) => unknown;
}

const cursorInputSchema = { type: 'object', properties: { cursor: { type: 'string' } }, additionalProperties: false };
const RESOURCE_OPERATIONS: Operation[] = [
  {
    name: 'list_resources',
    description: "Lists this server's resources. Pass a result's nextCursor as cursor for the next page.",
    inputSchema: cursorInputSchema,
    method: 'resources/list',
  },
  {
    name: 'list_resource_templates',
    description: "Lists the URI templates of this server's resources. Pass nextCursor as cursor for the next page.",
    inputSchema: cursorInputSchema,
    method: 'resources/templates/list',
  },
  {
    name: 'read_resource',
    description: "Reads one of this server's resources.",
    inputSchema: {
      type: 'object',
      properties: { uri: { type: 'string' } },
      required: ['uri'],
      additionalProperties: false,
    },
    method: 'resources/read',
    convertResult: convertReadResult,
  },
].map((operation) => ({ ...operation, annotations: { readOnlyHint: true } }));

/** Defines the valid tools of `listed`, and the resource tools, sorted by name. */
export function defineRemoteTools(
  host: ToolHost,
  listed: unknown[],
  { hasResources, isModern }: ServerDescription,
): ToolDefinition[] {
  const tools = new Map<string, ToolDefinition>();
  const addTool = (operation: Operation): void => {
    const tool = defineOperation(host, operation, isModern);
    if (!tools.has(tool.name)) tools.set(tool.name, tool);
  };
  for (const entry of listed) {
    try {
      addTool(createCallOperation(parseOptions(listedToolSchema, entry, 'The tool')));
    } catch (error) {
      const tool = v.is(v.object({ name: v.string() }), entry) ? entry.name : undefined;
      host.logger.warn('MCP tool dropped', { tool, reason: getErrorMessage(error) });
    }
  }
  if (hasResources) RESOURCE_OPERATIONS.forEach(addTool);
  return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function createCallOperation(tool: v.InferOutput<typeof listedToolSchema>): Operation {
  return {
    ...tool,
    method: 'tools/call',
    createParams: (input, { idempotencyKey }) => ({
      name: tool.name,
      arguments: input,
      _meta: { 'longhaul/idempotencyKey': idempotencyKey },
    }),
    convertResult: convertCallResult,
  };
}

function defineOperation(host: ToolHost, operation: Operation, isModern: boolean): ToolDefinition {
  const { trustAnnotations, exposure, toolTimeoutMs } = host.settings;
  const { readOnlyHint, idempotentHint } = trustAnnotations ? operation.annotations : {};
  const writeSideEffect = idempotentHint ? 'idempotent' : 'non_idempotent';
  const sideEffect = readOnlyHint ? 'pure' : writeSideEffect;
  const { method, convertResult = (result) => result } = operation;
  return defineTool({
    name: qualifyToolName(host.name, operation.name),
    description: operation.description ?? operation.title ?? '',
    parameters: operation.inputSchema,
    kind: readOnlyHint ? 'readonly' : 'execute',
    sideEffect,
    durable: isModern,
    source: 'mcp',
    trustLevel: 'remote',
    exposure,
    timeoutMs: toolTimeoutMs,
    async *execute(parsed, context) {
      // A model's arguments are JSON, and `defineTool` takes only schemas of objects.
      const input = parsed as JsonObject;
      const { signal, sessionId } = context;
      const params = operation.createParams?.(input, context) ?? input;
      return yield* streamProgress((onProgress) => {
        const request = { method, params, sideEffect, signal, sessionId, onProgress } as const;
        return isModern
          ? runDurableRequest({ host, context, onProgress }, request, convertResult)
          : sendRequest(host, request).then(convertResult);
      });
    },
  });
}

async function* streamProgress(
  run: (onProgress: (progress: ToolProgress) => void) => Promise<unknown>,
): AsyncGenerator<ToolYield, unknown> {
  const queue: ToolProgress[] = [];
  let changed = createDeferred();
  let isSettled = false;
  const result = run((progress) => {
    if (queue.push(progress) > MAX_QUEUED_PROGRESS_EVENTS) queue.shift();
    changed.resolve();
  });
  const onSettled = (): void => {
    isSettled = true;
    changed.resolve();
  };
  result.then(onSettled, onSettled);
  for (;;) {
    const progress = queue.shift();
    if (progress) yield { kind: 'progress', ...progress };
    else if (isSettled) return result;
    else await (changed = createDeferred()).promise;
  }
}
