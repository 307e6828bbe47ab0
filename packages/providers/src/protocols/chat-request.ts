import { type ModelRequest, SdkError, type ThinkingEffort } from '@longhaul/core';
import type { ModelFacts } from '@longhaul/core/catalog';
import type { Endpoint } from '../endpoint.ts';
import { clampEffort, getTemperature, isReasoning, toEffort, type WarningReporter } from '../models/controls.ts';
import { appendSchemaInstruction, toOpenAiOutputFormat } from '../request/output-schema.ts';
import type { Protocol, RequestSettings } from '../request/protocol.ts';
import { getCacheControl } from './cache-control.ts';
import { encodeRound, encodeUserMessage } from './chat-history.ts';
import { createChatDecoder } from './chat-stream.ts';
import { encodeToolChoice, getPromptCacheKey, isOpenAiHosted } from './openai-shared.ts';

const MAX_OPENAI_TOOL_COUNT = 128;
const TOOL_USER_SEPARATOR = { role: 'assistant', content: '(tool results received)' };

/** Creates the protocol of the Chat Completions API. By default it sends only fields that compatible servers accept. */
export function createProtocol(endpoint: Endpoint, facts: ModelFacts): Protocol {
  const format = {
    providerType: endpoint.type,
    usesTextParts: Boolean(facts.needsCacheMarkers && endpoint.promptCaching),
  };
  return {
    historyKey: 'messages',
    callIdPattern: /^.{1,40}$/,
    toolUserSeparator: facts.needsAssistantAfterTool ? TOOL_USER_SEPARATOR : undefined,
    encodeUserMessage: (message) => encodeUserMessage(message, format),
    encodeRound: (round) => encodeRound(round, format),
    encodeTool: ({ name, description, inputSchema }) => ({
      type: 'function',
      function: { name, description, parameters: inputSchema },
    }),
    encodeSettings: (request, toolCount, warn) => encodeSettings(request, toolCount, endpoint, facts, warn),
    createDecoder: createChatDecoder,
  };
}

function encodeSettings(
  request: ModelRequest,
  toolCount: number,
  endpoint: Endpoint,
  facts: ModelFacts,
  warn: WarningReporter,
): RequestSettings {
  if (isOpenAiHosted(endpoint) && toolCount > MAX_OPENAI_TOOL_COUNT) {
    throw new SdkError(
      'CONFIG_INVALID',
      `The request has ${toolCount} tools, and OpenAI's Chat Completions API accepts ${MAX_OPENAI_TOOL_COUNT}. ` +
        `Set "exposure" to "deferred" on some tools or MCP servers, or use "api": "responses".`,
    );
  }
  let effort = clampEffort(toEffort(request.thinking), facts.efforts);
  // A gateway that prefixes model names with the vendor translates the call to the Responses API.
  const mustDisableReasoning = !request.model.includes('/') && toolCount > 0 && facts.rejectsChatToolsWhileReasoning;
  if (mustDisableReasoning && facts.efforts?.includes('none') && isReasoning(effort, facts)) {
    warn(
      `Model "${request.model}" is sent effort "none", as "api": "chat" requires with tools. Use "responses" to reason.`,
    );
    effort = 'none';
  }
  const { systemRole = 'system', maxTokensField = 'max_tokens', streamUsage } = endpoint.compat ?? {};
  const { responseFormat, system } = encodeOutputFormat(request, toolCount, endpoint, facts);
  const cacheControl = facts.needsCacheMarkers ? getCacheControl(request, endpoint) : undefined;
  const fields = {
    model: request.model,
    stream: true,
    stream_options: streamUsage === false ? undefined : { include_usage: true },
    store: endpoint.type === 'openai' ? false : undefined,
    [maxTokensField]: request.maxOutputTokens,
    temperature: getTemperature(request, facts, isReasoning(effort, facts), warn),
    ...encodeThinking(request, effort, endpoint),
    response_format: responseFormat,
    tool_choice: encodeToolChoice(request, toolCount, (name) => ({ type: 'function', function: { name } })),
    prompt_cache_key: getPromptCacheKey(request, endpoint),
  };
  const content = cacheControl ? [{ type: 'text', text: system, cache_control: cacheControl.value }] : system;
  return {
    fields,
    systemMessage: system ? { role: systemRole, content } : undefined,
    cacheMarker: cacheControl?.marker,
  };
}

function encodeOutputFormat(
  { system, outputSchema }: ModelRequest,
  toolCount: number,
  { type, compat }: Endpoint,
  facts: ModelFacts,
): { responseFormat?: object; system?: string } {
  // vLLM and similar servers only mask tokens: the model does not see the schema, and cannot call a tool under it.
  const onlyMasksTokens = type === 'openai-compatible' && !compat?.structuredOutput;
  const conflictsWithTools = toolCount > 0 && (onlyMasksTokens || facts.rejectsOutputFormat === 'with_tools');
  const mode = compat?.structuredOutput ?? (conflictsWithTools ? 'prompt' : 'json_schema');
  const format = mode === 'json_schema' ? toOpenAiOutputFormat(outputSchema) : undefined;
  const prompt = appendSchemaInstruction(system, format && !onlyMasksTokens ? undefined : outputSchema);
  if (format) return { responseFormat: { type: 'json_schema', json_schema: format }, system: prompt };
  const usesJsonMode = mode === 'json_object' && outputSchema?.type === 'object';
  return { responseFormat: usesJsonMode ? { type: 'json_object' } : undefined, system: prompt };
}

function encodeThinking({ thinking }: ModelRequest, effort: ThinkingEffort | undefined, { type }: Endpoint): object {
  if (type !== 'deepseek' || !effort) return { reasoning_effort: effort };
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  return {
    thinking: { type: 'enabled' },
    reasoning_effort: thinking?.effort || thinking?.budgetTokens ? effort : undefined,
  };
}
