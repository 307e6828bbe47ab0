import type { SessionTarget } from '@longhaul/core';
import { type Caller, EventStream, logFailure, openSessionWatch, sendThreadCommands } from '@longhaul/core/http';
import type { ChatRequest } from './chat-request.ts';
import { ChatView } from './chat-view.ts';
import { extendToLastInput } from './history.ts';
import type { HandlerConfig } from './options.ts';
import { planCommands } from './plan-commands.ts';
import type { ChunkStream } from './response-writer.ts';
import { getInputId } from './ui-messages.ts';

interface StreamRequest {
  /** Absent when the client resumes a stream. */
  chat?: ChatRequest;
  caller: Caller;
  target: SessionTarget;
  /** Aborts when the client disconnects. */
  signal: AbortSignal;
}

/** Sends the commands that `chat` implies, then streams the response. The stream starts after they are stored. */
export async function serveChat(
  { chat, caller, target, signal }: StreamRequest,
  config: HandlerConfig,
): Promise<Response> {
  const watch = await openSessionWatch(config, target, signal);
  try {
    const snapshot = await extendToLastInput(config, target, watch.snapshot);
    if (!chat && snapshot.messages.length === 0 && snapshot.pendingInputs.length === 0) {
      watch.close();
      return new Response(null, { status: 204 });
    }
    const planChatCommands = async (): ReturnType<typeof planCommands> =>
      chat ? planCommands(chat, snapshot, caller, config.input) : [];
    const { sent, rejection } = await sendThreadCommands(config.gateway, target, caller, planChatCommands);
    const stream: ChunkStream = new EventStream(config.keepAliveMs, watch.close);
    // A rejected request replays nothing.
    const view = new ChatView(stream, {
      snapshot: rejection ? { ...snapshot, messages: [] } : snapshot,
      sent,
      inputId: chat && getStreamedInputId(chat),
    });
    if (rejection) {
      logFailure(config, rejection, target.sessionId);
      view.endWithFailure(rejection);
    } else view.finishIfIdle();
    watch.pipeEvents(view, stream);
    return stream.toResponse({ 'x-vercel-ai-ui-message-stream': 'v1' });
  } catch (error) {
    watch.close();
    throw error;
  }
}

/** Returns the input whose response to stream: that of the assistant message `messageId`, or else the last input. */
function getStreamedInputId({ trigger, messageId, inputs }: ChatRequest): string {
  const continuedId = trigger === 'submit-message' && messageId ? getInputId(messageId) : undefined;
  return continuedId ?? inputs.at(-1)?.id ?? '';
}
