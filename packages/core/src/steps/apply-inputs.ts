import { SdkError, toErrorInfo } from '../base/errors.ts';
import { type MessageContent, getText } from '../contracts/messages.ts';
import { parseContent } from '../log/command-schema.ts';
import type { InputState } from '../state/state.ts';
import { evaluateGuardrails } from '../request/guardrails.ts';
import { runHooks } from '../scope/hooks.ts';
import type { ActiveRequest } from '../request/active-request.ts';
import type { Operation } from '../request/operation.ts';

/** Adds `inputs` to the conversation. A refused steer is dropped; a refused first input fails the request. */
export async function applyInputs(run: ActiveRequest, inputs: InputState[]): Promise<void> {
  const { log } = run;
  for (const input of inputs) {
    if (run.state.ending || run.haltReason) return;
    const inputId = input.id;
    if (input.status === 'dropped') continue;
    if (input.status === 'pending') log.recordEvent('input_applied', { inputId });
    try {
      const content = await run.runOperation({ steer: false, handoff: true }, (operation) =>
        prepareInput(run, input, operation),
      );
      log.recordEvent('input_prepared', { inputId, content: content === input.content ? undefined : content });
    } catch (error) {
      if (run.state.ending || error === run.haltReason) throw error;
      log.recordEvent('input_dropped', { inputId, error: toErrorInfo(error) });
      if (input === run.state.input) throw error;
      run.endIfFatal(error);
    }
  }
}

async function prepareInput(run: ActiveRequest, input: InputState, operation: Operation): Promise<MessageContent> {
  const { session } = run;
  let { content } = input;
  if (session.agent.hooks.UserPromptSubmit) {
    const payload = { userPrompt: content };
    const { skipped, edited } = await runHooks(session, 'UserPromptSubmit', payload, operation.signal);
    if (skipped) throw new SdkError(input === run.state.input ? 'HOOK_ABORTED' : 'DENIED', skipped);
    if (edited !== undefined) content = parseContent(edited, 'modifiedInput of a UserPromptSubmit hook');
  }
  if (run.hasGuardrail('input')) {
    const block = await evaluateGuardrails(run, 'input', { text: getText(content) }, operation.signal);
    if (block) throw block;
  }
  // A model wrote a subagent's prompt, so expanding its attachments would read files without a permission check.
  for (const source of session.parent ? [] : session.agent.sources) {
    if (!source.prepareInput) continue;
    const expanded = await operation.raceCancellation(source.prepareInput(content, run.createToolScope(operation)));
    if (expanded !== content) content = session.agent.redactor.redact(expanded);
  }
  return content;
}
