import { METRICS, type MetricSample } from './metric-table.ts';

/** Returns `samples` in the Prometheus text format, version 0.0.4. */
export function formatPrometheusText(samples: readonly MetricSample[]): string {
  const lines = Object.entries(METRICS).flatMap(([name, { prometheusName, description, type }]) => [
    `# HELP ${prometheusName} ${description}`,
    `# TYPE ${prometheusName} ${type}`,
    ...samples
      .filter((sample) => sample.name === name)
      .map(({ labels, value }) => `${prometheusName}${formatLabels(labels)} ${value}`),
  ]);
  return `${lines.join('\n')}\n`;
}

function formatLabels(labels: MetricSample['labels']): string {
  const pairs = Object.entries(labels).map(
    ([name, value]) => `${name}="${value.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`,
  );
  return pairs.length > 0 ? `{${pairs.join(',')}}` : '';
}
