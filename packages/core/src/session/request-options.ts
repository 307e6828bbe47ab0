import type { RequestPolicyOptions, SendOptions, RequestPolicy } from '../contracts/request-options.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { MessageContent } from '../contracts/messages.ts';
import { parseCommand } from '../log/command-schema.ts';
import { toRequestSettings } from '../log/request-settings.ts';

export function toPolicy({ guardrails, turnPolicy, outputFormat }: RequestPolicyOptions): RequestPolicy {
  return { guardrails, stop: turnPolicy?.stop, outputFormat };
}

export function createInputCommand(inputId: string, content: MessageContent, options: SendOptions): SessionCommand {
  const { priority, expectedRequestId, maxTurns, context, model, toolChoice, outputFormat, title, metadata } = options;
  const policyMaxTurns = options.turnPolicy?.maxTurns;
  const limits = policyMaxTurns
    ? { ...options.limits, maxTurns: Math.min(policyMaxTurns, options.limits?.maxTurns ?? policyMaxTurns) }
    : options.limits;
  const settings = toRequestSettings({ maxTurns, context, limits, model, toolChoice, outputFormat });
  return parseCommand({ type: 'input', inputId, content, priority, expectedRequestId, settings, title, metadata });
}
