import { SdkError } from '../base/errors.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import type { ActiveRequest } from './active-request.ts';

const DEFAULT_TOOL_TIMEOUT_MS = 600_000;

export function getToolTimeoutMs(run: ActiveRequest, tool: ToolDefinition): number {
  return tool.timeoutMs ?? run.session.agent.options.toolTimeoutMs ?? DEFAULT_TOOL_TIMEOUT_MS;
}

/** Creates a `TOOL_TIMEOUT` error for `subject` that names the option which set the timeout. */
export function createToolTimeoutError(
  run: ActiveRequest,
  tool: ToolDefinition,
  subject = `Tool "${tool.name}"`,
  stepTimeoutMs?: number,
): SdkError {
  const option = (stepTimeoutMs ?? tool.timeoutMs) === undefined ? 'toolTimeoutMs' : 'timeoutMs';
  const timeoutMs = stepTimeoutMs ?? getToolTimeoutMs(run, tool);
  return new SdkError('TOOL_TIMEOUT', `${subject} did not finish within "${option}" (${timeoutMs} ms).`);
}
