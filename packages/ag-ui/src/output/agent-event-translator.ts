import type { AssistantMessage, ReasoningMessage } from '@ag-ui/core';
import type {
  AssistantMessage as StoredAssistantMessage,
  PendingDecision,
  SessionEvent,
  SessionSnapshot,
} from '@longhaul/core';
import { SUBAGENT_FAILED } from '@longhaul/core/http';
import type { AgUiEvent, AgUiStream } from './ag-ui-stream.ts';
import { getReasoningId, toAgUiMessages, toToolCall, toToolMessage } from './messages.ts';
import type { Transcript } from './transcript.ts';

type EventOf<Type> = Extract<SessionEvent, { type: Type }>;

interface Turn {
  stepName: string;
  messageId: string;
  answer?: AssistantMessage;
  reasoning?: ReasoningMessage;
  /** The message whose START event was written and whose END event was not. */
  open?: 'text' | 'reasoning';
}

/** Translates the turn, tool call and subagent events of one agent (the root or a subagent) to AG-UI events. */
export class AgentEventTranslator {
  readonly #stream: AgUiStream;
  readonly #transcript: Transcript;
  readonly #subagentRunId: string | undefined;
  readonly #subagents = new Map<string, AgentEventTranslator | 'finished'>();
  readonly #toolCallIds = new Set<string>();
  #turn: Turn | undefined;

  constructor(stream: AgUiStream, transcript: Transcript, subagentRunId?: string) {
    this.#stream = stream;
    this.#transcript = transcript;
    this.#subagentRunId = subagentRunId;
  }

  /** Writes START events for the turn and subagents in progress, because the client rejects events that have no START. */
  startFromSnapshot({ turn, subagents }: SessionSnapshot): void {
    if (turn) {
      this.#startTurn(turn);
      this.#appendReasoning(turn.thinking);
      this.#appendText(turn.text);
    }
    for (const subagent of subagents) this.#startSubagent(subagent);
  }

