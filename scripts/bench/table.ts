export function formatNumber(value: number): string {
  return Number.isNaN(value) ? '-' : value.toLocaleString('en', { maximumSignificantDigits: 3 });
}

/** Prints a Markdown table that also lines up in a terminal. */
export function printTable(title: string, header: string[], body: string[][]): void {
  const widths = header.map((_, column) => Math.max(...[header, ...body].map((row) => row[column]?.length ?? 0)));
  const formatRow = (row: string[]): string =>
    `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`;
  const rule = widths.map((width) => '-'.repeat(width));
  console.log(`\n### ${title}\n\n${[header, rule, ...body].map(formatRow).join('\n')}`);
}
