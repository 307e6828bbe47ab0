import type { ToolResult } from '../contracts/tool.ts';

// A registered symbol, so that a tool's own JSON is never mistaken for a result.
const MARK = Symbol.for('longhaul.toolResult');

/** Creates a result whose `content` goes to the model, and whose `display` goes only to events and viewers. */
export function toolResult(result: ToolResult): ToolResult {
  return Object.defineProperty({ ...result }, MARK, { value: true });
}

export function isToolResult(value: unknown): value is ToolResult {
  return typeof value === 'object' && value !== null && MARK in value;
}
