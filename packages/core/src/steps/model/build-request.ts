import { SdkError } from '../../base/errors.ts';
import type { AgentOptions, FallbackTarget } from '../../contracts/agent-options.ts';
import type { ModelRequest, ToolChoice, ToolSpec } from '../../contracts/provider.ts';
import type { ActiveRequest } from '../../request/active-request.ts';

type CallSettings = Pick<ModelRequest, 'model' | 'temperature' | 'maxOutputTokens' | 'thinking' | 'providerOptions'>;

/** Builds the request for the next turn, as `target` receives it. */
export function buildRequest(run: ActiveRequest, target: FallbackTarget): ModelRequest {
  const { log, session } = run;
  const { system, tools } = session.toolRegistry.getPrompt();
  return {
    sessionId: log.state.sessionId,
    system,
    tools,
    toolChoice: getToolChoice(run, tools),
    messages: log.state.context.slice(),
    outputSchema: run.output?.jsonSchema,
    ...getCallSettings(session.agent.options, target),
  };
}

/** A fallback's own settings replace the agent's. `temperature` and `providerOptions` stay within one provider. */
export function getCallSettings(options: AgentOptions, target: FallbackTarget): CallSettings {
  const providerDefaults = target.provider.id === options.provider.id ? options : undefined;
  const setsThinking = (target.thinkingEnabled ?? target.thinkingBudget ?? target.thinkingEffort) !== undefined;
  const {
    thinkingEnabled: enabled,
    thinkingBudget: budgetTokens,
    thinkingEffort: effort,
  } = setsThinking ? target : options;
  return {
    model: target.model,
    temperature: target.temperature ?? providerDefaults?.temperature,
    maxOutputTokens: target.maxOutputTokens ?? options.maxOutputTokens,
    thinking: (enabled ?? budgetTokens ?? effort) === undefined ? undefined : { enabled, budgetTokens, effort },
    providerOptions: target.providerOptions ?? providerDefaults?.providerOptions,
  };
}

/**
 * Returns the turn's `toolChoice`. A value that forces a tool call applies only until the request has made a call,
 * since the model could otherwise never answer.
 */
function getToolChoice({ session, state }: ActiveRequest, tools: readonly ToolSpec[]): ToolChoice | undefined {
  const toolChoice = state.input.settings?.toolChoice ?? session.agent.options.toolChoice;
  if (toolChoice === undefined || toolChoice === 'auto' || toolChoice === 'none')
    return tools.length > 0 ? toolChoice : undefined;
  if (state.calls.length > 0) return undefined;
  if (tools.some(({ name }) => toolChoice === 'required' || name === toolChoice.name)) return toolChoice;
  throw new SdkError(
    'CONFIG_INVALID',
    `toolChoice is ${JSON.stringify(toolChoice)}, but no such tool is offered to the model.`,
  );
}
