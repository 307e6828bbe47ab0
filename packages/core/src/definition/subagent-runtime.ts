import { describeDefinition, computeDigest } from './fingerprint.ts';
import type { JsonObject } from '../base/json.ts';
import { compileSchema } from '../schemas/compile-schema.ts';
import type { AgentRuntime } from './runtime.ts';
import type { AgentDefinition } from '../contracts/tool-source.ts';
import { isNameAllowed } from './tool-filter.ts';

/** Derives a subagent's runtime from its parent's, with narrower tools and without the root-only options and hooks. */
export function createSubagentRuntime(
  parent: AgentRuntime,
  child: AgentDefinition,
  model: string,
  outputSchema?: JsonObject,
): AgentRuntime {
  const options = {
    ...parent.options,
    model: child.model ?? model,
    systemPrompt: child.systemPrompt,
    allowedTools: child.allowedTools,
    disallowedTools: child.disallowedTools,
    resolveSession: undefined,
    outputFormat: undefined,
    toolChoice: undefined,
    turnPolicy: { maxTurns: parent.options.turnPolicy?.maxTurns },
    // A subagent's decisions are forwarded to the root session, which calls the handler.
    confirmationHandler: undefined,
    approvals: { timeoutMs: parent.options.approvals?.timeoutMs },
    // The root's fingerprint covers its subagents.
    onDefinitionChange: 'adopt' as const,
  };
  const { PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure } = parent.hooks;
  const tools = parent.tools.filter((tool) => isNameAllowed(options, tool.name));
  const definition = parent.redactor.redact(describeDefinition(options, tools, outputSchema));
  return {
    ...parent,
    options,
    tools,
    hooks: { PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure },
    output: outputSchema && compileSchema(outputSchema, 'runSubagent(): "outputFormat"'),
    journal: options.subagentJournal ?? parent.journal,
    definition,
    fingerprint: computeDigest(definition),
  };
}
