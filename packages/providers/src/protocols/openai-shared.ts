// Request encoding that the Responses and Chat Completions APIs share.
import type { ContentPart, ModelRequest, ToolMessage } from '@longhaul/core';
import { createDigest, encodeToolName, getNonBlankParts } from '@longhaul/core/adapter';
import type { Endpoint } from '../endpoint.ts';

export function isOpenAiHosted({ type }: Endpoint): boolean {
  return type === 'openai' || type === 'azure-openai';
}

/** Routes a session's calls to one cache without revealing its id. Other servers may reject the field. */
export function getPromptCacheKey({ sessionId }: ModelRequest, endpoint: Endpoint): string | undefined {
  return endpoint.promptCaching && isOpenAiHosted(endpoint) ? createDigest(sessionId, 32) : undefined;
}

/** Returns the `tool_choice` field. The APIs reject it in a request without tools. */
export function encodeToolChoice(
  { toolChoice, providerOptions }: ModelRequest,
  toolCount: number,
  encodeFunction: (name: string) => object,
): object | string | undefined {
  if (toolChoice === 'auto' || (toolCount === 0 && !providerOptions?.tools)) return undefined;
  return typeof toolChoice === 'object' ? encodeFunction(encodeToolName(toolChoice.name)) : toolChoice;
}

/** Returns a tool's output. Neither API has an error flag, so a failed call's text starts with "Error". */
export function getResultParts({ content, isError }: ToolMessage): ContentPart[] {
  const parts = getNonBlankParts(content, '(no output)');
  const [first] = parts;
  if (!isError || (first?.type === 'text' && /^error/i.test(first.text))) return parts;
  return [{ type: 'text', text: 'Error:' }, ...parts];
}
