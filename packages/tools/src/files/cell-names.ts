import type { ToolNotes } from '@longhaul/core';
import * as v from 'valibot';

// Notebooks before format 4.5 have no cell ids. Their cells are named by index when first read, and each keeps its
// name when others are inserted or deleted, so that two edits in one turn change the cells that Read showed.

const noteSchema = v.object({ version: v.string(), names: v.array(v.string()) });

/** Returns the names recorded for `version`, `stale` if they are for another version, or else `undefined`. */
export function getRecordedCellNames(notes: ToolNotes, path: string, version: string): string[] | 'stale' | undefined {
  const note = notes.get(`cells:${path}`);
  if (!v.is(noteSchema, note)) return undefined;
  return note.version === version ? note.names : 'stale';
}

export function recordCellNames(notes: ToolNotes, path: string, version: string, names: string[]): void {
  notes.set(`cells:${path}`, { version, names });
}

/** Returns the names for `Read` to show, and deletes the names recorded for another version of the file. */
export function refreshCellNames(notes: ToolNotes, path: string, version: string): string[] | undefined {
  const names = getRecordedCellNames(notes, path, version);
  if (names !== 'stale') return names;
  notes.set(`cells:${path}`, null);
  return undefined;
}

/** Returns the first `cell-N`, from the number of cells upwards, that is above every N in `names`. */
export function createCellName(names: string[]): string {
  const highest = names.reduce((max, name) => Math.max(max, Number(/^cell-(\d+)$/.exec(name)?.[1] ?? -1)), -1);
  return `cell-${Math.max(highest + 1, names.length)}`;
}
