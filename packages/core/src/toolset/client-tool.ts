import * as v from 'valibot';
import { contentParts, findMediaProblem } from '../contracts/media.ts';
import { toolResult } from '../definition/tool-result.ts';
import type { ToolSpec } from '../contracts/provider.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { defineTool } from '../definition/define-tool.ts';

/** Creates a tool that the caller runs. Each call becomes a decision, whose `answer` is the result: JSON, or content parts. */
export function createClientTool({ name, description, inputSchema }: ToolSpec): ToolDefinition {
  return defineTool({
    name,
    description,
    parameters: inputSchema,
    kind: 'readonly',
    decision: 'client_tool',
    trustLevel: 'remote',
    execute: (_input, { answer }) =>
      v.is(contentParts, answer) && answer.length > 0 && !answer.some(findMediaProblem)
        ? toolResult({ content: answer })
        : answer,
  });
}
