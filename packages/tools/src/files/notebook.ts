import { stripVTControlCharacters } from 'node:util';
import { type ContentPart, type MessageContent, NoEffectError } from '@longhaul/core';
import { clipText, getErrorMessage } from '@longhaul/core/internal';
import * as v from 'valibot';
import { clipOutputLines } from '../base/line-clipping.ts';
import { MAX_VIEW_CHARS, type LineRange } from './line-range.ts';

const MAX_OUTPUT_CHARS = 8_000;
const MAX_IMAGE_CHARS = 4_000_000;
/** The text media types of a rich output, in order of preference. */
const TEXT_TYPES = ['text/markdown', 'text/plain', 'text/latex', 'text/html'] as const;
const DATA_TYPES = ['image/png', 'image/jpeg', ...TEXT_TYPES] as const;

interface Output {
  text?: string;
  ename?: string;
  evalue?: string;
  traceback?: string[] | null;
  data?: Partial<Record<(typeof DATA_TYPES)[number], string>>;
}

export interface Cell {
  id?: string | null;
  cell_type: string;
  source: string;
  outputs?: Output[] | null;
}

export interface Notebook {
  nbformat_minor?: number;
  cells: Cell[];
}

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Replaces the `NaN` and `Infinity` that Python writes, and Jupyter accepts, with JSON of the same length. */
export function maskNonFiniteNumbers(text: string): string {
  if (!/(?:NaN|Infinity)\s*[,\]}]/.test(text)) return text;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g, (token) =>
    token.startsWith('"') ? token : '1'.repeat(token.length),
  );
}

export function parseNotebook(path: string, text: string): Notebook {
  // nbformat stores multiline text as either a string or an array of lines.
  const lines = v.pipe(
    v.union([v.string(), v.array(v.string())]),
    v.transform((value) => [value].flat().join('')),
  );
  const optionalLines = v.optional(lines);
  const output = v.object({
    text: optionalLines,
    ename: optionalLines,
    evalue: optionalLines,
    traceback: v.nullish(v.array(v.string())),
    data: v.optional(v.object(v.entriesFromList(DATA_TYPES, optionalLines))),
  });
  const cell = v.object({
    id: v.nullish(v.string()),
    cell_type: v.string(),
    source: lines,
    outputs: v.nullish(v.array(output)),
  });
  try {
    return v.parse(
      v.object({ nbformat_minor: v.optional(v.number()), cells: v.array(cell) }),
      JSON.parse(maskNonFiniteNumbers(text)),
    );
  } catch (error) {
    const where = v.isValiError(error) ? ` at ${v.getDotPath(error.issues[0]) ?? 'the top'}` : '';
    throw new NoEffectError(
      `${path} is not a valid version 4 notebook${where}: ${clipText(getErrorMessage(error), 200)}.`,
    );
  }
}

/** Returns the cell's id, or `cell-<index>` for notebooks before nbformat 4.5, which have no ids. */
export function getCellName(cell: Cell, index: number): string {
  return cell.id ?? `cell-${index}`;
}

/** Renders cells with their outputs. `offset` and `limit` count cells. */
export function viewNotebook(
  { cells }: Notebook,
  { offset, limit = cells.length }: LineRange,
  names = cells.map(getCellName),
): MessageContent {
  const rows: string[] = [];
  const images: ContentPart[] = [];
  let textChars = 0;
  let imageChars = 0;
  for (const [index, cell] of cells.entries()) {
    if (index < offset - 1) continue;
    if (rows.length >= limit || textChars >= MAX_VIEW_CHARS) {
      rows.push(`[More cells follow. Continue with offset ${index + 1}.]`);
      break;
    }
    const outputs = (cell.outputs ?? []).map((output) => {
      const { data = {} } = output;
      const mediaType = data['image/png'] ? 'image/png' : 'image/jpeg';
      const image = data[mediaType]?.replace(/\s/g, '');
      if (!image) return getOutputText(output);
      if (imageChars + image.length > MAX_IMAGE_CHARS)
        return '[image omitted: the image size limit of one Read is reached]';
      imageChars += image.length;
      return `[image ${images.push({ type: 'image', mediaType, data: image })}]`;
    });
    const printed = clipText(clipOutputLines(stripVTControlCharacters(outputs.join('\n'))), MAX_OUTPUT_CHARS);
    const body = clipText(cell.source, MAX_VIEW_CHARS) + (printed && `\n<output>\n${printed}\n</output>`);
    rows.push(`<cell id=${JSON.stringify(names[index])} type="${cell.cell_type}">\n${body}\n</cell>`);
    textChars += body.length;
  }
  const text = rows.join('\n') || `[The notebook has ${cells.length} cells.]`;
  return images.length > 0 ? [{ type: 'text', text }, ...images] : text;
}

function getOutputText({ text, ename, evalue = '', traceback, data = {} }: Output): string {
  if (ename === undefined && !traceback?.length) {
    return text ?? TEXT_TYPES.map((type) => data[type]).find(Boolean) ?? '[output that is not text]';
  }
  // Some kernels leave the traceback empty, or omit the exception from it.
  const tracebackText = stripVTControlCharacters(traceback?.join('\n') ?? '');
  const hasException = tracebackText.includes(ename ?? '') && tracebackText.includes(evalue);
  return hasException ? tracebackText : `${tracebackText}\n${ename}: ${evalue}`.trim();
}
