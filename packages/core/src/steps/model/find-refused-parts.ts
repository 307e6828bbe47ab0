import { isSdkError } from '../../base/errors.ts';
import type { ModelTarget } from '../../contracts/agent-options.ts';
import type { ExcludedPart } from '../../contracts/excluded-content.ts';
import type { Message } from '../../contracts/messages.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { excludeParts, listParts } from '../../state/exclude-parts.ts';
import { buildRequest } from './build-request.ts';
import { isolateRefused } from './isolate-refused.ts';
import { callWithRetries, IGNORE_DELTAS } from './model-attempts.ts';
import { getRefusalDetails, type RefusalDetails } from './refusal.ts';

export function isMedia({ type }: ExcludedPart): boolean {
  return type === 'image' || type === 'document';
}

/** Returns the user's messages in the context that belong to the open request: its input and its steers. */
export function getCurrentInputs({ log, state }: ActiveRequest): Message[] {
  const { context } = log.state;
  const inputIndex = context.findLastIndex(({ id }) => id === state.input.id);
  const start = inputIndex === -1 ? context.findLastIndex(({ role }) => role === 'assistant') + 1 : inputIndex;
  return context.slice(start).filter((message) => message.role === 'user' && !message.synthetic);
}

/** Lists the parts of the context, most important first: the current input, then the rest from newest to oldest. */
export function listPartsByPriority(run: ActiveRequest): ExcludedPart[] {
  return [...new Set([...getCurrentInputs(run), ...run.log.state.context.toReversed()])].flatMap(listParts);
}

/**
 * Finds the parts of the context that `target` refuses, by sending it variants of the context. Returns an empty list if
 * it now accepts the whole context, and `undefined` if it refuses even a plain message, which indicates a configuration error.
 */
export async function findRefusedParts(
  run: ActiveRequest,
  operation: Operation,
  target: ModelTarget,
  { status }: RefusalDetails,
): Promise<ExcludedPart[] | undefined> {
  const { context } = run.log.state;
  const isAcceptedWithout = (excluded: ExcludedPart[]): Promise<boolean> =>
    probeMessages(run, operation, target, excludeParts(context, excluded));
  const parts = listPartsByPriority(run);
  const media = parts.filter(isMedia);
  // Status 500 usually means an outage. Only media parts are tested as its cause, and only if the error then repeats.
  for (const candidates of status === 500 || media.length === parts.length ? [media] : [media, parts]) {
    if (candidates.length === 0 || !(await isAcceptedWithout(candidates))) continue;
    return status === 500 && (await isAcceptedWithout([])) ? [] : isolateRefused(candidates, isAcceptedWithout);
  }
  return status === 500 || context.length === 1 ? undefined : findRefusedPrefix(run, isAcceptedWithout);
}

/**
 * Returns the shortest message prefix whose removal the provider accepts. Used when no single part causes the refusal.
 */
async function findRefusedPrefix(
  run: ActiveRequest,
  isAcceptedWithout: (excluded: ExcludedPart[]) => Promise<boolean>,
): Promise<ExcludedPart[] | undefined> {
  const { context } = run.log.state;
  const inputs = getCurrentInputs(run);
  const inputIndex = context.findIndex((message) => message === inputs[0]);
  // The remaining messages must start with a user message, and must not separate a tool call from its result.
  const cuts = context.flatMap(({ role }, index) =>
    index > 0 && (role === 'user' || (role === 'assistant' && inputIndex !== -1 && index > inputIndex)) ? index : [],
  );
  if (inputs.length > 0) cuts.push(context.length);
  const getPrefix = (cutIndex: number): ExcludedPart[] =>
    context
      .slice(0, cuts[cutIndex] ?? 0)
      .flatMap((message) => (inputs.includes(message) ? [] : { messageId: message.id, partIndex: 0, type: 'message' }));
  let refusedIndex = -1;
  let acceptedIndex = cuts.length - 1;
  if (getPrefix(acceptedIndex).length === 0 || !(await isAcceptedWithout(getPrefix(acceptedIndex)))) return undefined;
  while (acceptedIndex - refusedIndex > 1) {
    const middle = Math.floor((acceptedIndex + refusedIndex) / 2);
    if (await isAcceptedWithout(getPrefix(middle))) acceptedIndex = middle;
    else refusedIndex = middle;
  }
  return getPrefix(acceptedIndex);
}

/** Makes a logged model call whose response is discarded. Throws if it fails for a reason other than its content. */
async function probeMessages(
  run: ActiveRequest,
  operation: Operation,
  target: ModelTarget,
  messages: Message[],
): Promise<boolean> {
  let isRefused = false;
  try {
    return await callWithRetries(run, operation, {
      purpose: 'probe',
      target,
      prepareRequest: async () => ({
        request: { ...buildRequest(run, target), purpose: 'probe', messages },
        ...IGNORE_DELTAS,
      }),
      async acceptResponse({ finishReason }, usage) {
        run.log.recordEvent(
          'model_request_completed',
          { ...usage, finishReason },
          { modelAttemptId: run.state.attempt?.id },
        );
        return finishReason !== 'refusal';
      },
      async repairRequest(error) {
        isRefused =
          getRefusalDetails(error) !== undefined || (isSdkError(error) && error.failureClass === 'context_overflow');
        return false;
      },
    });
  } catch (error) {
    if (isRefused) return false;
    throw error;
  }
}
