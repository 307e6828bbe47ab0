import { SdkError } from '../base/errors.ts';
import type { JsonValue } from '../base/json.ts';
import { endRequest } from '../log/end-request.ts';
import type { Answer } from '../state/state.ts';
import { runHooks } from '../scope/hooks.ts';
import type { ActiveRequest } from '../request/active-request.ts';
import { parseOutput } from '../definition/parse-output.ts';

const MAX_CORRECTIONS = 2;

/** Ends a request whose model has answered, or requests a correction if the answer is empty or fails `outputFormat`. */
export async function finishRequest(run: ActiveRequest, answer: Answer): Promise<void> {
  const { finishReason, finishDetail } = answer;
  const { log, session, state } = run;
  if (finishReason === 'length' || finishReason === 'refusal') {
    const stopReason = finishReason === 'length' ? 'token_limit' : 'refusal';
    return endRequest(log, 'request_stopped', { stopReason, stopDetail: finishDetail });
  }

  if (!run.output && state.text.trim() === '') return requestAnswer(run);

  let output: JsonValue | undefined;
  if (run.output) {
    const parsed = await parseOutput(run.output, answer);
    if (!parsed.ok) return requestOutputCorrection(run, parsed.problem);
    output = parsed.value.storable;
  }

  let text: string | undefined;
  if (session.agent.hooks.TaskCompleted) {
    const { edited } = await run.runOperation({ steer: false, handoff: true }, ({ signal }) =>
      runHooks(session, 'TaskCompleted', { text: state.text }, signal),
    );
    if (edited !== undefined) text = typeof edited === 'string' ? edited : JSON.stringify(edited);
  }
  if (!state.ending) endRequest(log, 'request_completed', { text, output });
}

function requestAnswer({ log, state }: ActiveRequest): void {
  if (state.corrections >= MAX_CORRECTIONS) {
    throw new SdkError(
      'OUTPUT_EMPTY',
      `The model returned no text and no tool call in ${MAX_CORRECTIONS + 1} responses to request "${state.id}".`,
    );
  }
  const text = 'Your last response was empty. Continue the task, or give your final answer as text.';
  log.recordEvent('notice_added', { messageId: log.createId('msg'), text, reason: 'output_invalid' });
}

function requestOutputCorrection({ log, output, state }: ActiveRequest, problem: string): void {
  if (state.corrections >= MAX_CORRECTIONS) {
    throw new SdkError(
      'OUTPUT_INVALID',
      `The answer does not match outputFormat after ${MAX_CORRECTIONS} corrections. ${problem}`,
    );
  }
  const schema = JSON.stringify(output?.jsonSchema);
  const text = `That answer cannot be used. ${problem}\nAnswer again with only JSON that matches this schema: ${schema}`;
  log.recordEvent('notice_added', { messageId: log.createId('msg'), text, reason: 'output_invalid' });
}
