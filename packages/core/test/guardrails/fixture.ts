import { type ClaimGroundingOptions, createClaimGroundingGuardrail, type Message } from '../../src/index.ts';

export function createToolMessage(toolName: string, result: unknown, isError?: true): Message {
  const content = typeof result === 'string' ? result : JSON.stringify(result);
  return { id: `m-${toolName}`, role: 'tool', toolCallId: `call-${toolName}`, toolName, content, isError };
}

/** The grounding guardrail's verdict on `text`, as the answer that follows `messages`. */
export async function evaluateGrounding(
  text: string,
  messages: Message[],
  options?: ClaimGroundingOptions,
  requestStart = 0,
) {
  const { signal } = new AbortController();
  const context = { stage: 'output' as const, text, sessionId: 's', requestId: 'r', messages, requestStart, signal };
  return createClaimGroundingGuardrail(options).evaluate(context);
}
