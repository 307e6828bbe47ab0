import type { UIMessage } from 'ai';
import type { UiMessageHistory } from 'longhaul/ai-sdk';

const REQUEST_TIMEOUT_MS = 10_000;

/** Returns `undefined` if the server is unreachable or answers with an error. */
async function sendRequest<Result>(
  path: string,
  readResult: (response: Response) => Result,
  body?: object,
): Promise<Awaited<Result> | undefined> {
  const post = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  try {
    const response = await fetch(`/api/chat${path}`, { ...post, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
    return response.ok ? await readResult(response) : undefined;
  } catch {
    return undefined;
  }
}

export function fetchHistory(chatId: string): Promise<UiMessageHistory | undefined> {
  return sendRequest(`/${encodeURIComponent(chatId)}/messages`, (response) => response.json());
}

/** Stores `message` behind the open request, and does not read its response. A resent id has no second effect. */
export function queueMessage(chatId: string, message: UIMessage): Promise<void> {
  return sendRequest('', (response) => response.body?.cancel(), { id: chatId, messages: [message], priority: 'later' });
}

/** Aborts the open request. Resolves to true if the server received the command. */
export function requestStop(chatId: string): Promise<boolean | undefined> {
  return sendRequest(`/${encodeURIComponent(chatId)}/stop`, () => true, {});
}
