import type { AssistantPart, ContentPart, ModelRequest } from '@longhaul/core';
import {
  getArgumentsObject,
  getNonBlankParts,
  joinIfTextOnly,
  type Round,
  toMediaUrl,
  toWellFormedJson,
} from '@longhaul/core/adapter';
import type { ModelFacts } from '@longhaul/core/catalog';
import type { Endpoint } from '../endpoint.ts';
import { clampEffort, getTemperature, isReasoning, toEffort, type WarningReporter } from '../models/controls.ts';
import { appendSchemaInstruction, toOpenAiOutputFormat } from '../request/output-schema.ts';
import { getReplayData, type HistoryItem, type Protocol, type RequestSettings } from '../request/protocol.ts';
import { encodeToolChoice, getPromptCacheKey, getResultParts } from './openai-shared.ts';
import { createResponsesDecoder } from './responses-stream.ts';

/** Creates the protocol of the Responses API. It stores nothing on the server, so reasoning is replayed inline. */
export function createProtocol(endpoint: Endpoint, facts: ModelFacts): Protocol {
  return {
    historyKey: 'input',
    callIdPattern: /^.{1,64}$/,
    encodeUserMessage: ({ content }) => ({
      role: 'user',
      content: getNonBlankParts(content, '(empty message)').map(encodeContentPart),
    }),
    encodeRound,
    // `strict` defaults to true, which makes every optional argument required.
    encodeTool: ({ name, description, inputSchema }) => ({
      type: 'function',
      name,
      description,
      parameters: inputSchema,
      strict: false,
    }),
    encodeSettings: (request, toolCount, warn) => encodeSettings(request, toolCount, endpoint, facts, warn),
    createDecoder: createResponsesDecoder,
  };
}

function encodeSettings(
  request: ModelRequest,
  toolCount: number,
  endpoint: Endpoint,
  facts: ModelFacts,
  warn: WarningReporter,
): RequestSettings {
  const format = toOpenAiOutputFormat(request.outputSchema);
  const system = appendSchemaInstruction(request.system, format ? undefined : request.outputSchema);
  const effort = clampEffort(toEffort(request.thinking), facts.efforts);
  const summary = request.thinking?.enabled && effort !== 'none' ? 'auto' : undefined;
  // Azure rejects `include` for a model that does not reason, and a deployment name does not identify the model.
  const mayReason = facts.efforts
    ? facts.efforts.length > 0
    : endpoint.type !== 'azure-openai' || isReasoning(effort, facts);
  const fields = {
    model: request.model,
    stream: true,
    store: false,
    include: mayReason ? ['reasoning.encrypted_content'] : undefined,
    max_output_tokens: request.maxOutputTokens,
    temperature: getTemperature(request, facts, isReasoning(effort, facts), warn),
    reasoning: effort && { effort, summary },
    text: format && { format: { type: 'json_schema', ...format } },
    tool_choice: encodeToolChoice(request, toolCount, (name) => ({ type: 'function', name })),
    prompt_cache_key: getPromptCacheKey(request, endpoint),
    instructions: facts.needsSystemPromptInInput ? undefined : system,
  };
  const isInInput = system && facts.needsSystemPromptInInput;
  return { fields, systemMessage: isInInput ? { role: 'developer', content: system } : undefined };
}

function encodeRound({ parts, results }: Round): HistoryItem[] {
  // An item's id links it to the preceding reasoning item, and the API rejects either one without the other.
  const includesIds = parts.some((part) => part.type === 'reasoning' && getReplayData(part, 'responses'));
  const calls = parts.filter((part) => part.type === 'tool_call');
  const outputs = results.map((result) => {
    const call = calls.find(({ id }) => id === result.toolCallId);
    const type = call && getReplayData(call, 'responses')?.custom ? 'custom_tool_call_output' : 'function_call_output';
    const content = getResultParts(result);
    return { type, call_id: result.toolCallId, output: joinIfTextOnly(content) ?? content.map(encodeContentPart) };
  });
  return [
    ...parts.map((part) => encodeAssistantPart(part, includesIds)).filter((item) => item !== undefined),
    ...outputs,
  ];
}

function encodeAssistantPart(part: AssistantPart, includesIds: boolean): HistoryItem | undefined {
  const data = getReplayData(part, 'responses');
  const id = includesIds ? data?.id : undefined;
  switch (part.type) {
    case 'text': {
      // `type` is optional for OpenAI, but llama.cpp rejects an assistant message without it.
      const message = { type: 'message', role: 'assistant', phase: data?.phase };
      if (!id) return { ...message, content: part.text };
      return {
        ...message,
        id,
        status: 'completed',
        content: [{ type: 'output_text', text: part.text, annotations: [] }],
      };
    }
    case 'reasoning': {
      if (!data) return undefined;
      const item = { type: 'reasoning', id, encrypted_content: data.encrypted };
      if (data.raw) return { ...item, summary: [], content: [{ type: 'reasoning_text', text: part.text }] };
      return { ...item, summary: part.text ? [{ type: 'summary_text', text: part.text }] : [] };
    }
    case 'tool_call': {
      const call = { id, call_id: part.id, name: part.name, namespace: data?.namespace, caller: data?.caller };
      if (!data?.custom)
        return { type: 'function_call', ...call, arguments: toWellFormedJson(getArgumentsObject(part)) };
      return { type: 'custom_tool_call', ...call, input: typeof part.input === 'string' ? part.input : '' };
    }
    case 'provider':
      return part.providerData.afterReasoning && !includesIds ? undefined : data;
  }
}

function encodeContentPart(part: ContentPart): object {
  if (part.type === 'text') return { type: 'input_text', text: part.text };
  if (part.type === 'image') return { type: 'input_image', image_url: toMediaUrl(part), detail: 'auto' };
  return { type: 'input_file', filename: part.name || 'document.pdf', file_data: toMediaUrl(part) };
}
