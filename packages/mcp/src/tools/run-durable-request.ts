import { SdkError } from '@longhaul/core';
import * as v from 'valibot';
import { answerInputRequests, inputRequestsSchema } from './answer-input.ts';
import { type DurableCall, waitForDelay } from './durable-call.ts';
import { sendRequest, type ToolRequest } from './send-request.ts';
import { waitForTask } from './wait-for-task.ts';

const MAX_INPUT_ROUNDS = 20;
const EMPTY_ROUND_DELAY_MS = 250;

const unfinishedResultSchema = v.variant('resultType', [
  v.object({
    resultType: v.literal('input_required'),
    inputRequests: inputRequestsSchema,
    requestState: v.optional(v.string()),
  }),
  v.object({ resultType: v.literal('task'), taskId: v.string() }),
]);

/** The logged outcome of one request. */
const roundSchema = v.variant('resultType', [
  unfinishedResultSchema,
  v.object({ resultType: v.literal('complete'), result: v.optional(v.unknown()) }),
]);
type Round = v.InferOutput<typeof roundSchema> | { resultType: 'reconciled'; result: unknown };

/**
 * Runs a tool's request in revision 2026-07-28, and returns the tool's result. Each request is a step, so the call
 * continues in another process after a question or during a task, and no finished request is sent again.
 */
export async function runDurableRequest(
  call: DurableCall,
  request: ToolRequest,
  convertResult: (result: unknown) => unknown,
): Promise<unknown> {
  const server = `MCP server "${call.host.name}"`;
  let { params } = request;
  for (let roundIndex = 0; roundIndex <= MAX_INPUT_ROUNDS; roundIndex++) {
    const round = await runRound(call, { ...request, params, isContinuation: roundIndex > 0 });
    if (round.resultType === 'reconciled') return round.result;
    if (round.resultType === 'task') return convertResult(await waitForTask(call, round.taskId));
    if (round.resultType === 'input_required') {
      const inputResponses = await answerInputRequests(call, round.inputRequests);
      const hasResponses = Object.keys(inputResponses).length > 0;
      if (!hasResponses) await waitForDelay(call, EMPTY_ROUND_DELAY_MS);
      params = { ...request.params, ...(hasResponses && { inputResponses }), requestState: round.requestState };
    } else if (round.result !== undefined) {
      return convertResult(round.result);
    } else if (request.sideEffect === 'non_idempotent') {
      throw new SdkError(
        'TOOL_OUTCOME_UNKNOWN',
        `${server} answered, but the process stopped before it stored the result.`,
      );
    }
  }
  throw new SdkError('TOOL_FAILED', `${server} requested input more than ${MAX_INPUT_ROUNDS} times in one call.`);
}

/** Sends `request` as a step. A final result reaches the log through the call's own result, after its guardrails. */
async function runRound({ host, context }: DurableCall, request: ToolRequest): Promise<Round> {
  let finalResult: unknown;
  const sendRound = async ({ signal }: { signal: AbortSignal }): Promise<Round> => {
    const result = await sendRequest(host, { ...request, signal });
    const { success, output } = v.safeParse(unfinishedResultSchema, result);
    if (success) {
      return output.resultType === 'task' ? output : { ...output, inputRequests: host.redact(output.inputRequests) };
    }
    finalResult = result;
    // During a handoff, only the next owner can return the result, so the step must store it.
    return { resultType: 'complete', ...(context.signal.aborted && { result: host.redact(result) }) };
  };
  const logged: unknown = await context.runStep(request.method, sendRound, { sideEffect: request.sideEffect });
  if (finalResult !== undefined) return { resultType: 'complete', result: finalResult };
  const { success, output } = v.safeParse(roundSchema, logged);
  // A logged value that does not match `roundSchema` is the result that an operator gave for an interrupted step.
  return success ? output : { resultType: 'reconciled', result: logged };
}
