import { ModelDirectory } from '../../definition/model-directory.ts';
import type { AgentOptions } from '../../contracts/agent-options.ts';
import type { AgentRuntime } from '../../definition/runtime.ts';
import type { Hooks } from '../../contracts/extensions.ts';
import type { ModelProvider, ToolSpec } from '../../contracts/provider.ts';
import type { ToolDefinition } from '../../contracts/tool.ts';
import type { ToolSource } from '../../contracts/tool-source.ts';
import { defineTool } from '../../definition/define-tool.ts';
import { releaseResolution } from '../../scope/session-resolver.ts';
import type { Playback } from './playback.ts';
import type { Recording } from './recording.ts';

const ignoreMessage = (): void => {};

/** Returns `agent` with its model, tools and handlers replaced by the recording. Its rules and guardrails are kept. */
export function createOfflineRuntime(
  agent: AgentRuntime,
  recording: Recording,
  playback: () => Playback,
  runHooks: boolean,
): AgentRuntime {
  const provider: ModelProvider = {
    id: 'replay',
    generate: async () => playback().getNextResponse(),
    // A cost limit requires a model price. The replay uses the recorded costs, and not this price.
    describeModel: async (id) => ({ id, provider: 'replay', price: { input: 0, output: 0 } }),
  };
  const { permissionHandler, resolveSession } = agent.options;
  const options: AgentOptions = {
    ...agent.options,
    provider,
    // Hooks and guardrails need the session's dependencies. Its model and tools are the recorded ones.
    resolveSession:
      resolveSession &&
      (async (input) => {
        const { identity, labels } = recording.state;
        const resolution = await resolveSession({
          ...input,
          tenantId: identity?.tenantId,
          metadata: structuredClone(labels.metadata ?? {}),
        });
        await releaseResolution(resolution, input.sessionId);
        return { dependencies: resolution.dependencies };
      }),
    fallbacks: undefined,
    compaction: false,
    observability: undefined,
    approvals: undefined,
    confirmationHandler: ({ toolCallId }) => playback().getRecordedAnswer(toolCallId),
    // A discovered tool's `kind` is not logged, so `permissionHandler` would receive an incorrect `kind`.
    permissionHandler:
      permissionHandler &&
      ((call) => (call.toolName in agent.definition.tools ? permissionHandler(call) : { behavior: 'allow' })),
  };
  const discovered = [...recording.discovered.values()].filter(({ name }) => !(name in agent.definition.tools));
  const discovery = { tools: discovered.map(createStubTool) };
  const source: ToolSource = {
    name: 'replay',
    discover: () => discovery,
    prepareInput: async (content) =>
      runHooks && agent.hooks.UserPromptSubmit ? content : (playback().getPreparedInput() ?? content),
  };
  const { UserPromptSubmit, PreToolUse, PermissionRequest } = agent.hooks;
  return {
    ...agent,
    options,
    logger: { debug: ignoreMessage, info: ignoreMessage, warn: ignoreMessage, error: ignoreMessage },
    isReplay: true,
    sources: [source],
    hooks: runHooks ? { UserPromptSubmit, PreToolUse, PermissionRequest } : createRecordedHooks(agent.hooks, playback),
    // This middleware returns the recorded result of every call, so no step and no other tool's `execute` runs.
    middleware: { model: [], tool: [(call, next) => playback().replayToolCall(call, next)] },
    models: new ModelDirectory(options, agent.clock),
  };
}

function createStubTool({ name, description }: ToolSpec): ToolDefinition {
  return defineTool({ name, description, parameters: { type: 'object' }, kind: 'readonly', execute: ignoreMessage });
}

/** Replaces each of the agent's hooks with one that returns its logged result. */
function createRecordedHooks(hooks: Hooks, playback: () => Playback): Hooks {
  return {
    UserPromptSubmit: hooks.UserPromptSubmit && [
      () => ({ action: 'continue', modifiedInput: playback().getPreparedInput() }),
    ],
    PreToolUse: hooks.PreToolUse && [
      ({ toolCallId }) => {
        const { state, prepared } = playback().findRecordedCall(toolCallId) ?? {};
        const skipped = !prepared && state?.error?.code === 'TOOL_PERMISSION_DENIED' && !state.decision;
        return skipped ? { action: 'skip' } : { action: 'continue', modifiedInput: prepared?.input };
      },
    ],
    PermissionRequest: hooks.PermissionRequest && [
      ({ toolCallId }) => {
        const { decision, error } = playback().findRecordedCall(toolCallId)?.state ?? {};
        const skipped = !decision && error?.code === 'TOOL_PERMISSION_DENIED';
        return skipped ? { action: 'skip' } : { action: 'continue', modifiedInput: decision?.pending.input };
      },
    ],
  };
}