  translateEvent(event: SessionEvent): void {
    switch (event.type) {
      case 'content':
        return this.#appendText(event.delta);
      case 'thinking':
        return this.#appendReasoning(event.delta);
      case 'turn_start':
        return this.#startTurn(event);
      case 'turn_end':
        // A turn with reasoning but no answer was interrupted, and is not stored.
        if (!this.#turn?.answer) this.#retractTurn();
        return this.#endTurn();
      case 'model_retry':
      case 'turn_discarded':
      case 'turn_interrupted':
        return this.#retractTurn();
      case 'message':
        return event.message.role === 'assistant' ? this.#writeStoredMessage(event.message) : undefined;
      case 'tool_use':
        return this.#writeToolCall(event);
      case 'tool_result':
        return this.#writeToolResult(event);
      case 'tool_progress':
        return this.#writeEvent({
          type: 'CUSTOM',
          name: event.type,
          value: { toolCallId: event.id, ...event.progress },
        });
      case 'tool_message':
        return this.#writeEvent({
          type: 'CUSTOM',
          name: event.type,
          value: { toolCallId: event.id, content: event.content },
        });
      case 'subagent_start':
        return this.#startSubagent(event);
      case 'subagent_update': {
        const subagent = this.#subagents.get(event.subagentId);
        return subagent === 'finished' ? undefined : subagent?.translateEvent(event.update);
      }
      case 'subagent_end':
        if (event.status === 'suspended') return;
        return this.#endSubagent(event.subagentId, event.status === 'succeeded' || event.status === 'stopped', []);
      default:
    }
  }

  /** Ends every open subagent, message and step. The client requires this before RUN_FINISHED. */
  endOpenEvents(decisions: PendingDecision[]): void {
    for (const subagentId of this.#subagents.keys()) this.#endSubagent(subagentId, undefined, decisions);
    this.#endTurn();
  }

  #startTurn({ turn, messageId }: { turn: number; messageId: string }): void {
    this.#endTurn();
    this.#turn = { stepName: `turn ${turn}`, messageId };
    this.#writeEvent({ type: 'STEP_STARTED', stepName: this.#turn.stepName });
  }

  #endTurn(): void {
    if (!this.#turn) return;
    this.#endMessage();
    this.#writeEvent({ type: 'STEP_FINISHED', stepName: this.#turn.stepName });
    this.#turn = undefined;
  }

  #appendText(delta: string): void {
    const turn = this.#turn;
    if (!turn || !delta) return;
    if (turn.open !== 'text') {
      this.#endMessage();
      turn.open = 'text';
      this.#writeEvent({ type: 'TEXT_MESSAGE_START', messageId: turn.messageId, role: 'assistant' });
    }
    const answer = this.#getOrAddAnswer(turn);
    answer.content = (answer.content ?? '') + delta;
    this.#stream.writeDelta(answer.id, {
      type: 'TEXT_MESSAGE_CONTENT',
      messageId: answer.id,
      delta,
      subagentRunId: this.#subagentRunId,
    });
  }

  #appendReasoning(delta: string): void {
    const turn = this.#turn;
    if (!turn || !delta) return;
    turn.reasoning ??= this.#addReasoning(turn);
    const messageId = turn.reasoning.id;
    if (turn.open !== 'reasoning') {
      this.#endMessage();
      turn.open = 'reasoning';
      this.#writeEvent({ type: 'REASONING_START', messageId });
      this.#writeEvent({ type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' });
    }
    turn.reasoning.content += delta;
    this.#stream.writeDelta(messageId, {
      type: 'REASONING_MESSAGE_CONTENT',
      messageId,
      delta,
      subagentRunId: this.#subagentRunId,
    });
  }

  #addReasoning({ messageId, answer }: Turn): ReasoningMessage {
    const id = getReasoningId(messageId);
    const reasoning = this.#transcript.addMessage({
      id,
      role: 'reasoning',
      content: '',
      subagentRunId: this.#subagentRunId,
    });
    if (answer) {
      // In a snapshot, reasoning precedes its answer, even if the model streamed text first.
      this.#transcript.removeMessage(answer.id);
      this.#transcript.addMessage(answer);
      this.#transcript.writeSnapshot();
    }
    return reasoning;
  }

  #getOrAddAnswer(turn: Turn): AssistantMessage {
    turn.answer ??= this.#transcript.addMessage({
      id: turn.messageId,
      role: 'assistant',
      subagentRunId: this.#subagentRunId,
    });
    return turn.answer;
  }

  #endMessage(): void {
    const turn = this.#turn;
    if (!turn?.open) return;
    if (turn.open === 'text') this.#writeEvent({ type: 'TEXT_MESSAGE_END', messageId: turn.messageId });
    else {
      this.#writeEvent({ type: 'REASONING_MESSAGE_END', messageId: getReasoningId(turn.messageId) });
      this.#writeEvent({ type: 'REASONING_END', messageId: getReasoningId(turn.messageId) });
    }
    turn.open = undefined;
  }

  #retractTurn(): void {
    const turn = this.#turn;
    // An assistant message with tool calls is already stored, so it is never retracted.
    if (!turn || !(turn.answer || turn.reasoning) || turn.answer?.toolCalls) return;
    this.#endMessage();
    this.#transcript.removeMessage(turn.messageId);
    this.#transcript.removeMessage(getReasoningId(turn.messageId));
    turn.answer = turn.reasoning = undefined;
    this.#transcript.writeSnapshot();
  }

  /** Writes a message that was not streamed, or the stored part of an interrupted answer. */
  #writeStoredMessage(message: StoredAssistantMessage): void {
    this.#endMessage();
    this.#transcript.removeMessage(message.id);
    this.#transcript.removeMessage(getReasoningId(message.id));
    for (const converted of toAgUiMessages(message))
      this.#transcript.addMessage({ ...converted, subagentRunId: this.#subagentRunId });
    if (this.#turn?.messageId === message.id) this.#turn.answer = this.#turn.reasoning = undefined;
    this.#transcript.writeSnapshot();
  }

  #writeToolCall(event: EventOf<'tool_use'>): void {
    if (!this.#turn) return;
    this.#endMessage();
    const call = toToolCall(event);
    const answer = this.#getOrAddAnswer(this.#turn);
    (answer.toolCalls ??= []).push(call);
    this.#toolCallIds.add(call.id);
    const toolCallId = call.id;
    this.#writeEvent({ type: 'TOOL_CALL_START', toolCallId, toolCallName: event.name, parentMessageId: answer.id });
    this.#writeEvent({ type: 'TOOL_CALL_ARGS', toolCallId, delta: call.function.arguments });
    this.#writeEvent({ type: 'TOOL_CALL_END', toolCallId });
  }

  #writeToolResult({ id: toolCallId, name: toolName, output, display, isError }: EventOf<'tool_result'>): void {
    // Snapshots omit a subagent's tool calls, so a client that connected after the call cannot match this result.
    if (this.#subagentRunId && !this.#toolCallIds.has(toolCallId)) return;
    const message = toToolMessage({
      id: `${toolCallId}_result`,
      toolCallId,
      toolName,
      content: output,
      display,
      isError,
    });
    const { id, content, metadata } = this.#transcript.addMessage({ ...message, subagentRunId: this.#subagentRunId });
    this.#writeEvent({ type: 'TOOL_CALL_RESULT', messageId: id, toolCallId, content, role: 'tool', metadata });
  }

  #startSubagent({ subagentId, agent, toolCallId }: SessionSnapshot['subagents'][number]): void {
    if (this.#subagents.has(subagentId)) return;
    this.#subagents.set(subagentId, new AgentEventTranslator(this.#stream, this.#transcript, subagentId));
    this.#stream.writeEvent({
      type: 'SUBAGENT_STARTED',
      subagentRunId: subagentId,
      name: agent,
      parentToolCallId: toolCallId,
      parentSubagentRunId: this.#subagentRunId,
    });
  }

  /** `succeeded` is undefined if the subagent is still active when the run ends. */
  #endSubagent(subagentRunId: string, succeeded: boolean | undefined, decisions: PendingDecision[]): void {
    const subagent = this.#subagents.get(subagentRunId);
    if (!subagent || subagent === 'finished') return;
    this.#subagents.set(subagentRunId, 'finished');
    subagent.endOpenEvents(decisions);
    if (succeeded === false) {
      return this.#stream.writeEvent({ type: 'SUBAGENT_ERROR', subagentRunId, message: SUBAGENT_FAILED });
    }
    const asked = decisions.filter(({ path }) => path?.some(({ subagentId }) => subagentId === subagentRunId));
    const interruptIds = asked.map(({ approvalId }) => approvalId);
    const outcome = succeeded ? { type: 'success' as const } : { type: 'suspended' as const, interruptIds };
    this.#stream.writeEvent({ type: 'SUBAGENT_FINISHED', subagentRunId, outcome });
  }

  #writeEvent(event: AgUiEvent): void {
    this.#stream.writeEvent(this.#subagentRunId ? Object.assign(event, { subagentRunId: this.#subagentRunId }) : event);
  }
}
