import {
  type AssistantContent,
  type DynamicToolUIPart,
  getToolName,
  isToolUIPart,
  type ModelMessage,
  type ToolResultPart,
  type ToolUIPart,
  type UIMessage,
  type UserContent,
} from 'ai';

/**
 * Splits a `UIMessage` into model messages. Unlike the AI SDK's `convertToModelMessages`, it is synchronous, keeps
 * calls that have no result, and does not need `step-start` parts.
 */
export function toModelMessages({ role, parts }: UIMessage): ModelMessage[] {
  if (role === 'user') return [{ role, content: toUserContent(parts) }];
  if (role === 'system')
    return [{ role, content: parts.map((part) => (part.type === 'text' ? part.text : '')).join('') }];
  if (role !== 'assistant') throw new TypeError(`"role" is ${JSON.stringify(role)}.`);
  let content: Exclude<AssistantContent, string> = [];
  const messages: ModelMessage[] = [{ role, content }];
  for (const part of parts) {
    if (part.type === 'steering-message') messages.push({ role: 'user', content: toUserContent(part.parts) });
    const followsResult = !isToolUIPart(part) && content.at(-1)?.type === 'tool-result';
    if (part.type === 'step-start' || part.type === 'steering-message' || followsResult) {
      content = [];
      messages.push({ role, content });
    }
    if (part.type === 'text' || part.type === 'reasoning') content.push({ type: part.type, text: part.text });
    else if (part.type === 'file') content.push({ type: 'file', mediaType: part.mediaType, data: part.url });
    else if (isToolUIPart(part) && part.state !== 'input-streaming') {
      const call = { toolCallId: part.toolCallId, toolName: getToolName(part) };
      content.push({ type: 'tool-call', ...call, input: part.input });
      const output = getToolOutput(part);
      if (output) content.push({ type: 'tool-result', ...call, output });
    }
  }
  return messages;
}

function toUserContent(parts: UIMessage['parts']): UserContent {
  return parts.flatMap((part): Exclude<UserContent, string> => {
    if (part.type === 'file')
      return [{ type: 'file', mediaType: part.mediaType, filename: part.filename, data: part.url }];
    return part.type === 'text' ? [part] : [];
  });
}

function getToolOutput(part: ToolUIPart | DynamicToolUIPart): ToolResultPart['output'] | undefined {
  if (part.state === 'output-error') return { type: 'error-text', value: part.errorText };
  if (part.state === 'output-available' && !part.preliminary) {
    const { output = null } = part;
    return { type: 'text', value: typeof output === 'string' ? output : JSON.stringify(output) };
  }
  if (part.state === 'output-denied' || part.approval?.approved === false) {
    return { type: 'execution-denied', reason: part.approval?.reason };
  }
  if (part.state !== 'approval-requested') return undefined;
  return { type: 'error-text', value: 'The call was never approved, so it did not run.' };
}
