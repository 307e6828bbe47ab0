import { isDeepStrictEqual } from 'node:util';
import { clipText } from '@longhaul/core/internal';
import { UNKNOWN_OUTCOME_CODES } from '@longhaul/core/log';
import type { AssistantPart, DurableEvent, JsonValue, Message, MessageContent } from '@longhaul/sdk';
import { formatContent } from '../text/format.ts';
import type { CallEntry, DecisionEntry, TextEntry, TranscriptEntry } from './types.ts';

const MAX_TEXT_CHARS = 20_000;
const MAX_COPIED_MESSAGES = 500;

/** Returns the messages, tool calls and decisions in a contiguous range of redacted events, in log order. */
export function projectTranscript(events: readonly DurableEvent[]): TranscriptEntry[] {
  const fold = new TranscriptFold();
  for (const event of events) fold.applyEvent(event);
  return fold.entries;
}

/** Unlike the model's conversation, a transcript has the arguments that ran, the decisions and the errors. */
class TranscriptFold {
  readonly entries: TranscriptEntry[] = [];
  readonly #inputs = new Map<string, MessageContent>();
  readonly #indexByMessageId = new Map<string, number>();
  readonly #calls = new Map<string, CallEntry>();
  readonly #nonIdempotentIds = new Set<string>();
  readonly #requests = new Map<string, DecisionEntry['request']>();
  readonly #callsByApprovalId = new Map<string, CallEntry>();
  #position = { sequence: 0, at: 0, index: 0 };

  applyEvent(event: DurableEvent): void {
    this.#position = { sequence: event.sequence, at: event.recordedAt, index: 0 };
    this.#applyMessage(event);
    this.#applyCall(event);
    this.#applyDecision(event);
    this.#applyOutcome(event);
  }

