// Loaded only when `openTelemetry` is on, since the API is an optional peer.
import { type Attributes, context, type Span, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { SpanRunner } from './span-runner.ts';
import type { ErrorInfo } from '../../base/errors.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import type { GuardrailDecision } from '../../contracts/guardrail.ts';
import { describeRequest, describeStep, type RequestSummary } from './gen-ai-attributes.ts';
import type { Timeline, TimelineStep } from '../../contracts/timeline.ts';

/** Open subagent spans by session id, keyed by the agent's options. A subagent's writer finds its parent span here. */
const subagentSpans = new WeakMap<object, Map<string, Span>>();

type Identity = Pick<Timeline, 'agentId' | 'parent'> & { sessionId: string };

/** Writes one `invoke_agent` span for each period in which this process runs a request, with a child span for each step. */
export class SpanWriter {
  readonly #tracer = trace.getTracer('longhaul');
  readonly #identity: Identity;
  readonly #subagentSpans: Map<string, Span>;
  readonly #subagentIds = new Set<string>();
  /** The spans of running tools and durable steps: by the sequence of the start event until it is committed, then by step. */
  readonly #openSpans = new Map<number | TimelineStep, Span>();
  /** By tool call id, the parent of the call's durable steps. */
  readonly #toolSpans = new Map<string | undefined, Span>();
  #request: Span | undefined;

  constructor(scope: object, identity: Identity) {
    this.#identity = identity;
    this.#subagentSpans = subagentSpans.get(scope) ?? new Map();
    subagentSpans.set(scope, this.#subagentSpans);
  }

  beginRequest(requestId: string, at: number): Span {
    const { sessionId, agentId, parent } = this.#identity;
    const name = parent?.agent ?? agentId;
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.id': agentId,
      'gen_ai.agent.name': name,
      'longhaul.parent_session.id': parent?.sessionId,
    };
    const title = name ? `invoke_agent ${name}` : 'invoke_agent';
    this.#request ??= this.#startSpan(title, requestId, at, attributes, this.#subagentSpans.get(sessionId));
    return this.#request;
  }

  endRequest(request: RequestSummary, at: number): void {
    const span = this.beginRequest(request.requestId, at).setAttributes(describeRequest(request));
    this.#request = undefined;
    endSpan(span, at, request.status === 'failed' || request.status === 'blocked' ? request.error : undefined);
  }

  addVerdict({ guardrail, stage, action }: GuardrailDecision, at: number): void {
    this.#request?.addEvent('longhaul.guardrail', { name: guardrail, stage, action }, new Date(at));
  }

  /** Opens a span before the code of a tool or a durable step runs, to be the parent of the spans which that code makes. */
  openStepSpan({ type, sequence, requestId = '', toolAttemptId, recordedAt }: DurableEvent, name: string): SpanRunner {
    const isTool = type === 'tool_started';
    const parent = (!isTool && this.#toolSpans.get(toolAttemptId)) || this.beginRequest(requestId, recordedAt);
    const span = this.#startSpan(`${isTool ? 'execute_tool' : 'run_step'} ${name}`, requestId, recordedAt, {}, parent);
    this.#openSpans.set(sequence, span);
    if (isTool) this.#toolSpans.set(toolAttemptId, span);
    return (work) => context.with(trace.setSpan(context.active(), span), work);
  }

  /** Associates `step` with the span that was opened for the event that started it, if there is one. */
  bindOpenSpan(sequence: number, step: TimelineStep): void {
    const span = this.#openSpans.get(sequence);
    if (span && this.#openSpans.delete(sequence)) this.#openSpans.set(step, span);
  }

  /**
   * Ends the open span of `source`, or writes a complete span. A subagent's span opens when the step begins, to be the
   * parent of the child session's spans.
   */
  recordStep(requestId: string, source: TimelineStep, step: TimelineStep): void {
    const { name, attributes } = describeStep(step);
    const kind = step.kind === 'model' ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const opened = this.#subagentIds.has(step.id) ? this.#subagentSpans.get(step.id) : this.#openSpans.get(source);
    this.#openSpans.delete(source);
    if (this.#toolSpans.get(step.id) === opened) this.#toolSpans.delete(step.id);
    // Recovery and decisions are logged just before the request resumes, and belong to the next `invoke_agent` span.
    const parent =
      step.kind === 'subagent' ? this.#request : this.beginRequest(requestId, step.endedAt ?? step.startedAt);
    const span =
      opened?.setAttributes(attributes) ?? this.#startSpan(name, requestId, step.startedAt, attributes, parent, kind);
    if (step.endedAt === undefined) {
      this.#subagentIds.add(step.id);
      this.#subagentSpans.set(step.id, span);
      return;
    }
    if (this.#subagentIds.delete(step.id)) this.#subagentSpans.delete(step.id);
    endSpan(span, step.endedAt, step.status === 'failed' ? step.error : undefined);
  }

  close(): void {
    for (const id of this.#subagentIds) {
      this.#subagentSpans.get(id)?.end();
      this.#subagentSpans.delete(id);
    }
    for (const span of this.#openSpans.values()) span.end();
    for (const collection of [this.#subagentIds, this.#openSpans, this.#toolSpans]) collection.clear();
    this.#request?.end();
    this.#request = undefined;
  }

  #startSpan(
    name: string,
    requestId: string,
    at: number,
    extraAttributes: Attributes,
    parent?: Span,
    kind = SpanKind.INTERNAL,
  ): Span {
    const attributes = {
      'gen_ai.conversation.id': this.#identity.sessionId,
      'longhaul.request.id': requestId,
      ...extraAttributes,
    };
    const parentContext = parent ? trace.setSpan(context.active(), parent) : context.active();
    // A bare number may be read as a `performance.now()` value.
    return this.#tracer.startSpan(name, { kind, attributes, startTime: new Date(at) }, parentContext);
  }
}

function endSpan(span: Span, at: number, error: ErrorInfo | undefined): void {
  if (error) {
    span.setAttributes({ 'error.type': error.code, 'longhaul.failure_class': error.failureClass });
    span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
  }
  span.end(new Date(at));
}
