import { type Implementation, getLabel } from './implementations.ts';
import { type Figures, computeMedian } from './statistics.ts';
import type { Measurement } from './suite.ts';
import { formatNumber, printTable } from './table.ts';
import { isHigherBetter, type Target, type Workload } from './workloads.ts';

/** One implementation's runs of one workload. */
export interface Row {
  implementation: Implementation;
  runs: Figures[];
  error?: string;
}

export interface Outcome {
  name: string;
  workload: Workload;
  rows: Row[];
}

/** One row of the report's table of targets. */
export type TargetResult = [benchmark: string, subject: string, figure: string, ...Evaluation];
type Evaluation = [result: string, target: string, verdict: string];

/** The median over the row's runs, or NaN if it failed or has no such figure. */
export function getMedianFigure(row: Row | undefined, figure: string): number {
  return !row || row.error ? Number.NaN : computeMedian(row.runs.map((run) => run[figure] ?? Number.NaN));
}

/** The rows that finished, best first. */
export function rankRows(rows: Row[], figure: string): Row[] {
  const sign = isHigherBetter(figure) ? -1 : 1;
  return rows
    .filter((row) => !row.error)
    .sort((a, b) => sign * (getMedianFigure(a, figure) - getMedianFigure(b, figure)));
}

export function printOutcome({ name, workload: { title, figures }, rows }: Outcome): void {
  const formatCells = (row: Row): string[] => {
    if (row.error) return [row.error];
    const values = row.runs.map((run) => run[figures[0]] ?? Number.NaN);
    const spread = values.length > 1 ? `${Math.round((Math.max(...values) / Math.min(...values) - 1) * 100)}%` : '-';
    return [...figures.map((figure) => formatNumber(getMedianFigure(row, figure))), spread];
  };
  const body = rows.map((row) => [getLabel(row.implementation), ...formatCells(row)]);
  printTable(`${name}: ${title}`, ['Implementation', ...figures, 'spread'], body);
}

/** Prints one table for each set of figure names, since a suite may measure unrelated things. */
export function printMeasurements(suiteName: string, measurements: Measurement[]): void {
  for (const group of Map.groupBy(measurements, ({ figures }) => Object.keys(figures).join()).values()) {
    const body = group.map(({ name, figures }) => [name, ...Object.values(figures).map(formatNumber)]);
    printTable(suiteName, ['Case', ...Object.keys(group[0]?.figures ?? {})], body);
  }
}

export function printTargets(results: TargetResult[]): void {
  printTable('Targets', ['Benchmark', 'Subject', 'Figure', 'Result', 'Target', 'Verdict'], results);
}

export function evaluateLimits(suiteName: string, measurements: Measurement[]): TargetResult[] {
  return measurements.flatMap(({ name, figures, limits = {} }) =>
    Object.entries(limits).map(
      ([figure, limit]): TargetResult => [suiteName, name, figure, ...evaluateLimit(figures[figure], limit)],
    ),
  );
}

export function evaluateTargets(outcome: Outcome): TargetResult[] {
  return outcome.workload.targets.flatMap((target) =>
    outcome.rows
      .filter(({ implementation: { role, name } }) => role === 'longhaul' && name === (target.appliesTo ?? name))
      .map(
        (row): TargetResult => [
          outcome.name,
          getLabel(row.implementation),
          target.figure,
          ...evaluateTarget(target, row, outcome),
        ],
      ),
  );
}

function formatVerdict(isMet: boolean): string {
  return isMet ? 'met' : 'MISSED';
}

function evaluateLimit(value: number | undefined, limit: number): Evaluation {
  const measured = value ?? Number.NaN;
  return [formatNumber(measured), `at most ${limit}`, formatVerdict(measured <= limit)];
}

function evaluateTarget(target: Target, row: Row, { workload, rows }: Outcome): Evaluation {
  if (row.error) return [row.error, '-', 'FAILED'];
  const value = getMedianFigure(row, target.figure);
  if (target.kind === 'limit') return evaluateLimit(value, target.atMost);

  const against = target.kind === 'multiple' ? target.against : undefined;
  const reference = rankRows(rows, workload.figures[0]).find(
    ({ implementation: { protocol, name, role } }) =>
      protocol === row.implementation.protocol && (against ? name === against : role === 'peer'),
  );
  if (!reference) return ['nothing to compare with', '-', '-'];
  const { name } = reference.implementation;
  const ratio = value / getMedianFigure(reference, target.figure);
  if (target.kind === 'multiple') {
    return [`${formatNumber(ratio)}× ${name}'s`, `at most ${target.atMost}×`, formatVerdict(ratio <= target.atMost)];
  }
  const speedup = isHigherBetter(target.figure) ? ratio : 1 / ratio;
  return [
    `${formatNumber(speedup)}× better than ${name}`,
    `at least ${target.atLeast}×`,
    formatVerdict(speedup >= target.atLeast),
  ];
}
