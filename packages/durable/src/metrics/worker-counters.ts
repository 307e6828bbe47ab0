import type { DurableEvent, Journal, SessionSummary } from '@longhaul/core';
import { type MetricName, type MetricSample, OTHER_LABEL_VALUE } from './metric-table.ts';

/** Bounds the distinct values of the model label, because a request can name an arbitrary model. */
const MAX_MODEL_LABELS = 50;

const OUTCOMES: Partial<Record<DurableEvent['type'], string>> = {
  request_completed: 'succeeded',
  request_stopped: 'stopped',
  request_failed: 'failed',
  request_interrupted: 'aborted',
};

/** Counts what one worker has committed since it was created. */
export class WorkerCounters {
  /** Receives each increment. */
  onIncrement: ((increment: MetricSample) => void) | undefined;
  readonly #samples = new Map<string, MetricSample>();
  readonly #models = new Set<string>();

  constructor(agentIds: Iterable<string>) {
    // A series must exist before its first increment, or a rate query misses that increment.
    for (const agent of agentIds) this.#incrementCounter('longhaul.takeovers', { agent }, 0);
  }

  listSamples(): MetricSample[] {
    return [...this.#samples.values()];
  }

  sumCounter(name: MetricName): number {
    return this.listSamples().reduce((sum, sample) => (sample.name === name ? sum + sample.value : sum), 0);
  }

  /** Returns a journal whose appends are counted for `agent`. */
  instrumentJournal(journal: Journal, agent: string): Journal {
    const openWriter: Journal['open'] = async (sessionId) => {
      const writer = await journal.open(sessionId);
      const appendEvents = writer.append.bind(writer);
      writer.append = async (...batch) => {
        await appendEvents(...batch);
        this.#countBatch(agent, batch[0], batch[1]);
      };
      return writer;
    };
    return { ...journal, open: openWriter };
  }

  #countBatch(agent: string, events: readonly DurableEvent[], summary: SessionSummary): void {
    for (const { model: name, usage } of summary.usage ?? []) {
      if (this.#models.size < MAX_MODEL_LABELS) this.#models.add(name);
      const model = this.#models.has(name) ? name : OTHER_LABEL_VALUE;
      this.#incrementCounter('longhaul.tokens', { agent, model, type: 'input' }, usage.inputTokens);
      this.#incrementCounter('longhaul.tokens', { agent, model, type: 'output' }, usage.outputTokens);
      this.#incrementCounter('longhaul.cost_usd', { agent, model }, usage.costUsd);
    }
    for (const { type, data } of events) {
      if (type === 'model_request_failed') {
        this.#incrementCounter('longhaul.model_failures', { agent, class: data.error.failureClass ?? 'unknown' }, 1);
      }
      if (summary.parentSessionId !== undefined) continue;
      if (type === 'request_resumed' && data.after === 'takeover')
        this.#incrementCounter('longhaul.takeovers', { agent }, 1);
      const outcome = type === 'request_failed' && data.error.code === 'DENIED' ? 'denied' : OUTCOMES[type];
      if (outcome) this.#incrementCounter('longhaul.requests', { agent, outcome }, 1);
    }
  }

  #incrementCounter(name: MetricName, labels: MetricSample['labels'], value: number | undefined): void {
    if (value === undefined) return;
    const key = `${name}\n${Object.values(labels).join('\n')}`;
    this.#samples.set(key, { name, labels, value: value + (this.#samples.get(key)?.value ?? 0) });
    this.onIncrement?.({ name, labels, value });
  }
}