  #applyMessage({ type, data }: DurableEvent): void {
    switch (type) {
      case 'session_forked': {
        const omittedCount = data.messages.length - MAX_COPIED_MESSAGES;
        const label = data.sourceSessionId ? `Forked from ${data.sourceSessionId}` : 'Imported';
        this.#addText('event', label, omittedCount > 0 ? `The first ${omittedCount} messages are not shown.` : '');
        return data.messages.slice(-MAX_COPIED_MESSAGES).forEach((message) => this.#addCopiedMessage(message));
      }
      case 'input_accepted':
        return void this.#inputs.set(data.inputId, data.content);
      case 'input_prepared': {
        const content = data.content ?? this.#inputs.get(data.inputId) ?? '[sent before this page]';
        this.#indexByMessageId.set(data.inputId, this.entries.length);
        return this.#addText('user', 'User', formatContent(content));
      }
      case 'input_dropped':
        this.#addText('user', 'User, not delivered', formatContent(this.#inputs.get(data.inputId) ?? ''));
        return this.#addText('event', 'Message dropped', data.error.message);
      case 'notice_added':
        return this.#addText('notice', 'Notice to the model', data.text);
      case 'model_request_completed':
        return this.#addParts(data.content ?? []);
      case 'model_request_aborted':
        return data.partialText ? this.#addText('partial', 'Agent, interrupted', data.partialText) : undefined;
      case 'signal_received':
        return this.#addText('event', `Signal ${data.name}`, JSON.stringify(data.payload));
      case 'signal_rejected':
        return this.#addText('error', `Signal ${data.name} was rejected`, data.problem);
      case 'session_rewound':
        for (const entry of this.entries.slice(this.#indexByMessageId.get(data.messageId))) entry.isRewound = true;
        return this.#addText('event', 'Rewound', 'The model no longer sees the marked entries.');
      default:
    }
  }

  #applyCall({ type, data, toolAttemptId = '' }: DurableEvent): void {
    const call = this.#calls.get(toolAttemptId);
    if (call && 'input' in data && data.input !== undefined) editArguments(call, data.input);
    switch (type) {
      case 'tool_started':
        if (data.sideEffect === 'non_idempotent' && !data.durable) this.#nonIdempotentIds.add(toolAttemptId);
        if (call) call.status = 'started';
        return;
      case 'tool_paused':
        if (call) call.status = 'waiting';
        return;
      case 'tool_reset':
        if (call) call.status = 'pending';
        return;
      case 'subagent_started':
        if (call) call.subagentId = data.subagentId;
        return;
      case 'tool_completed':
      case 'tool_failed':
      case 'tool_cancelled': {
        const entry = call ?? this.#addCall(toolAttemptId, 'An earlier call');
        const content = ('content' in data && data.content) || ('error' in data ? data.error.message : '');
        entry.result = clipText(formatContent(content), MAX_TEXT_CHARS);
        entry.isReconciled = data.reconciled;
        if (type === 'tool_completed') entry.status = 'succeeded';
        else if (data.reconciled) entry.status = type === 'tool_failed' ? 'failed' : 'not run';
        else if (call?.status === 'pending') entry.status = 'not run';
        else if (this.#nonIdempotentIds.has(toolAttemptId) && UNKNOWN_OUTCOME_CODES.has(data.error.code))
          entry.status = 'unknown';
        else entry.status = type === 'tool_failed' ? 'failed' : 'cancelled';
        return;
      }
      default:
    }
  }

  #applyDecision({ type, data, toolAttemptId = '' }: DurableEvent): void {
    const call = this.#calls.get(toolAttemptId);
    if (type === 'permission_requested' && call) {
      this.#callsByApprovalId.set(data.approvalId, call);
      this.#requests.set(data.approvalId, { toolName: call.toolName, kind: data.kind, input: call.input });
    } else if (type === 'subagent_waiting') {
      for (const { approvalId, toolName, kind, input } of data.decisions)
        this.#requests.set(approvalId, { toolName, kind, input });
    } else if (type === 'permission_resolved') {
      const request = this.#requests.get(data.approvalId);
      const decidedCall = this.#callsByApprovalId.get(data.approvalId);
      if (decidedCall && data.modifiedArguments !== undefined) editArguments(decidedCall, data.modifiedArguments);
      this.entries.push({ ...this.#createBase(), kind: 'decision', resolution: data, request });
    }
  }

  #applyOutcome({ type, data }: DurableEvent): void {
    if (type === 'request_failed') this.#addError('The request failed', data.error);
    else if (type === 'request_blocked') this.#addError('The request was blocked', data.error);
    else if (type === 'request_delayed') this.#addError('The request is delayed', data.error);
    else if (type === 'request_retried') this.#addText('event', 'Retried', '');
    else if (type === 'request_interrupted') this.#addText('event', 'Aborted', data.error.message);
    else if (type === 'request_stopped') this.#addText('event', 'Stopped', data.stopDetail ?? data.stopReason);
  }

  #addError(label: string, { code, message }: { code: string; message: string }): void {
    this.entries.push({ ...this.#createBase(), kind: 'error', label: `${label}: ${code}`, text: message });
  }

  #addCopiedMessage(message: Message): void {
    this.#indexByMessageId.set(message.id, this.entries.length);
    if (message.role === 'assistant') return this.#addParts(message.content);
    const text = formatContent(message.content);
    if (message.role === 'user')
      return message.synthetic
        ? this.#addText('notice', 'Notice to the model', text)
        : this.#addText('user', 'User', text);
    const call = this.#calls.get(message.toolCallId) ?? this.#addCall(message.toolCallId, message.toolName);
    Object.assign(call, { status: message.isError ? 'failed' : 'succeeded', result: clipText(text, MAX_TEXT_CHARS) });
  }

  #addParts(parts: AssistantPart[]): void {
    for (const part of parts) {
      if (part.type === 'tool_call') this.#addCall(part.id, part.name, part.input);
      else if (part.type === 'reasoning' && part.text) this.#addText('thinking', 'Thinking', part.text);
      else if (part.type === 'text' && part.text) this.#addText('assistant', 'Agent', part.text);
    }
  }

  #addCall(toolCallId: string, toolName: string, input?: JsonValue): CallEntry {
    const call: CallEntry = { ...this.#createBase(), kind: 'call', toolCallId, toolName, input, status: 'pending' };
    this.#calls.set(toolCallId, call);
    this.entries.push(call);
    return call;
  }

  #addText(kind: TextEntry['kind'], label: string, text: string): void {
    this.entries.push({ ...this.#createBase(), kind, label, text: clipText(text, MAX_TEXT_CHARS) });
  }

  #createBase(): { key: string; at: number } {
    return { key: `${this.#position.sequence}.${this.#position.index++}`, at: this.#position.at };
  }
}

function editArguments(call: CallEntry, input: JsonValue): void {
  const originalInput = call.originalInput ?? call.input;
  call.originalInput = isDeepStrictEqual(originalInput, input) ? undefined : originalInput;
  call.input = input;
}
