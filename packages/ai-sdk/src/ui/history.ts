import type { SessionSnapshot, SessionStatus, SessionTarget } from '@longhaul/core';
import { openSessionWatch, rethrowAsRequestError, toPublicError } from '@longhaul/core/http';
import type { UIMessage } from 'ai';
import type { HandlerConfig } from './options.ts';
import {
  getStreamedParts,
  groupExchanges,
  isUserInput,
  toUiMessages,
  toUserMessage,
  type UiMessageMetadata,
} from './ui-messages.ts';
import { applyDecisions, isToolPart, type ResponsePart } from './ui-parts.ts';

/** The body of a response to `GET {api}/{id}/messages`. */
export interface UiMessageHistory {
  messages: UIMessage<UiMessageMetadata>[];
  /** Pass it as `?before=` to read the preceding page. Absent at the start of the conversation. */
  before?: string;
  /** The session's status. Absent from an earlier page. */
  status?: SessionStatus;
  /** Increases with each event of the session. Absent from an earlier page. */
  version?: number;
}

/** Returns the page before cursor `before`, or the end of the conversation with its open decisions and queued inputs. */
export async function readHistory(
  config: HandlerConfig,
  target: SessionTarget,
  request: Request,
): Promise<UiMessageHistory> {
  const before = new URL(request.url).searchParams.get('before');
  if (before !== null) {
    const limit = config.limits.maxHistoryMessages;
    const page = await config.gateway.listMessages(target, { before, limit }).catch(rethrowAsRequestError);
    return {
      messages: groupExchanges(page.messages).flatMap((exchange) => toUiMessages(exchange)),
      before: page.before,
    };
  }
  const watch = await openSessionWatch(config, target, request.signal);
  watch.close();
  const snapshot = await extendToLastInput(config, target, watch.snapshot);
  const { status, version, waits, pendingDecisions, pendingInputs } = snapshot;
  const exchanges = groupExchanges(snapshot.messages);
  const last = exchanges.pop();
  // An open decision is shown once, in the latest response, even if an earlier response made its call.
  const hasNoDecision = (part: ResponsePart): boolean =>
    !isToolPart(part) || !pendingDecisions.some(({ toolCallId }) => toolCallId === part.toolCallId);
  const messages = exchanges.flatMap((exchange) =>
    toUiMessages({ ...exchange, parts: exchange.parts.filter(hasNoDecision) }),
  );
  if (last) {
    const streamed = getStreamedParts(snapshot).map((part) => ({ ...part, state: 'streaming' as const }));
    const parts = applyDecisions([...last.parts, ...streamed], pendingDecisions);
    const failure = snapshot.error ?? snapshot.lastError;
    messages.push(
      ...toUiMessages({ ...last, parts }, { status, waits, error: failure ? toPublicError(failure) : null }),
    );
  }
  for (const { inputId, content } of pendingInputs) {
    messages.push({ ...toUserMessage({ id: inputId, content }), metadata: { isQueued: true } });
  }
  return { messages, before: snapshot.messagesBefore, status, version };
}

/** Prepends earlier pages until the snapshot has a user message, whose id names the latest response. */
export async function extendToLastInput(
  config: HandlerConfig,
  target: SessionTarget,
  snapshot: SessionSnapshot,
): Promise<SessionSnapshot> {
  let { messages, messagesBefore } = snapshot;
  while (messagesBefore !== undefined && messages.length < config.limits.maxMessages && !messages.some(isUserInput)) {
    const page = await config.gateway.listMessages(target, {
      before: messagesBefore,
      limit: config.limits.maxHistoryMessages,
    });
    messages = [...page.messages, ...messages];
    messagesBefore = page.before;
  }
  return { ...snapshot, messages, messagesBefore };
}
