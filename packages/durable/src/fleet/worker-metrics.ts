import { SdkError } from '@longhaul/core';
import { coalesceCalls, getErrorMessage } from '@longhaul/core/internal';
import { type MetricSample, OTHER_LABEL_VALUE } from '../metrics/metric-table.ts';
import { formatPrometheusText } from '../metrics/prometheus.ts';
import { readSessionCounts, sumSessionCounts } from '../metrics/session-stats.ts';
import { callStoreOnce } from '../stores/store-call.ts';
import type { WorkerContext } from './worker-context.ts';

/** Well below Prometheus's default scrape timeout of 10 s, so that a slow store does not hide the worker's own metrics. */
const STORE_TIMEOUT_MS = 5_000;

/** Collects a worker's metrics on demand. */
export class WorkerMetrics {
  readonly #context: WorkerContext;
  readonly #countActiveSessions: () => number;
  readonly #refreshFleetGauges = coalesceCalls(() => this.#readFleetGauges());
  #fleetGauges: MetricSample[] = [];
  #unregister: (() => void) | undefined;

  constructor(context: WorkerContext, countActiveSessions: () => number) {
    this.#context = context;
    this.#countActiveSessions = countActiveSessions;
  }

  async getPrometheusText(): Promise<string> {
    return formatPrometheusText([...(await this.#readGauges()), ...this.#context.counters.listSamples()]);
  }

  async startOpenTelemetry(): Promise<void> {
    const { registerInstruments } = await import('../metrics/open-telemetry.ts').catch((cause: unknown) => {
      const message = 'createWorker: "openTelemetry" is true, but @opentelemetry/api failed to load. Install it.';
      throw new SdkError('CONFIG_INVALID', message, { cause });
    });
    this.#unregister = registerInstruments(this.#context.counters, () => this.#readGauges());
  }

  stopOpenTelemetry(): void {
    this.#unregister?.();
  }

  async #readGauges(): Promise<MetricSample[]> {
    await this.#refreshFleetGauges();
    const throttled = this.#context.rateLimiter?.countWaitingCalls() ?? [];
    return [
      ...this.#fleetGauges,
      { name: 'longhaul.active_sessions', labels: {}, value: this.#countActiveSessions() },
      ...throttled.map(
        ([provider, value]): MetricSample => ({ name: 'longhaul.throttled_calls', labels: { provider }, value }),
      ),
    ];
  }

  /** If the store fails, the gauges are absent and not zero. */
  async #readFleetGauges(): Promise<void> {
    const { store, policy, agents, logger } = this.#context;
    const now = policy.clock.now();
    try {
      const timeoutSource = 'the fixed timeout for reading metrics';
      const counts = await callStoreOnce({ ...policy, timeoutMs: STORE_TIMEOUT_MS, timeoutSource }, () =>
        readSessionCounts(store, { now, maxInactiveCount: 0 }),
      );
      this.#fleetGauges = [...agents.keys(), OTHER_LABEL_VALUE].flatMap((agent): MetricSample[] => {
        const own = counts.filter(({ agentId = '' }) => (agents.has(agentId) ? agentId : OTHER_LABEL_VALUE) === agent);
        const { backlog, oldestWaitMs, timerLagMs, blocked } = sumSessionCounts(own, now);
        const labels = { agent };
        return [
          { name: 'longhaul.backlog', labels, value: backlog },
          { name: 'longhaul.oldest_wait', labels, value: oldestWaitMs / 1_000 },
          { name: 'longhaul.timer_lag', labels, value: timerLagMs / 1_000 },
          { name: 'longhaul.blocked_sessions', labels, value: blocked },
        ];
      });
    } catch (error) {
      this.#fleetGauges = [];
      logger.warn(`The metrics omit the fleet's gauges, because the store failed: ${getErrorMessage(error)}`);
    }
  }
}
