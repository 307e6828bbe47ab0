import {
  timelineOptions,
  type LedgerRow,
  type RequestTimeline,
  type Timeline,
  type TimelineOptions,
} from '../../contracts/timeline.ts';
import type { DurableEvent } from '../../contracts/durable-events.ts';
import { getEventSecrets } from '../../contracts/event-table.ts';
import { getErrorMessage, SdkError } from '../../base/errors.ts';
import type { MessageContent } from '../../contracts/messages.ts';
import { addUsage } from '../../contracts/usage.ts';
import { parseOptions } from '../../base/parse-options.ts';
import { createLogRedactor } from '../../base/redactor.ts';
import type { RequestSummary } from './gen-ai-attributes.ts';
import { type FoldOptions, RequestFold } from './request-fold.ts';

/** Groups a session's events into request timelines. */
export class TimelineFold {
  readonly identity: Pick<Timeline, 'agentId' | 'parent'> = {};
  readonly requests: RequestTimeline[] = [];
  readonly #options: FoldOptions;
  readonly #inputs = new Map<string, MessageContent>();
  readonly #subagents = new Map<string, RequestFold>();
  #current: RequestFold | undefined;
  #firstInputId: string | undefined;

  constructor(options: FoldOptions) {
    this.#options = options;
  }

  applyEvent(event: DurableEvent): void {
    const { type, data, recordedAt: at } = event;
    if (type === 'session_created') {
      if (data.definition.agent.id) this.identity.agentId = data.definition.agent.id;
      if (data.parent) this.identity.parent = data.parent;
    } else if (type === 'input_accepted' && this.#options.capturePayloads) {
      this.#inputs.set(data.inputId, data.content);
    } else if (type === 'request_accepted') {
      this.#current = new RequestFold(event.requestId ?? event.eventId, at, this.#options);
      this.#firstInputId = data.inputId;
      this.requests.push(Object.assign(this.#current.request, this.#getInputField(data.inputId)));
    } else if (type === 'input_prepared' && data.inputId !== this.#firstInputId) {
      this.#current?.request.marks.push({
        kind: 'steer',
        at,
        inputId: data.inputId,
        ...this.#getInputField(data.inputId),
      });
    } else if (type === 'subagent_started' && this.#current) {
      this.#subagents.set(data.subagentId, this.#current);
    }
    this.#findRequestFold(event)?.applyEvent(event);
  }

  #findRequestFold({ type, data }: DurableEvent): RequestFold | undefined {
    // A background subagent may report after the request that started it.
    if (type === 'subagent_waiting' || type === 'subagent_finished') return this.#subagents.get(data.subagentId);
    const idle = this.#current?.request.endedAt !== undefined;
    return idle && type === 'definition_adopted' ? undefined : this.#current;
  }

  #getInputField(inputId: string): { input?: MessageContent } {
    const input = this.#inputs.get(inputId);
    return input === undefined ? {} : { input };
  }
}

/** Returns a session's requests, with their turns, model calls, tool calls, waits, subagents and crashes. */
export function projectTimeline(events: Iterable<DurableEvent>, options: TimelineOptions = {}): Timeline {
  const { capturePayloads = false } = parseOptions(timelineOptions, options, 'projectTimeline');
  const fold = new TimelineFold({ capturePayloads });
  const secrets = new Set<string>();
  for (const event of events) {
    try {
      for (const secret of getEventSecrets(event) ?? []) secrets.add(secret);
      fold.applyEvent(event);
    } catch (cause) {
      throw new SdkError('DURABLE_LOG_INVALID', `Event ${event.sequence} is malformed: ${getErrorMessage(cause)}.`, {
        cause,
      });
    }
  }
  const usage = fold.requests.map((request) => request.usage).reduce(addUsage, {});
  return createLogRedactor(secrets).redact({ ...fold.identity, usage, requests: fold.requests });
}

/** Returns one row for each request of a session, with its outcome and usage and without payloads. */
export function projectLedger(events: Iterable<DurableEvent>): LedgerRow[] {
  return projectTimeline(events).requests.map(toRequestSummary);
}

/** A request without its turns, steps and marks. */
export function toRequestSummary({
  turns: _turns,
  steps: _steps,
  marks: _marks,
  ...summary
}: RequestTimeline): RequestSummary {
  return summary;
}
