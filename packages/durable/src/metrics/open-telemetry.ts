// Loaded only when `openTelemetry` is on, since the API is an optional peer.
import { type BatchObservableCallback, type Counter, metrics, type ObservableGauge } from '@opentelemetry/api';
import { METRICS, type MetricSample } from './metric-table.ts';
import type { WorkerCounters } from './worker-counters.ts';

/** Reports a worker's metrics to the global meter provider. Returns a function that stops the calls of `readGauges`. */
export function registerInstruments(counters: WorkerCounters, readGauges: () => Promise<MetricSample[]>): () => void {
  const meter = metrics.getMeter('longhaul');
  const counterInstruments = new Map<string, Counter>();
  const gaugeInstruments = new Map<string, ObservableGauge>();
  for (const [name, { type, unit, description }] of Object.entries(METRICS)) {
    if (type === 'counter') counterInstruments.set(name, meter.createCounter(name, { unit, description }));
    else gaugeInstruments.set(name, meter.createObservableGauge(name, { unit, description }));
  }
  counters.onIncrement = ({ name, value, labels }) => counterInstruments.get(name)?.add(value, labels);
  for (const sample of counters.listSamples()) counters.onIncrement(sample);

  const observeGauges: BatchObservableCallback = async (result) => {
    for (const { name, value, labels } of await readGauges()) {
      const gauge = gaugeInstruments.get(name);
      if (gauge) result.observe(gauge, value, labels);
    }
  };
  const gauges = [...gaugeInstruments.values()];
  meter.addBatchObservableCallback(observeGauges, gauges);
  return () => meter.removeBatchObservableCallback(observeGauges, gauges);
}
