import { NoEffectError, type ToolNotes } from '@longhaul/core';
import { REDACTION_MASK } from '@longhaul/core/internal';
import * as v from 'valibot';

/** The 1-based range of lines that one `Read` showed in full. */
export interface ShownLines {
  first: number;
  last: number;
  reachesEnd: boolean;
}

const coverageSchema = v.object({ version: v.string(), lineCount: v.number(), isComplete: v.boolean() });

/** How many lines, from the first, the model has seen of one version of a file. */
type Coverage = v.InferOutput<typeof coverageSchema>;

export function getSeenVersion(notes: ToolNotes, path: string): unknown {
  return notes.get(`seen:${path}`);
}

/** Records that the model has seen `version` of the file, and the `lines` of it that were shown in full. */
export function recordRead(notes: ToolNotes, path: string, version: string, lines: ShownLines | undefined): void {
  if (getSeenVersion(notes, path) !== version) notes.set(`seen:${path}`, version);
  const { lineCount, isComplete } = getCoverage(notes, path, version);
  if (!lines || isComplete || lines.first > lineCount + 1 || (lines.last <= lineCount && !lines.reachesEnd)) return;
  notes.set(`shown:${path}`, { version, lineCount: lines.last, isComplete: lines.reachesEnd });
}

export function getCoverage(notes: ToolNotes, path: string, version: string): Coverage {
  const note = notes.get(`shown:${path}`);
  return v.is(coverageSchema, note) && note.version === version ? note : { version, lineCount: 0, isComplete: false };
}

/** Throws if `replacement` has a line with the redaction mask that `original` lacks, since it hides a real value. */
export function assertNoMaskWritten(path: string, original: string, replacement: string): void {
  if (!replacement.includes(REDACTION_MASK)) return;
  const splitLines = (text: string): string[] => text.split(/\r\n?|\n/);
  const originalLines = new Set(splitLines(original));
  const index = splitLines(replacement).findIndex((line) => line.includes(REDACTION_MASK) && !originalLines.has(line));
  if (index === -1) return;
  throw new NoEffectError(
    `Line ${index + 1} of the new text contains ${REDACTION_MASK}, which stands for a secret in ${path} and would ` +
      'overwrite it. Nothing was changed. Use Edit on the text around the secret.',
  );
}
