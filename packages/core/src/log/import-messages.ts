import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import { createOptionsSchema } from '../base/parse-options.ts';
import { contentParts, findMediaProblem } from '../contracts/media.ts';
import type { Message } from '../contracts/messages.ts';
import { json, nonEmptyString } from '../contracts/value-schemas.ts';
import { getMessageCount } from '../state/queries.ts';
import type { SessionLog } from './session-log.ts';

const id = nonEmptyString;
const flag = v.optional(v.literal(true));
const content = v.lazy((value) => (Array.isArray(value) ? contentParts : v.string()));
// Unknown keys are dropped: provider data is valid only for the model that produced it.
const assistantPart = v.variant('type', [
  v.object({ type: v.picklist(['text', 'reasoning']), text: v.string() }),
  v.object({ type: v.literal('tool_call'), id, name: nonEmptyString, input: json }),
]);

export const importedMessages: v.GenericSchema<Message[]> = v.array(
  v.variant('role', [
    createOptionsSchema({ id, role: v.literal('user'), content, synthetic: flag }),
    v.object({ id, role: v.literal('assistant'), content: v.array(assistantPart), partial: flag, superseded: flag }),
    createOptionsSchema({
      id,
      role: v.literal('tool'),
      toolCallId: id,
      toolName: nonEmptyString,
      content,
      display: v.optional(json),
      isError: flag,
    }),
  ]),
);

/** Throws unless ids are unique, media is usable, and the results of each message's calls follow it in call order. */
export function assertImportable(messages: readonly Message[]): void {
  const ids = new Set<string>();
  let openCallIds: string[] = [];
  const createError = (index: number, problem: string): SdkError =>
    new SdkError('INPUT_INVALID', `"messages[${index}]" ${problem}.`);
  for (const [index, message] of messages.entries()) {
    const callIds =
      message.role === 'assistant' ? message.content.flatMap((part) => (part.type === 'tool_call' ? part.id : [])) : [];
    for (const each of [message.id, ...callIds]) {
      if (ids.has(each)) throw createError(index, `repeats the id "${each}"`);
      ids.add(each);
    }
    if (message.role === 'tool' && message.toolCallId !== openCallIds.pop()) {
      throw createError(
        index,
        `is the result of call "${message.toolCallId}", which is not the next call without a result`,
      );
    }
    if (message.role === 'assistant') openCallIds = callIds.toReversed();
    else if (typeof message.content !== 'string') {
      const problem = message.content.map(findMediaProblem).find(Boolean);
      if (problem) throw createError(index, `has unusable media: ${problem.message.slice(0, -1)}`);
    }
    if (openCallIds.length > 0 && messages[index + 1]?.role !== 'tool') {
      throw createError(index, `ends a turn whose call "${openCallIds.at(-1)}" has no result`);
    }
  }
}

/** Stages `messages` as the conversation of an empty session. An import is a fork whose source is outside Longhaul. */
export function importMessages(log: SessionLog, messages: Message[], commandId: string | undefined): void {
  const { state } = log;
  if (getMessageCount(state) > 0 || state.request || state.queue.length > 0) {
    throw new SdkError(
      'INPUT_INVALID',
      `Session "${state.sessionId}" already has a conversation. Import into a new session.`,
    );
  }
  const context = messages
    .filter((message) => !(message.role === 'assistant' && message.partial))
    .map((message) => message.id);
  log.recordEvent('session_forked', { messages, context }, { commandId });
}
