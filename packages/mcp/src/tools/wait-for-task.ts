import { isSdkError, type JsonObject, SdkError } from '@longhaul/core';
import { getErrorMessage, onAbort } from '@longhaul/core/internal';
import * as v from 'valibot';
import { RequestError } from '../transport/request-error.ts';
import { answerInputRequests, inputRequestsSchema } from './answer-input.ts';
import { type DurableCall, waitForDelay } from './durable-call.ts';

/** The minimum poll interval grows between these bounds, because each poll adds two operations to the log. */
const FIRST_POLL_INTERVAL_MS = 100;
const MAX_POLL_INTERVAL_MS = 600_000;
const POLL_INTERVAL_GROWTH = 1.25;
const CANCEL_TIMEOUT_MS = 5_000;
/** The error code for a task id that the server does not have. */
const INVALID_PARAMS_CODE = -32602;
/** The retry policy for task requests. Its delays total 34 minutes. */
const RETRY = { maxAttempts: 12, baseDelayMs: 1_000 };

const taskSchema = v.object({
  status: v.picklist(['working', 'input_required', 'completed', 'failed', 'cancelled']),
  statusMessage: v.optional(v.string()),
  pollIntervalMs: v.optional(v.number(), 0),
  inputRequests: inputRequestsSchema,
  error: v.optional(v.object({ message: v.string() })),
  result: v.optional(v.unknown()),
});

/** Polls the task `taskId` and answers its input requests until it ends. Returns the result of its `tools/call`. */
export async function waitForTask(call: DurableCall, taskId: string): Promise<unknown> {
  const { host, context } = call;
  const { signal } = context;
  // A handoff or a lost lease also aborts `signal`, and must leave the task running for the next owner.
  const detach = onAbort(signal, () => {
    if (!isSdkError(signal.reason, 'ABORTED')) return;
    host
      .request('tasks/cancel', { taskId }, { signal: AbortSignal.timeout(CANCEL_TIMEOUT_MS) })
      .catch((error: unknown) => host.logger.warn('MCP task not cancelled', { taskId, error: getErrorMessage(error) }));
  });
  try {
    return await pollTask(call, taskId);
  } finally {
    detach();
  }
}

async function pollTask(call: DurableCall, taskId: string): Promise<unknown> {
  const { host, context } = call;
  const subject = `Task "${taskId}" of MCP server "${host.name}"`;
  const answeredKeys = new Set<string>();
  const requestTask = (method: string, signal: AbortSignal, params?: JsonObject): Promise<unknown> =>
    host.request(method, { taskId, ...params }, { signal }).catch((error: unknown) => {
      if (!(error instanceof RequestError)) throw error;
      if (error.details.rpcCode === INVALID_PARAMS_CODE) return { status: 'failed', error: { message: error.message } };
      throw new SdkError('MCP_SERVER_UNAVAILABLE', `${subject}: ${method} failed: ${error.message}`);
    });

  for (let minIntervalMs = FIRST_POLL_INTERVAL_MS; ; ) {
    // The result is not logged with the step. If a replay needs it, the next iteration requests it again.
    let result: unknown;
    const getTask = async ({ signal }: { signal: AbortSignal }): Promise<unknown> => {
      const { result: taskResult, ...task } = v.parse(taskSchema, await requestTask('tasks/get', signal));
      result = taskResult;
      return host.redact(task);
    };
    const task = v.parse(taskSchema, await context.runStep('tasks/get', getTask, { sideEffect: 'pure', retry: RETRY }));
    if (task.status === 'completed' && result !== undefined) return result;
    if (task.status === 'cancelled') throw new SdkError('TOOL_FAILED', `${subject} was cancelled on the server.`);
    if (task.status === 'failed') throw new SdkError('TOOL_FAILED', `${subject} failed: ${task.error?.message}`);
    if (task.statusMessage) call.onProgress({ message: task.statusMessage });

    // A server may list an input request again until it has processed the answer.
    const unanswered = Object.entries(task.inputRequests).filter(([key]) => !answeredKeys.has(key));
    if (unanswered.length > 0) {
      const inputResponses = await answerInputRequests(call, Object.fromEntries(unanswered));
      const updated = await context.runStep(
        'tasks/update',
        async ({ signal }) => host.redact(await requestTask('tasks/update', signal, { inputResponses })),
        { sideEffect: 'idempotent', retry: RETRY },
      );
      if (v.is(taskSchema, updated) && updated.error) {
        throw new SdkError('TOOL_FAILED', `${subject} refused the answer: ${updated.error.message}`);
      }
      for (const [key] of unanswered) answeredKeys.add(key);
    } else if (task.status !== 'completed') {
      await waitForDelay(call, Math.max(task.pollIntervalMs, minIntervalMs));
      minIntervalMs = Math.min(Math.ceil(minIntervalMs * POLL_INTERVAL_GROWTH), MAX_POLL_INTERVAL_MS);
    }
  }
}
