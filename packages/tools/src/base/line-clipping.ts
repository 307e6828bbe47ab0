import { alignToCodePoint, clipText } from '@longhaul/core/internal';

/** The maximum length of a line that a tool returns untruncated. */
export const MAX_LINE_CHARS = 2_000;
const KEPT_UPDATE_COUNT = 3;

/** Truncates the end of a line that is longer than `MAX_LINE_CHARS`. */
export function clipLine(line: string): string {
  return line.length > MAX_LINE_CHARS ? `${line.slice(0, alignToCodePoint(line, MAX_LINE_CHARS))} [… line cut]` : line;
}

/** Shortens the long lines of a program's output, and keeps the end of each, where an error message would be. */
export function clipOutputLines(output: string): string {
  return output.split('\n').map(clipOutputLine).join('\n');
}

function clipOutputLine(line: string): string {
  if (line.length <= MAX_LINE_CHARS) return line;
  // A progress indicator redraws its line after each carriage return.
  const updates = line.split('\r').filter((update) => update.trim() !== '');
  const kept = updates.slice(-KEPT_UPDATE_COUNT).map((update) => clipText(update, MAX_LINE_CHARS));
  const omittedCount = updates.length - kept.length;
  return [...(omittedCount > 0 ? [`[… ${omittedCount} earlier updates of this line cut]`] : []), ...kept].join('\n');
}
