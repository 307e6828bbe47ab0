import { applyStyle, type Output } from './output.ts';

/** Prints `entries` as JSON with `--json`, and otherwise as a table that has one of `columns` under each title. */
export function printList<Entry extends object>(
  out: Output,
  flags: { json?: boolean },
  entries: Entry[],
  emptyMessage: string,
  columns: Record<string, (entry: Entry) => string>,
): void {
  if (flags.json) out.printJson(entries);
  else if (entries.length === 0) out.printDiagnostic(emptyMessage);
  else {
    const rows = out.redact(entries).map((entry) => Object.values(columns).map((format) => format(entry)));
    out.printTable([Object.keys(columns).map((title) => applyStyle('dim', title)), ...rows]);
  }
}
