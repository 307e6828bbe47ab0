import type { PROTOCOL_VERSION, RunFinishedEvent } from '@ag-ui/core';
import type { PendingDecision, SessionEvent, SessionSnapshot } from '@longhaul/core';
import {
  type Caller,
  type Failure,
  getAnswerableDecisions,
  isBlockingFailure,
  ResponseProgress,
  type StreamTranslator,
  type ThreadCommand,
  toPublicError,
} from '@longhaul/core/http';
import type { RunInput } from '../input/run-input.ts';
import type { HandlerConfig } from '../options.ts';
import type { AgUiStream } from './ag-ui-stream.ts';
import { AgentEventTranslator } from './agent-event-translator.ts';
import { toAgUiMessages, toUserMessage } from './messages.ts';
import { getRunOutcome, getThreadWaits, toTokenUsage } from './terminal-events.ts';
import { Transcript } from './transcript.ts';

const VERSION: typeof PROTOCOL_VERSION = '1.0';

interface RunStart {
  input: RunInput;
  caller: Caller;
  snapshot: SessionSnapshot;
  /** The commands that were stored after `snapshot`. */
  sent: ThreadCommand[];
}

/** Writes one AG-UI run: a snapshot, then live events until its commands are acknowledged and the session stops running. */
export class RunView implements StreamTranslator {
  ended = false;
  readonly #stream: AgUiStream;
  readonly #run: { threadId: string; runId: string };
  readonly #caller: Caller;
  readonly #progress: ResponseProgress;
  readonly #transcript: Transcript;
  readonly #translator: AgentEventTranslator;

  constructor(stream: AgUiStream, limits: HandlerConfig['limits'], { input, caller, snapshot, sent }: RunStart) {
    this.#stream = stream;
    this.#run = { threadId: input.threadId, runId: input.runId };
    this.#caller = caller;
    this.#progress = new ResponseProgress(snapshot, sent);
    const sentInputs = sent.filter((command) => command.type === 'input');
    this.#transcript = new Transcript(stream, limits, {
      stored: snapshot.messages.flatMap(toAgUiMessages),
      pendingInputs: [...snapshot.pendingInputs, ...sentInputs].map(({ inputId, content }) =>
        toUserMessage(inputId, content),
      ),
      clientMessages: input.clientMessages,
      rewindTo: sentInputs[0]?.rewindTo,
    });
    this.#translator = new AgentEventTranslator(stream, this.#transcript);
    stream.writeEvent({ type: 'RUN_STARTED', ...this.#run, protocolVersion: VERSION });
    this.#transcript.writeSnapshot();
    this.#translator.startFromSnapshot(snapshot);
  }

  translateEvent(event: SessionEvent): void {
    this.#translator.translateEvent(event);
    if (event.type === 'content' || event.type === 'thinking') return;
    const failedCommand = this.#progress.applyEvent(event);
    if (failedCommand?.type === 'input')
      this.#transcript.removePendingInput(failedCommand.inputId, failedCommand.rewindTo);
    if (failedCommand && event.type === 'command_rejected') return this.endWithFailure(event.error);

    if (event.type === 'input_accepted')
      this.#transcript.addPendingInput(toUserMessage(event.input.inputId, event.input.content));
    else if (event.type === 'input_dropped') this.#transcript.removePendingInput(event.inputId);
    else if (event.type === 'session_rewound') this.#transcript.applyRewind(event.messageId);
    else if (event.type === 'message' && event.message.role === 'user' && !event.message.synthetic) {
      this.#transcript.applyInput(toUserMessage(event.message.id, event.message.content));
    }
    this.finishIfIdle();
  }

  finishIfIdle(): void {
    const { ending, isActive } = this.#progress;
    if (!ending) return;
    if (ending.type === 'error') {
      if (ending.code !== 'ABORTED') return this.#writeError(ending, { active: isActive, blocked: ending.blocked });
      return this.#writeFinished([], { outcome: { type: 'cancelled' }, metadata: { active: isActive } });
    }
    const { pendingDecisions = [], output, stopReason } = ending;
    const decisions = getAnswerableDecisions(pendingDecisions, this.#caller);
    const waits = getThreadWaits(ending, decisions);
    this.#writeFinished(decisions, {
      outcome: getRunOutcome(decisions),
      result: output ?? undefined,
      metadata: waits.length > 0 ? { waits } : stopReason && { stopReason },
    });
  }

  endWithFailure(failure: Failure): void {
    const { isActive, hasPausedRequest } = this.#progress;
    const blocked = isBlockingFailure(failure);
    // RUN_ERROR cannot carry interrupts, so the client must reconnect to receive a paused request's interrupts.
    this.#writeError(failure, { active: !blocked && (isActive || hasPausedRequest), blocked });
  }

  #writeFinished(
    decisions: PendingDecision[],
    fields: Pick<RunFinishedEvent, 'outcome' | 'result' | 'metadata'>,
  ): void {
    this.#translator.endOpenEvents(decisions);
    this.#stream.writeEvent({
      type: 'RUN_FINISHED',
      ...this.#run,
      ...fields,
      usage: toTokenUsage(this.#progress.getTokenCounts()),
    });
    this.ended = true;
  }

  /** `active` tells the client to reconnect, and `blocked` that the request needs an operator. */
  #writeError(failure: Failure, state: { active: boolean; blocked: boolean }): void {
    const { failureClass, retryAfterMs } = failure;
    this.#translator.endOpenEvents([]);
    this.#stream.writeEvent({
      type: 'RUN_ERROR',
      ...toPublicError(failure),
      usage: toTokenUsage(this.#progress.getTokenCounts()),
      metadata: { failureClass, retryAfterMs, ...state },
    });
    this.ended = true;
  }
}
