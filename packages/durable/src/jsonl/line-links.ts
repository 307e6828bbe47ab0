import { randomBytes } from 'node:crypto';
import type { SessionSummary } from '@longhaul/core';
import { UsageTable } from '../stores/usage-table.ts';
import type { Line, LineLinks, UsageRecord } from './line.ts';

// A log's labels and usage totals are in its own lines, so they commit with the batch. A line that does not have them
// names the sequence of the last line that does.

/** Returns the line that starts at `sequence`. */
export type ReadLine = (sequence: number) => Line;

/** The sequences of the latest lines with labels and with totals, and those totals if they are in memory. */
export type LastLinks = LineLinks;

export function getLastLinks(
  { sequence, summary, labelsAt, usageAt, totals }: LineLinks & Pick<Line, 'sequence' | 'summary'>,
  previous?: LastLinks,
): LastLinks {
  return {
    labelsAt: summary.labels ? sequence : labelsAt,
    usageAt: totals ? sequence : usageAt,
    totals: totals ?? previous?.totals,
  };
}

/** Returns the links of the line that follows `last` and has `summary`. */
export function getNextLinks(last: LastLinks | undefined, summary: SessionSummary, readLine: ReadLine): LineLinks {
  const labelsAt = summary.labels ? undefined : last?.labelsAt;
  if (!summary.usage) return { labelsAt, usageAt: last?.usageAt };
  const previous = last?.totals ?? (last?.usageAt === undefined ? undefined : readLine(last.usageAt).totals);
  const isSameDay = previous !== undefined && previous.rows[0]?.day === summary.usage[0]?.day;
  const rows = new UsageTable(['model', 'day'])
    .addRows([...(isSameDay ? previous.rows : []), ...summary.usage])
    .selectRows();
  const id = previous?.id ?? randomBytes(9).toString('base64url');
  return { labelsAt, totals: { id, rows, earlierAt: isSameDay ? previous.earlierAt : last?.usageAt } };
}

/** Returns the summary of the log that ends with `last`, with its labels. */
export function readSummary({ summary, labelsAt }: Line, readLine: ReadLine): SessionSummary {
  return labelsAt === undefined ? summary : { ...summary, labels: readLine(labelsAt).summary.labels };
}

/** Returns the usage of the whole log that ends with `last`. It reads one line for each day with usage. */
export function readLogUsage(last: Line, readLine: ReadLine): UsageRecord | undefined {
  const readTotals = (sequence: number | undefined): UsageRecord | undefined =>
    sequence === undefined ? undefined : readLine(sequence).totals;
  const latest = last.totals ?? readTotals(last.usageAt);
  const table = new UsageTable();
  for (let totals = latest; totals; totals = readTotals(totals.earlierAt)) table.addRows(totals.rows, last.summary);
  return latest && { id: latest.id, rows: table.selectRows() };
}
