import type { AgentLogger, JsonObject, ToolCallPart, ToolSpec } from '@longhaul/core';
import { encodeToolName, renameKeys, toArray, toToolParameters, toWellFormedJson } from '@longhaul/core/adapter';
import { isJsonObject } from '@longhaul/core/internal';
import type { Protocol } from './protocol.ts';

/** A list of tools in the format of one API. */
export interface EncodedTools {
  /** The definitions, comma-separated. */
  json: Buffer;
  count: number;
  /** Reverses `encodeToolName`. */
  decodeName(name: string): string;
  /** Restores the original tool name and argument names in `call`. */
  decodeCall(call: ToolCallPart): void;
}

export type ToolEncoder = (tools: readonly ToolSpec[], logger: AgentLogger) => EncodedTools;

/** Creates an encoder that caches the result for each list of tools. */
export function createToolEncoder(protocol: Protocol): ToolEncoder {
  const cache = new WeakMap<readonly ToolSpec[], EncodedTools>();
  let latest: { tools: readonly ToolSpec[]; encoded: EncodedTools } | undefined;
  return (tools, logger) => {
    let encoded = cache.get(tools);
    if (encoded) return encoded;
    // Each session of an agent has its own array, usually with the same tools.
    if (latest && areToolsEqual(latest.tools, tools)) encoded = latest.encoded;
    encoded ??= encodeTools(protocol, tools, logger);
    latest = { tools, encoded };
    cache.set(tools, encoded);
    return encoded;
  };
}

function areToolsEqual(left: readonly ToolSpec[], right: readonly ToolSpec[]): boolean {
  return (
    left.length === right.length &&
    left.every(({ name, description, inputSchema }, index) => {
      const other = right[index];
      return other?.name === name && other.description === description && other.inputSchema === inputSchema;
    })
  );
}

function encodeTools(protocol: Protocol, tools: readonly ToolSpec[], logger: AgentLogger): EncodedTools {
  const originalToolNames = new Map<string, string>();
  const originalArgumentNames = new Map<string, string>();
  const encodeArgument = (original: string): string => {
    const name = protocol.encodeArgumentName?.(original) ?? original;
    if (name !== original) originalArgumentNames.set(name, original);
    return name;
  };
  const definitions: object[] = [];
  for (const { name: toolName, description, inputSchema } of tools) {
    const parameters = toToolParameters(inputSchema);
    if (!parameters) {
      logger.warn(`Tool "${toolName}" is not offered to the model: its arguments must be an object.`, { toolName });
      continue;
    }
    const name = encodeToolName(toolName);
    originalToolNames.set(name, toolName);
    definitions.push(
      protocol.encodeTool({ name, description, inputSchema: renameArguments(parameters, encodeArgument) }),
    );
  }
  const decodeName = (name: string): string => originalToolNames.get(name) ?? name;
  return {
    json: Buffer.from(toWellFormedJson(definitions).slice(1, -1)),
    count: definitions.length,
    decodeName,
    decodeCall(call) {
      call.name = decodeName(call.name);
      if (originalArgumentNames.size === 0 || !isJsonObject(call.input)) return;
      call.input = renameKeys(call.input, (name) => originalArgumentNames.get(name) ?? name);
    },
  };
}

function renameArguments(schema: JsonObject, rename: (name: string) => string): JsonObject {
  const { properties, required } = schema;
  return {
    ...schema,
    properties: isJsonObject(properties) ? renameKeys(properties, rename) : properties,
    required: required && toArray(required).map((name) => (typeof name === 'string' ? rename(name) : name)),
  };
}
