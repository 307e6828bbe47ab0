import { createSystemClock } from '../../base/clock.ts';
import type { DurableEvent, DurableEventType } from '../../contracts/durable-events.ts';
import { getErrorMessage } from '../../base/errors.ts';
import type { AgentLogger } from '../../base/logger.ts';
import { runWithDeadline } from '../../base/async.ts';
import type { SpanRunner } from './span-runner.ts';
import type { SpanWriter } from './spans.ts';
import { toRequestSummary, TimelineFold } from './timeline.ts';
import type { AgentTrace, ObservabilityOptions, RequestTimeline, Timeline } from '../../contracts/timeline.ts';

export interface ObservedSession {
  sessionId: string;
  agentId?: string;
  logger: AgentLogger;
  redact<T>(value: T): T;
  parent?: Timeline['parent'];
  /** The committed events, from the start of the oldest unfinished request or earlier. */
  getEvents(): readonly DurableEvent[];
}

export interface Observer {
  /** Loads the OpenTelemetry API if `openTelemetry` is set. Await it before the first event. Never rejects. */
  loadSpanWriter(): Promise<void>;
  /** Opens the span of the tool call or durable step whose start event was the last to be staged. */
  openStepSpan(name: string): SpanRunner | undefined;
  onStaged(event: DurableEvent): void;
  /** Called with each batch after its commit. Never throws. */
  onCommitted(events: readonly DurableEvent[]): void;
  getTraces(): AgentTrace[];
  getLastTrace(): AgentTrace | undefined;
  /** Ends open spans, and waits a bounded time for the sink. Never rejects. */
  flushTraces(): Promise<void>;
}

const FLUSH_TIMEOUT_MS = 5_000;
const MAX_PENDING_TRACES = 1_000;
const PAUSE_OR_END_EVENTS = new Set<DurableEventType>([
  'request_completed',
  'request_stopped',
  'request_failed',
  'request_interrupted',
  'request_suspended',
  'request_delayed',
  'request_blocked',
  'request_handed_off',
]);

/** Follows one open session. A subagent's spans nest under its parent's when both get the same `options` object. */
export function createObserver(
  options: ObservabilityOptions | undefined,
  session: ObservedSession,
): Observer | undefined {
  return options && options.enabled !== false ? new SessionObserver(options, session) : undefined;
}

class SessionObserver implements Observer {
  readonly #options: ObservabilityOptions;
  readonly #session: ObservedSession;
  readonly #fold: TimelineFold;
  readonly #pendingDeliveries = new Set<Promise<unknown>>();
  #spans: SpanWriter | undefined;
  #lastStaged: DurableEvent | undefined;
  #sequence = 0;
  /** False while replaying stored events, for which earlier processes have already written traces. */
  #live = false;

