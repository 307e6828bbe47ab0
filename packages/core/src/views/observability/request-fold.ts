import type { DurableEvent } from '../../contracts/durable-events.ts';
import { ERROR_CODES } from '../../base/error-codes.ts';
import type { ErrorInfo } from '../../base/errors.ts';
import type { JsonValue } from '../../base/json.ts';
import { getText } from '../../contracts/messages.ts';
import type { PendingDecision } from '../../contracts/permissions.ts';
import { addUsage, type Usage } from '../../contracts/usage.ts';
import { getAttemptUsage } from '../../state/queries.ts';
import { toTimelineMark } from './marks.ts';
import type { LedgerRow, RequestTimeline, TimelineStep, ToolStep } from '../../contracts/timeline.ts';

export interface FoldOptions {
  capturePayloads: boolean;
  /** Called when a step begins, and again when it ends. */
  onStep?(step: TimelineStep, request: RequestTimeline): void;
}

type ModelSettlement = DurableEvent<'model_request_completed' | 'model_request_failed' | 'model_request_aborted'>;
type StepOf<Kind, Step = TimelineStep> = Step extends TimelineStep ? (Kind extends Step['kind'] ? Step : never) : never;
type NewStep<Step = TimelineStep> = Step extends TimelineStep ? Omit<Step, 'turn' | 'status' | 'startedAt'> : never;

const SETTLED = { tool_completed: 'succeeded', tool_failed: 'failed', tool_cancelled: 'cancelled' } as const;

/** Builds one request's timeline from its events, each in constant time. */
export class RequestFold {
  readonly request: RequestTimeline;
  readonly #options: FoldOptions;
  readonly #open = new Map<string, TimelineStep>();
  readonly #calls = new Map<string, { name: string; input: JsonValue }>();
  /** By tool call, its waits and durable steps, which end no later than the call. */
  readonly #waits = new Map<string, TimelineStep[]>();
  #now: number;
  #lastWorkAt: number;
  #justResumed = false;

  constructor(requestId: string, startedAt: number, options: FoldOptions) {
    const counts = { turnCount: 0, toolCallCount: 0, usage: {} };
    this.request = { requestId, status: 'accepted', startedAt, ...counts, turns: [], steps: [], marks: [] };
    this.#options = options;
    this.#now = this.#lastWorkAt = startedAt;
  }

