import { type ModelRequest, SdkError } from '@longhaul/core';
import { encodeToolName, toToolParameters } from '@longhaul/core/adapter';
import { describeType, isJsonObject } from '@longhaul/core/internal';
import type { CallOptions, Model, ProviderMetadata } from './model-types.ts';
import type { ProviderConfig } from './options.ts';
import { createPrompt } from './prompt.ts';

type Tools = NonNullable<CallOptions['tools']>;

// Some APIs reject tool calls in the history of a request that defines no tools.
const PLACEHOLDER_TOOL: Tools[number] = {
  type: 'function',
  name: 'unavailable',
  description: 'No tool can be used now.',
  inputSchema: { type: 'object', properties: {} },
};

/** Converts `request`. `toolNames` maps each encoded tool name to the original. */
export async function createCallOptions(
  model: Model,
  request: ModelRequest,
  config: ProviderConfig,
  reportWarning: (warning: string) => void,
): Promise<{ options: CallOptions; toolNames: Map<string, string> }> {
  const { toolChoice, thinking, outputSchema } = request;
  const toolNames = new Map<string, string>();
  const tools: Tools = [];
  for (const tool of request.tools) {
    const inputSchema = toToolParameters(tool.inputSchema);
    const name = encodeToolName(tool.name);
    toolNames.set(name, tool.name);
    if (inputSchema) tools.push({ type: 'function', name, description: tool.description, inputSchema });
    else reportWarning(`Tool "${tool.name}" is not offered: its arguments must be an object.`);
  }
  for (const [name, { id, args }] of Object.entries(request.purpose ? {} : config.providerTools)) {
    if (id) tools.push({ type: 'provider', name, id, args: args ?? {} });
  }
  if (thinking?.budgetTokens !== undefined) {
    reportWarning('"thinking.budgetTokens" is not sent. Set "thinking.effort", or a budget in "providerOptions".');
  }
  const options: CallOptions = {
    prompt: createPrompt(request, { provider: config.id, model: request.model }, await model.supportedUrls),
    maxOutputTokens: request.maxOutputTokens,
    temperature: request.temperature,
    reasoning: thinking?.enabled === false ? 'none' : (thinking?.effort ?? (thinking?.enabled && 'medium')),
    responseFormat: outputSchema && { type: 'json', schema: outputSchema },
    providerOptions: getProviderOptions(model, request),
  };
  if (tools.length > 0) {
    options.tools = tools;
    options.toolChoice =
      typeof toolChoice === 'object'
        ? { type: 'tool', toolName: encodeToolName(toolChoice.name) }
        : { type: toolChoice ?? 'auto' };
  } else if (request.messages.some(({ role }) => role === 'tool')) {
    options.tools = [PLACEHOLDER_TOOL];
    // Bedrock has no tool choice `none`. Its package would remove the tools, and every call from the history.
    options.toolChoice = { type: model.provider === 'amazon-bedrock' ? 'auto' : 'none' };
  }
  return { options, toolNames };
}

function getProviderOptions(model: Model, { providerOptions = {} }: ModelRequest): ProviderMetadata {
  const entries = Object.entries(providerOptions).map(([key, value]) => {
    if (isJsonObject(value)) return [key, value] as const;
    throw new SdkError(
      'CONFIG_INVALID',
      `"providerOptions.${key}" must be an object; received ${describeType(value)}. An AI SDK model takes options by provider name, as in { google: { ${key}: ... } }.`,
    );
  });
  const options = Object.fromEntries(entries);
  // With `store`, the history is sent as references to items that the vendor deletes after 30 days.
  const vendor = /^(openai|azure)\.responses$/.exec(model.provider)?.[1];
  // The Azure package reads `openai` only if `azure` is absent.
  const key = vendor && !options[vendor] && options.openai ? 'openai' : vendor;
  return key ? { ...options, [key]: { store: false, ...options[key] } } : options;
}
