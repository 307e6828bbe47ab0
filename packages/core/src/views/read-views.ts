// Views that need history, which the working state omits and `LoadedLog` reads from the store.
import type { JsonValue } from '../base/json.ts';
import { parseOptions } from '../base/parse-options.ts';
import { createLogRedactor, type SecretRedactor } from '../base/redactor.ts';
import type { LogReader } from '../contracts/journal.ts';
import type { MessagePage } from '../contracts/messages.ts';
import { DEFAULT_MESSAGE_LIMIT, type ListMessagesOptions, listMessagesOptions } from '../contracts/request-options.ts';
import type { RunResult } from '../contracts/run-result.ts';
import { LoadedLog } from '../log/loaded-log.ts';
import { readMessages } from '../log/read-messages.ts';
import type { RequestState } from '../state/state.ts';
import { type DurableSessionProjection, toProjection } from './projection.ts';
import { toRunResult } from './run-result.ts';

/** Returns one redacted page of the conversation. */
export async function readMessagePage(
  log: LoadedLog,
  redactor: SecretRedactor | undefined,
  options: ListMessagesOptions = {},
): Promise<MessagePage> {
  const { limit = DEFAULT_MESSAGE_LIMIT, before } = parseOptions(listMessagesOptions, options, 'listMessages()');
  const page = await readMessages(log, { limit, before });
  return { ...page, messages: createLogRedactor(log.state.secrets, redactor).redact(page.messages) };
}

/** Like `toRunResult`, but reads the tool outputs that a snapshot omitted. The result is not redacted. */
export async function readRunResult(log: LoadedLog, request: RequestState): Promise<RunResult<JsonValue>> {
  const result = toRunResult(log.state, request);
  if (!request.calls.some((call) => call.status === 'settled' && !call.result)) return result;
  const records = new Map(result.toolCalls.map((record) => [record.id, record]));
  for (const message of await log.readMessagesFrom(request.firstMessage)) {
    const record = message.role === 'tool' && records.get(message.toolCallId);
    if (record) record.output ??= message.content;
  }
  return result;
}

/** Loads the log up to the end of a request that is too old to be in the working state. */
export function loadPastRequest(reader: LogReader, sessionId: string, requestId: string): Promise<LoadedLog> {
  return LoadedLog.loadLog(reader, sessionId, {
    ignoreSnapshot: true,
    shouldStop: ({ requests, lastRequest }) => requests.has(requestId) && lastRequest?.id !== requestId,
  });
}

/** Like `projectSession`, but `messages` has only the last `messageLimit` messages. */
export async function readProjection(
  log: LoadedLog,
  messageLimit = DEFAULT_MESSAGE_LIMIT,
): Promise<DurableSessionProjection> {
  const { lastRequest, secrets } = log.state;
  const projection = toProjection(log.state);
  const { messages, before } = await readMessagePage(log, undefined, { limit: messageLimit });
  const lastResult = projection.lastResult && lastRequest && (await readRunResult(log, lastRequest));
  return { ...projection, messages, messagesBefore: before, lastResult: createLogRedactor(secrets).redact(lastResult) };
}
