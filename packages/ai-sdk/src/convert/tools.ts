import {
  defineTool,
  type ExecutionContext,
  type JsonValue,
  type Schema,
  SdkError,
  type ToolDefinition,
  type ToolOptions,
  type ToolScope,
  type ToolYield,
  toolResult,
} from '@longhaul/core';
import { describeType, suggestName } from '@longhaul/core/internal';
import { asSchema, type Tool, type ToolExecutionOptions, type ToolSet } from 'ai';
import { convertToolOutput } from './content.ts';

/** Options of `defineTool` that replace those of a converted tool. */
export type AiSdkToolOverride = Partial<Omit<ToolOptions<Schema>, 'parameters' | 'execute'>> & {
  /** The `context` that the tool receives. Default: the `metadata` of the request's runtime context. */
  context?: unknown;
};

/** Converts AI SDK tools. Each has kind `execute`, and is `non_idempotent` unless it has `replay: 'safe'`. */
export function convertAiSdkTools<Tools extends ToolSet>(
  tools: Tools,
  overrides: { [Name in keyof Tools]?: AiSdkToolOverride } = {},
): ToolDefinition[] {
  if (typeof tools !== 'object' || tools === null || Array.isArray(tools)) {
    throw createConfigError(
      `"tools" must be an object that maps names to AI SDK tools; received ${describeType(tools)}.`,
    );
  }
  const names = Object.keys(tools);
  const unknownName = Object.keys(overrides).find((name) => !names.includes(name));
  if (unknownName !== undefined) {
    throw createConfigError(`"overrides.${unknownName}" matches no tool.${suggestName(unknownName, names)}`);
  }
  return Object.entries(tools).map(([name, tool]) => convertTool(name, tool, overrides[name] ?? {}));
}

function convertTool(name: string, tool: Tool, { context, ...override }: AiSdkToolOverride): ToolDefinition {
  if (tool?.type === 'provider') {
    throw createConfigError(
      `"tools.${name}" is defined by a provider. If the provider executes it, pass it in the "providerTools" of createAiSdkProvider(); otherwise redefine it with tool().`,
    );
  }
  if (!tool?.inputSchema)
    throw createConfigError(
      `"tools.${name}" must be an AI SDK tool with an "inputSchema"; received ${describeType(tool)} without one.`,
    );
  const { description = '', needsApproval } = tool;
  const options: ToolOptions<Schema> = {
    name,
    description: typeof description === 'function' ? description({ context }) : description,
    parameters: convertSchema(name, tool),
    kind: 'execute',
    exposure: tool.deferLoading ? 'deferred' : 'eager',
    execute: (input, execution) => executeTool(tool, input, execution, context),
  };
  if (tool.replay === 'safe') options.sideEffect = 'idempotent';
  // The client produces the output of a tool without `execute`, so running it on the server has no side effect.
  if (!tool.execute) Object.assign(options, { decision: 'client_tool', sideEffect: 'pure' });
  else if (needsApproval === true) options.decision = 'approval';
  else if (needsApproval) {
    options.checkAccess = async (input, scope) => {
      const access = await override.checkAccess?.(input, scope);
      const mustAsk = await needsApproval(input, await createExecutionOptions(tool, scope, context));
      return mustAsk ? { ...access, ask: `${name} needs an approval.` } : (access ?? {});
    };
  }
  return defineTool({ ...options, ...override, checkAccess: options.checkAccess ?? override.checkAccess });
}

function convertSchema(name: string, tool: Tool): Schema {
  const { jsonSchema, validate } = asSchema(tool.inputSchema);
  if ('then' in jsonSchema && typeof jsonSchema.then === 'function') {
    throw createConfigError(`"tools.${name}.inputSchema" is asynchronous. Await it before the conversion.`);
  }
  if (!validate) return Object.fromEntries(Object.entries(jsonSchema));
  return {
    '~standard': {
      version: 1,
      vendor: 'ai-sdk',
      jsonSchema: { input: () => jsonSchema },
      async validate(input: unknown) {
        const result = await validate(input);
        if (result.success) return { value: result.value };
        return { issues: Object(result.error).issues ?? [{ message: result.error.message }] };
      },
    },
  };
}

async function* executeTool(
  tool: Tool,
  input: unknown,
  execution: ExecutionContext,
  context: unknown,
): AsyncGenerator<ToolYield, unknown> {
  const toolCallId = execution.idempotencyKey;
  let output: unknown = execution.answer;
  if (tool.execute)
    output = await tool.execute(input, await createExecutionOptions(tool, execution, context, toolCallId));
  if (isAsyncIterable(output)) {
    const outputs = output;
    output = undefined;
    for await (output of outputs) yield { kind: 'progress', data: toJson(output) };
  }
  if (!tool.toModelOutput) return output;
  return toolResult({
    ...convertToolOutput(await tool.toModelOutput({ toolCallId, input, output })),
    display: toJson(output),
  });
}

async function createExecutionOptions(
  tool: Tool,
  scope: ToolScope,
  context: unknown = scope.context.metadata,
  toolCallId?: string,
): Promise<ToolExecutionOptions<unknown>> {
  const parsed = tool.contextSchema && (await asSchema(tool.contextSchema).validate?.(context));
  if (parsed?.success === false) {
    throw createConfigError(`the tool's "context" does not match its "contextSchema": ${parsed.error.message}`);
  }
  const options = {
    toolCallId: toolCallId ?? '',
    messages: [],
    abortSignal: scope.signal,
    context: parsed ? parsed.value : context,
  };
  // Reading an unavailable option throws, because an empty value would silently change the tool's result.
  for (const key of toolCallId ? ['messages'] : ['messages', 'toolCallId']) {
    const throwOnRead = (): never => {
      throw createConfigError(
        `a converted tool cannot read "${key}" from its execution options in this call. Pass the required values in "context".`,
      );
    };
    Object.defineProperty(options, key, { get: throwOnRead, enumerable: false });
  }
  return options;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}

function toJson(value: unknown): JsonValue {
  return JSON.parse(JSON.stringify(value) ?? 'null');
}

function createConfigError(problem: string): SdkError {
  return new SdkError('CONFIG_INVALID', `convertAiSdkTools(): ${problem}`);
}
