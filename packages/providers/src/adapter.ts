import type { ModelCallContext, ModelProvider, ModelRequest, Usage } from '@longhaul/core';
import { createInvalidStreamError } from '@longhaul/core/adapter';
import { getModelFacts, type ModelFacts } from '@longhaul/core/catalog';
import type { Endpoint, ProtocolName } from './endpoint.ts';
import { buildRequest, getProviderOptions } from './request/body.ts';
import { createToolEncoder, type EncodedTools, type ToolEncoder } from './request/encoded-tools.ts';
import type { Protocol } from './request/protocol.ts';
import { findRefusedParts } from './request/refused-parts.ts';
import { Transcript } from './request/transcript.ts';
import { runCall } from './transport/call.ts';
import { openChannel } from './transport/open-channel.ts';

interface ProtocolModule {
  createProtocol(this: void, endpoint: Endpoint, facts: ModelFacts): Protocol;
}

/** The adapter's cached state for one model. */
interface ModelState {
  protocol: Protocol;
  encodeTools: ToolEncoder;
  /** Keyed by a conversation's first message, so that the transcript is garbage-collected with it. */
  transcripts: WeakMap<object, Transcript>;
  loggedWarnings: Set<string>;
}

const PROTOCOL_LOADERS: Record<ProtocolName, () => Promise<ProtocolModule>> = {
  anthropic: () => import('./protocols/anthropic-request.ts'),
  responses: () => import('./protocols/responses-request.ts'),
  chat: () => import('./protocols/chat-request.ts'),
};

const MAX_CACHED_MODELS = 256;
// No tokenizer averages ten characters per token on real text, so a lower count means that input was dropped.
const MAX_CHARS_PER_TOKEN = 10;
const MIN_CHECKED_CHARS = 16_000;

/** Connects an endpoint's protocol to its transport. Each call of the result makes one attempt. */
export async function loadAdapter(endpoint: Endpoint): Promise<ModelProvider['generate']> {
  const [{ createProtocol }, channel] = await Promise.all([
    PROTOCOL_LOADERS[endpoint.protocol](),
    openChannel(endpoint),
  ]);
  const models = new Map<string, ModelState>();

  function getModelState(model: string): ModelState {
    let state = models.get(model);
    if (state) return state;
    if (models.size >= MAX_CACHED_MODELS) models.clear();
    const protocol = createProtocol(endpoint, getModelFacts(model, endpoint.type));
    state = {
      protocol,
      encodeTools: createToolEncoder(protocol),
      transcripts: new WeakMap(),
      loggedWarnings: new Set(),
    };
    models.set(model, state);
    return state;
  }

  return async (originalRequest, context) => {
    const { signal, logger } = context;
    signal.throwIfAborted();
    const request = { ...originalRequest, providerOptions: getProviderOptions(originalRequest) };
    const { model, messages, sessionId } = request;
    const { protocol, encodeTools, transcripts, loggedWarnings } = getModelState(model);
    const key = messages[0] ?? request;
    const transcript = transcripts.get(key) ?? new Transcript(protocol, { provider: endpoint.id, model });
    transcripts.set(key, transcript);
    const tools = encodeTools(request.tools, logger);
    const changed = transcript.updateMessages(request, tools);
    if (changed.length > 0) {
      logger.debug('The prompt prefix changed, so this call cannot use all of the prompt cache.', {
        sessionId,
        changed,
      });
    }
    const settings = protocol.encodeSettings(request, tools.count, (warning) => {
      if (!loggedWarnings.has(warning)) logger.warn(warning, { sessionId });
      loggedWarnings.add(warning);
    });
    const encoded = buildRequest(protocol, settings, request.providerOptions, tools, transcript);
    const response = await runCall({
      endpoint,
      channel,
      request: encoded,
      decoder: protocol.createDecoder(createDecoderContext(context, tools)),
      signal,
      findParts: (paths) => findRefusedParts(paths, encoded.body, messages),
    });
    for (const part of response.content) if (part.type === 'tool_call') tools.decodeCall(part);
    warnIfInputTruncated(transcript, response.usage, request, context);
    return response;
  };
}

function createDecoderContext(context: ModelCallContext, tools: EncodedTools): ModelCallContext {
  const { onText, onThinking, onToolInput } = context;
  return {
    ...context,
    onText: (delta) => onText(requireString(delta)),
    onThinking: (delta) => onThinking(requireString(delta)),
    onToolInput:
      onToolInput &&
      (({ index, name, delta }) => onToolInput({ index, name: tools.decodeName(name), delta: requireString(delta) })),
  };
}

/** Decoders do not validate events, and a non-string `delta` would be appended to the answer as "[object Object]". */
function requireString(delta: unknown): string {
  if (typeof delta === 'string') return delta;
  throw createInvalidStreamError(`A stream delta is not text: expected a string, received ${typeof delta}.`);
}

/** Some local servers accept a prompt that exceeds their context window, and discard its start. */
function warnIfInputTruncated(
  transcript: Transcript,
  usage: Usage | undefined,
  request: ModelRequest,
  { logger }: ModelCallContext,
): void {
  const sentChars = transcript.textCharCount + (request.system?.length ?? 0);
  const inputTokens = usage?.inputTokens;
  if (transcript.hasReportedTruncation || !inputTokens || sentChars < MIN_CHECKED_CHARS) return;
  if (inputTokens * MAX_CHARS_PER_TOKEN >= sentChars) return;
  transcript.hasReportedTruncation = true;
  logger.warn(
    `Model "${request.model}" counted ${inputTokens} input tokens for ${sentChars} characters, so its server ` +
      'probably discarded part of the prompt. Raise its context window, or state it in the provider\'s "models".',
    { sessionId: request.sessionId, inputTokens, sentChars },
  );
}
