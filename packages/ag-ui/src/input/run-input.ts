import type { Context } from '@ag-ui/core';
import type { JsonValue, MessageContent, ToolSpec } from '@longhaul/core';
import { HttpRequestError, parseRequestValue, type UploadedFile } from '@longhaul/core/http';
import { isJsonObject } from '@longhaul/core/internal';
import type { HandlerConfig } from '../options.ts';
import { convertContent } from './user-content.ts';
import { type Control, controlSchema, runInputSchema, type WireContent, type WireInput } from './wire-schema.ts';

const MAX_MESSAGE_ID_CHARS = 200;

/** The fields of a run input that `inputPolicy.clientState` controls. */
export interface ClientState {
  state?: JsonValue;
  context: Context[];
  forwardedProps?: JsonValue;
  tools: ToolSpec[];
}

/** A validated run input, reduced to the fields that a client is allowed to influence. */
export interface RunInput extends Control, Pick<WireInput, 'threadId' | 'runId' | 'resume'> {
  /** The client's current message list. It is never used as the model's history. */
  clientMessages: { id: string; role: string }[];
  userMessages: { id: string; content: MessageContent; skippedFiles: UploadedFile[] }[];
  toolResults: Extract<WireInput['messages'][number], { role: 'tool' }>[];
  client: ClientState;
}

export function parseRunInput(body: unknown, config: HandlerConfig): RunInput {
  const wire = parseRequestValue(runInputSchema, body, 'The run input');
  const { longhaul = {}, ...hostProps } = isJsonObject(wire.forwardedProps) ? wire.forwardedProps : {};
  const control = parseRequestValue(controlSchema, longhaul, 'forwardedProps.longhaul');
  const run = { ...control, threadId: wire.threadId, runId: wire.runId, clientMessages: wire.messages };
  if (control.action !== 'run') return { ...run, userMessages: [], toolResults: [], resume: [], client: NO_STATE };

  const forwardedProps = isJsonObject(wire.forwardedProps) ? hostProps : wire.forwardedProps;
  return {
    ...run,
    userMessages: getUnansweredMessages(wire.messages),
    toolResults: wire.messages.filter((message) => message.role === 'tool'),
    resume: wire.resume,
    client: applyInputPolicy({ ...wire, forwardedProps }, config),
  };
}

// User messages before the last assistant message are ignored, even if the log lacks them. Otherwise a client whose
// session was deleted would resubmit every earlier request.
function getUnansweredMessages(messages: WireInput['messages']): RunInput['userMessages'] {
  const tail = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  return tail.flatMap((message) => {
    if (message.role !== 'user') return [];
    const problem = findMessageProblem(message);
    if (!problem) return [{ id: message.id, ...convertContent(message.content) }];
    // The stock client resends a refused message with every later one, so only the last message is refused.
    if (message !== tail.at(-1)) return [];
    throw new HttpRequestError(400, problem);
  });
}

function findMessageProblem({ id, content }: { id: string; content: WireContent }): string | undefined {
  if (id === '' || id.length > MAX_MESSAGE_ID_CHARS) {
    return `A user message's "id" must have 1 to ${MAX_MESSAGE_ID_CHARS} characters; received ${id.length}.`;
  }
  const isEmpty = typeof content === 'string' ? content.trim() === '' : content.length === 0;
  return isEmpty ? `The "content" of user message "${id}" is empty.` : undefined;
}

const NO_STATE: ClientState = { context: [], tools: [] };

/** Applies `inputPolicy.clientState` and `frontendTools`. It runs before `input.project`. */
function applyInputPolicy(wire: WireInput, config: HandlerConfig): ClientState {
  if (config.inputPolicy.clientState === 'ignore') return NO_STATE;
  const state = omitIfEmpty(wire.state);
  if (!config.input && state !== undefined)
    throw createUnsupportedError('The client sent "state". Read it in "input.project"');
  const tools = new Map<string, ToolSpec>();
  for (const { name, description, parameters } of wire.tools) {
    if (!config.frontendTools.includes(name)) {
      throw createUnsupportedError(
        `The client offered the tool ${JSON.stringify(name.slice(0, 80))}. List it in "frontendTools"`,
      );
    }
    tools.set(name, { name, description, inputSchema: { type: 'object', ...parameters } });
  }
  return { state, context: wire.context, forwardedProps: omitIfEmpty(wire.forwardedProps), tools: [...tools.values()] };
}

function omitIfEmpty(value: JsonValue | undefined): JsonValue | undefined {
  const empty = value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  return empty ? undefined : value;
}

function createUnsupportedError(remedy: string): HttpRequestError {
  return new HttpRequestError(400, `${remedy}, or set "inputPolicy.clientState" to 'ignore'.`);
}
