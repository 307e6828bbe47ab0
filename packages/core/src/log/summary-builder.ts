import type { SecretRedactor } from '../base/redactor.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import type { SessionSummary } from '../contracts/journal.ts';
import type { UsageEntry } from '../contracts/usage.ts';
import { getAttemptUsage, summarizeSession } from '../state/queries.ts';
import type { SessionState } from '../state/state.ts';

const DAY_MS = 86_400_000;

/** Builds the summary of each append of one session, with the usage and the labels that the batch adds. */
export class SummaryBuilder {
  readonly #state: SessionState;
  readonly #redactor: SecretRedactor;
  #storedLabels: SessionState['labels'];
  /** The model of the latest call. A call may end in a later batch than it started in. */
  #model: string;

  constructor(state: SessionState, redactor: SecretRedactor) {
    this.#state = state;
    this.#redactor = redactor;
    this.#storedLabels = state.labels;
    this.#model = state.request?.attempt?.model ?? '';
  }

  /** `batch` must end at the state's last event, and follow the previous call's batch. */
  buildSummary(batch: readonly DurableEvent[]): SessionSummary {
    const { labels } = this.#state;
    const summary = summarizeSession(this.#state);
    // Labels are rewritten whenever the session stops, to mask newly known secrets and to label a format 1 log.
    if (labels !== this.#storedLabels || summary.status !== 'running') summary.labels = this.#redactor.redact(labels);
    this.#storedLabels = labels;
    for (const event of batch) {
      const entry = this.#getUsageEntry(event);
      if (entry) (summary.usage ??= []).push(entry);
    }
    return summary;
  }

  /** Only a session's own model calls count, so a subagent's report and a fork's copy add nothing. */
  #getUsageEntry({ type, data, recordedAt }: DurableEvent): UsageEntry | undefined {
    if (type === 'model_request_started') this.#model = data.model;
    if (type !== 'model_request_completed' && type !== 'model_request_failed' && type !== 'model_request_aborted')
      return undefined;
    const reported = getAttemptUsage(type, data);
    if (!reported) return undefined;
    const { maxContextTokens: _window, providerRequestId: _requestId, ...usage } = reported;
    return { model: this.#model, day: Math.floor(recordedAt / DAY_MS), usage };
  }
}