  constructor(options: ObservabilityOptions, session: ObservedSession) {
    this.#options = options;
    this.#session = session;
    this.#fold = new TimelineFold({
      capturePayloads: options.capturePayloads ?? false,
      onStep: (step, request) => {
        if (!this.#live) return;
        if (step.status === 'running' && step.kind !== 'subagent') {
          this.#spans?.bindOpenSpan(this.#sequence, step);
        } else {
          this.#writeSpans((spans) => spans.recordStep(request.requestId, step, session.redact({ ...step })));
        }
      },
    });
  }

  async loadSpanWriter(): Promise<void> {
    if (!this.#options.openTelemetry) return;
    const { sessionId, agentId, parent } = this.#session;
    try {
      const { SpanWriter } = await import('./spans.ts');
      this.#spans = new SpanWriter(this.#options, { sessionId, agentId, parent });
    } catch (error) {
      this.#logWarning('No spans are written. Install @opentelemetry/api', error);
    }
  }

  openStepSpan(name: string): SpanRunner | undefined {
    const event = this.#lastStaged;
    return event && this.#writeSpans((spans) => spans.openStepSpan(event, this.#session.redact(name)));
  }

  onStaged(event: DurableEvent): void {
    this.#lastStaged = event;
  }

  onCommitted(events: readonly DurableEvent[]): void {
    try {
      this.#catchUp((events[0]?.sequence ?? 0) - 1);
      this.#live = true;
      for (const event of events) this.#applyEvent(event);
    } catch (error) {
      this.#logWarning('A trace could not be built', error);
    }
  }

  getTraces(): AgentTrace[] {
    this.#catchUp();
    return this.#fold.requests.map((request) => this.#toTrace(request));
  }

  getLastTrace(): AgentTrace | undefined {
    this.#catchUp();
    const request = this.#fold.requests.at(-1);
    return request && this.#toTrace(request);
  }

  async flushTraces(): Promise<void> {
    this.#writeSpans((spans) => spans.close());
    const createTimeoutError = (): Error =>
      new Error(`observability.sink did not finish within the fixed flush timeout (${FLUSH_TIMEOUT_MS} ms).`);
    await runWithDeadline({ clock: createSystemClock(), timeoutMs: FLUSH_TIMEOUT_MS, createTimeoutError }, () =>
      Promise.all(this.#pendingDeliveries),
    ).catch((error: unknown) => this.#logWarning('The session closed before its trace sink had finished', error));
  }

  /** Applies the events that were stored before the session was opened. Later ones arrive through `onCommitted`. */
  #catchUp(lastSequence = Number.POSITIVE_INFINITY): void {
    if (this.#live) return;
    for (const event of this.#session.getEvents()) if (event.sequence <= lastSequence) this.#applyEvent(event);
  }

  #applyEvent(event: DurableEvent): void {
    if (event.sequence <= this.#sequence) return;
    this.#sequence = event.sequence;
    this.#fold.applyEvent(event);
    const request = this.#fold.requests.at(-1);
    if (!this.#live || !request) return;

    if (event.type === 'request_started' || event.type === 'request_resumed') {
      this.#writeSpans((spans) => spans.beginRequest(request.requestId, event.recordedAt));
    } else if (PAUSE_OR_END_EVENTS.has(event.type)) {
      const row = toRequestSummary(request);
      this.#writeSpans((spans) => spans.endRequest(this.#session.redact(row), event.recordedAt));
      this.#sendToSink(request);
    } else if (event.type === 'guardrail_decided') {
      this.#writeSpans((spans) => spans.addVerdict(event.data, event.recordedAt));
    }
  }

  #toTrace(request: RequestTimeline): AgentTrace {
    const { sessionId, agentId } = this.#session;
    const parentSessionId = this.#session.parent?.sessionId;
    const identity = { sessionId, ...(agentId && { agentId }), ...(parentSessionId && { parentSessionId }) };
    return this.#session.redact({ ...identity, ...structuredClone(request) });
  }

  #sendToSink(request: RequestTimeline): void {
    const { sink } = this.#options;
    if (!sink) return;
    if (this.#pendingDeliveries.size >= MAX_PENDING_TRACES) {
      return this.#logWarning('A trace was dropped', `observability.sink has ${MAX_PENDING_TRACES} unfinished calls.`);
    }
    const delivery: Promise<unknown> = Promise.resolve(this.#toTrace(request))
      .then(sink)
      .catch((error: unknown) => this.#logWarning('The trace sink failed', error))
      .finally(() => this.#pendingDeliveries.delete(delivery));
    this.#pendingDeliveries.add(delivery);
  }

  #writeSpans<T>(action: (spans: SpanWriter) => T): T | undefined {
    try {
      return this.#spans && action(this.#spans);
    } catch (error) {
      this.#logWarning('A span could not be written', error);
      return undefined;
    }
  }

  #logWarning(message: string, error: unknown): void {
    const { logger, sessionId } = this.#session;
    logger.warn(message, { sessionId, error: this.#session.redact(getErrorMessage(error)) });
  }
}