  applyEvent(event: DurableEvent): void {
    this.#now = event.recordedAt;
    if (this.#indicatesCrash(event)) {
      if (this.request.marks.at(-1)?.kind !== 'crash') this.request.marks.push({ kind: 'crash', at: this.#lastWorkAt });
      this.#endOpenSteps(['model', 'tool', 'step'], 'interrupted', this.#lastWorkAt);
    }
    this.#justResumed =
      event.type === 'request_resumed' || (this.#justResumed && event.type !== 'model_request_started');
    const mark = toTimelineMark(event, this.#options.capturePayloads);
    if (mark) this.request.marks.push(mark);
    this.#applyStatus(event);
    this.#applyTurn(event);
    this.#applyTool(event);
    this.#applyOperation(event);
    this.#applySubagent(event);
    if (event.turnId || event.type.startsWith('request_')) this.#lastWorkAt = this.#now;
  }

  /** A crashed process logs nothing, so a crash is inferred from the next owner's first recovery event. */
  #indicatesCrash(event: DurableEvent): boolean {
    if (this.request.status !== 'running') return false;
    if (event.type === 'request_resumed') return event.data.after === 'takeover';
    // The next owner also logs this event, between resuming the request and its first model call.
    if (event.type === 'request_recovery_prepared' && !this.#justResumed) return true;
    if (event.type === 'request_recovery_prepared' || event.type === 'request_blocked') {
      return [...this.#open.values()].some((step) => step.kind === 'model' || step.kind === 'tool');
    }
    if (event.type === 'model_request_aborted') {
      return event.data.reason === 'abandoned' && this.#findStep('model', event.modelAttemptId) !== undefined;
    }
    const reconciled = 'reconciled' in event.data && event.data.reconciled === true;
    return reconciled && this.#findStep('tool', event.toolAttemptId) !== undefined;
  }

  #applyStatus({ type, data }: DurableEvent): void {
    switch (type) {
      case 'request_started':
      case 'request_resumed':
        return this.#setStatus('running');
      case 'request_suspended':
        return this.#setStatus([...this.#open.values()].some(({ kind }) => kind === 'wait') ? 'suspended' : 'waiting');
      case 'request_delayed':
        return this.#setStatus('waiting', data.error);
      case 'request_retried':
        return this.#setStatus('accepted');
      case 'request_handed_off':
        this.#endOpenSteps(['model', 'tool', 'step'], 'interrupted');
        return this.#setStatus('handed_off');
      case 'request_blocked':
        return this.#setStatus('blocked', data.error);
      case 'request_completed':
        if (this.#options.capturePayloads && data.text !== undefined) this.request.text = data.text;
        return this.#finishRequest('succeeded');
      case 'request_stopped':
        this.#finishRequest('stopped');
        Object.assign(this.request, data);
        return;
      case 'request_failed':
        return this.#finishRequest(data.error.code === 'DENIED' ? 'denied' : 'failed', data.error);
      case 'request_interrupted':
        return this.#finishRequest('aborted', data.error);
      default:
    }
  }

  #applyTurn(event: DurableEvent): void {
    const { type, data, eventId: id } = event;
    switch (type) {
      case 'turn_started':
        return this.#beginTurn(data.turn);
      case 'turn_completed':
      case 'turn_deferred':
      case 'turn_aborted':
        return this.#endTurn();
      case 'context_compacted':
        return this.#endStep(this.#beginStep({ kind: 'compaction', id, name: data.stage }), 'succeeded');
      case 'compaction_failed':
        return this.#endStep(this.#beginStep({ kind: 'compaction', id, name: 'summary', error: data.error }), 'failed');
      case 'model_request_started': {
        const { model, ...rest } = data;
        this.#beginStep({ kind: 'model', id: event.modelAttemptId ?? '', name: model, ...rest });
        return;
      }
      case 'model_request_completed':
      case 'model_request_failed':
      case 'model_request_aborted':
        return this.#endModel(event);
      default:
    }
  }

  #applyTool(event: DurableEvent): void {
    const { type, data, toolAttemptId: id = '' } = event;
    const { name = 'unknown', input = null } = this.#calls.get(id) ?? {};
    if ('input' in data && data.input !== undefined) this.#calls.set(id, { name, input: data.input });
    switch (type) {
      case 'tool_scheduled':
        this.request.toolCallCount++;
        return;
      case 'tool_started':
        this.#beginTool(id, { sideEffect: data.sideEffect });
        return;
      case 'tool_reset':
        return this.#endStep(this.#findStep('tool', id), 'cancelled');
      case 'tool_paused':
        return this.#endStep(this.#findStep('tool', id), 'paused');
      case 'permission_requested':
        return this.#beginWait({ ...data, toolCallId: id, toolName: name, input });
      case 'permission_resolved': {
        const wait = this.#findStep('wait', data.approvalId);
        if (wait && data.modifiedArguments !== undefined)
          this.#calls.set(wait.toolCallId, { name: wait.name, input: data.modifiedArguments });
        return this.#endStep(wait, 'succeeded', {
          outcome: data.outcome,
          ...(data.actor && { actorId: data.actor.id }),
        });
      }
      case 'tool_completed':
      case 'tool_failed':
      case 'tool_cancelled':
        return this.#endTool(id, event);
      default:
    }
  }

  #applyOperation({ type, data, toolAttemptId: toolCallId = '' }: DurableEvent): void {
    if (!('operationId' in data)) return;
    const id = `${toolCallId}:${data.operationId}`;
    const { capturePayloads } = this.#options;
    if (type === 'step_started') {
      this.#addCallStep(
        this.#beginStep({ kind: 'step', id, name: data.name, toolCallId, sideEffect: data.sideEffect }),
      );
    } else if (type === 'step_completed' || type === 'step_failed') {
      // After a crash, the reconciled outcome follows an attempt that has ended as `interrupted`.
      const name = data.operationId.slice('step:'.length, data.operationId.lastIndexOf(':'));
      const step: StepOf<'step'> =
        this.#findStep('step', id) ?? this.#beginStep({ kind: 'step', id, name, toolCallId });
      if (data.reconciled) step.reconciled = true;
      if ('error' in data) step.error = capturePayloads ? data.error : omitErrorText(data.error);
      else if (capturePayloads) step.output = data.result;
      this.#endStep(step, 'error' in data ? 'failed' : 'succeeded');
    } else if (type === 'wait_started' && (data.kind === 'timer' || data.kind === 'signal')) {
      const name = data.name ?? this.#calls.get(toolCallId)?.name ?? 'unknown';
      this.#addCallStep(this.#beginStep({ kind: data.kind, id, name, toolCallId, wakeAt: data.wakeAt }));
    } else if (type === 'wait_ended') {
      this.#endStep(this.#findStep('timer', id), 'succeeded', { outcome: 'elapsed' });
      this.#endStep(this.#findStep('signal', id), 'succeeded', { outcome: data.signalId ? 'received' : 'timed_out' });
    }
  }

  #addCallStep(step: TimelineStep & { toolCallId: string }): void {
    const steps = this.#waits.get(step.toolCallId) ?? [];
    steps.push(step);
    this.#waits.set(step.toolCallId, steps);
  }

  #applySubagent({ type, data }: DurableEvent): void {
    if (type === 'subagent_started' && !this.#findStep('subagent', data.subagentId)) {
      this.#beginStep({
        kind: 'subagent',
        id: data.subagentId,
        name: data.agent,
        background: data.background,
        usage: {},
      });
    }
    if (type !== 'subagent_waiting' && type !== 'subagent_finished') return;

    const step = this.#findStep('subagent', data.subagentId);
    this.#addUsage(data.usage);
    if (step) step.usage = addUsage(step.usage, data.usage);
    if (type === 'subagent_waiting') for (const decision of data.decisions) this.#beginWait(decision);
    else if (data.status === 'aborted') this.#endStep(step, 'cancelled');
    else this.#endStep(step, data.status === 'failed' || data.status === 'denied' ? 'failed' : 'succeeded');
  }

  #beginTurn(turn: number): void {
    const { request } = this;
    // A turn interrupted by a crash or a handoff is repeated under the same number.
    const repeatedTurn = request.turns[turn - 1];
    if (repeatedTurn) delete repeatedTurn.endedAt;
    else request.turnCount = request.turns.push({ turn, startedAt: this.#now, usage: {} });
  }

  #endModel({ type, data, modelAttemptId }: ModelSettlement): void {
    const step = this.#findStep('model', modelAttemptId);
    const spent = getAttemptUsage(type, data);
    if (spent) this.#addUsage(spent);
    if (step && data.usage) step.usage = data.usage;
    if (type === 'model_request_aborted') return this.#endStep(step, 'cancelled');
    if (type === 'model_request_failed') return this.#endStep(step, 'failed', toErrorFields(data.error));

    for (const part of data.content ?? []) if (part.type === 'tool_call') this.#calls.set(part.id, part);
    if (this.#options.capturePayloads && data.content) {
      this.request.text = getText(data.content);
      if (step) step.output = data.content;
    }
    this.#endStep(step, 'succeeded', { finishReason: data.finishReason });
  }

  #endTool(id: string, { type, data }: DurableEvent<keyof typeof SETTLED>): void {
    const { capturePayloads } = this.#options;
    for (const wait of this.#waits.get(id) ?? []) this.#endStep(wait, 'cancelled');
    const step = this.#findStep('tool', id) ?? this.#beginTool(id);
    if (data.reconciled) step.reconciled = true;
    if ('error' in data) step.error = capturePayloads ? data.error : omitErrorText(data.error);
    if (capturePayloads && 'content' in data && data.content !== undefined) step.output = data.content;
    this.#endStep(step, SETTLED[type]);
    this.#calls.delete(id);
    this.#waits.delete(id);
  }

  #beginTool(id: string, fields?: Pick<ToolStep, 'sideEffect'>): ToolStep {
    const call = this.#calls.get(id);
    const payload = this.#options.capturePayloads && { input: call?.input };
    return this.#beginStep({ kind: 'tool', id, name: call?.name ?? 'unknown', ...fields, ...payload });
  }

  #beginWait({ approvalId: id, toolName: name, toolCallId, kind: decisionKind }: PendingDecision): void {
    if (this.#findStep('wait', id)) return;
    this.#addCallStep(this.#beginStep({ kind: 'wait', id, name, toolCallId, decisionKind }));
  }

  #beginStep<const Fields extends NewStep>(
    fields: Fields,
  ): Fields & Pick<TimelineStep, 'turn' | 'status' | 'startedAt'> {
    const turn = this.request.turns.at(-1)?.turn ?? 0;
    const step = Object.assign(fields, { turn, status: 'running' as const, startedAt: this.#now });
    this.request.steps.push(step);
    this.#open.set(`${step.kind} ${step.id}`, step);
    this.#options.onStep?.(step, this.request);
    return step;
  }

  #findStep<Kind extends TimelineStep['kind']>(kind: Kind, id: string | undefined): StepOf<Kind> | undefined {
    // The key includes the kind, so the step has that type.
    return this.#open.get(`${kind} ${id}`) as StepOf<Kind> | undefined;
  }

  #endStep<Step extends TimelineStep>(step: Step | undefined, status: Step['status'], fields?: Partial<Step>): void {
    if (step?.status !== 'running') return;
    this.#open.delete(`${step.kind} ${step.id}`);
    Object.assign(step, { status, endedAt: this.#now }, fields);
    this.#options.onStep?.(step, this.request);
  }

  #endOpenSteps(kinds: TimelineStep['kind'][], status: TimelineStep['status'], at = this.#now): void {
    for (const step of this.#open.values()) {
      if (kinds.includes(step.kind)) this.#endStep(step, status, { endedAt: Math.max(at, step.startedAt) });
    }
  }

  #addUsage(usage: Usage): void {
    const turn = this.request.turns.at(-1);
    this.request.usage = addUsage(this.request.usage, usage);
    if (turn) turn.usage = addUsage(turn.usage, usage);
  }

  #endTurn(): void {
    const turn = this.request.turns.at(-1);
    if (turn) turn.endedAt ??= this.#now;
  }

  #setStatus(status: LedgerRow['status'], error?: ErrorInfo): void {
    // A stopped or blocked request can resume, which invalidates the fields that describe its end.
    for (const key of ['endedAt', 'stopReason', 'stopDetail', 'failureClass', 'error'] as const)
      delete this.request[key];
    Object.assign(this.request, { status }, error && toErrorFields(error));
  }

  #finishRequest(status: LedgerRow['status'], error?: ErrorInfo): void {
    // Subagent steps stay open, because a background subagent can outlive the request.
    this.#endOpenSteps(['model', 'tool', 'step', 'wait', 'timer', 'signal'], 'cancelled');
    this.#endTurn();
    this.#setStatus(status, error);
    this.request.endedAt = this.#now;
  }
}

function toErrorFields(error: ErrorInfo): Pick<LedgerRow, 'error' | 'failureClass'> {
  return { error, ...(error.failureClass && { failureClass: error.failureClass }) };
}

/**
 * Removes the text of an error. A tool's error often quotes its arguments or its output, so the text counts as a
 * payload.
 */
function omitErrorText({ cause: _cause, ...error }: ErrorInfo): ErrorInfo {
  return { ...error, message: ERROR_CODES[error.code] };
}
