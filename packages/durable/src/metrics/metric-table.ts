export interface MetricDefinition {
  type: 'counter' | 'gauge';
  /** The metric's unit, in OpenTelemetry notation. */
  unit: string;
  /** The name in the Prometheus format, which includes the unit. */
  prometheusName: string;
  description: string;
}

function defineMetric(
  type: MetricDefinition['type'],
  unit: string,
  prometheusName: string,
  description: string,
): MetricDefinition {
  return { type, unit, prometheusName, description };
}

/** The metric definitions, keyed by OpenTelemetry name. */
export const METRICS = {
  'longhaul.backlog': defineMetric('gauge', '{session}', 'longhaul_backlog', 'Sessions that have work and no worker'),
  'longhaul.oldest_wait': defineMetric('gauge', 's', 'longhaul_oldest_wait_seconds', 'The longest wait in the backlog'),
  'longhaul.timer_lag': defineMetric('gauge', 's', 'longhaul_timer_lag_seconds', 'How late the most overdue timer is'),
  'longhaul.blocked_sessions': defineMetric(
    'gauge',
    '{session}',
    'longhaul_blocked_sessions',
    'Sessions that wait for an operator',
  ),
  'longhaul.active_sessions': defineMetric(
    'gauge',
    '{session}',
    'longhaul_active_sessions',
    'Sessions that this worker runs',
  ),
  'longhaul.throttled_calls': defineMetric(
    'gauge',
    '{call}',
    'longhaul_throttled_calls',
    'Model calls that wait for a rate limit',
  ),
  'longhaul.takeovers': defineMetric(
    'counter',
    '{request}',
    'longhaul_takeovers_total',
    'Requests resumed after their owner died',
  ),
  'longhaul.requests': defineMetric('counter', '{request}', 'longhaul_requests_total', 'Requests that ended'),
  'longhaul.model_failures': defineMetric(
    'counter',
    '{call}',
    'longhaul_model_failures_total',
    'Model calls that failed',
  ),
  'longhaul.tokens': defineMetric('counter', '{token}', 'longhaul_tokens_total', 'Tokens of model calls'),
  'longhaul.cost_usd': defineMetric('counter', '{USD}', 'longhaul_cost_usd_total', 'Cost of model calls in US dollars'),
};

export type MetricName = keyof typeof METRICS;

export interface MetricSample {
  name: MetricName;
  labels: Record<string, string>;
  value: number;
}

/** Replaces the values of a label beyond a fixed set, so that the number of series is bounded. */
export const OTHER_LABEL_VALUE = '_OTHER';
