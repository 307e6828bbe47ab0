import { clipLine, MAX_LINE_CHARS } from '../base/line-clipping.ts';
import type { ShownLines } from './read-history.ts';
import { detectEncoding, detectLineEnding } from '../base/text-file.ts';

const DEFAULT_LINES = 2_000;

/** The maximum number of characters that one `Read` returns. */
export const MAX_VIEW_CHARS = 60_000;

export interface LineRange {
  /** The 1-based index of the first line or cell. */
  offset: number;
  limit?: number;
}

/**
 * Returns a range of a text file as numbered lines. Stops reading at the end of the range and buffers only the range.
 */
export async function viewLines(
  path: string,
  chunks: AsyncIterable<Buffer>,
  { offset, limit = DEFAULT_LINES }: LineRange,
): Promise<{ content: string; lines: ShownLines }> {
  const shown: string[] = [];
  let chars = 0;
  let number = 1;
  let line = '';
  let ending: string | undefined;
  let isLineOpen = false;
  const lines: ShownLines = { first: offset, last: offset - 1, reachesEnd: false };
  const appendRow = (): void => {
    const text = line.replace(/\r$/, '');
    const row = `${String(number).padStart(6)}\t${clipLine(text)}`;
    if (lines.last === number - 1 && text.length <= MAX_LINE_CHARS) lines.last = number;
    shown.push(row);
    chars += row.length;
  };

  for await (const text of decodeChunks(path, chunks)) {
    ending ??= detectLineEnding(text.slice(0, -1))?.at(-1);
    for (let start = 0; start < text.length; ) {
      if (shown.length >= limit || chars >= MAX_VIEW_CHARS) {
        return { content: formatRows(shown, `[More lines follow. Continue with offset ${number}.]`), lines };
      }
      const end = text.indexOf(ending ?? '\n', start);
      isLineOpen = end === -1;
      if (number >= offset && line.length <= MAX_LINE_CHARS) line += text.slice(start, isLineOpen ? undefined : end);
      if (isLineOpen) break;
      if (number >= offset) appendRow();
      line = '';
      number++;
      start = end + 1;
    }
  }
  if (isLineOpen && number >= offset) appendRow();
  const total = isLineOpen ? number : number - 1;
  lines.reachesEnd = lines.last === total;
  if (shown.length > 0) return { content: formatRows(shown), lines };
  const content =
    total === 0 ? '[The file is empty.]' : `[The file has ${total} lines, so offset ${offset} is past its end.]`;
  return { content, lines };
}

function formatRows(rows: string[], ...notes: string[]): string {
  const text = rows.join('\n');
  if (text.includes('\uFFFD'))
    notes.push('[\uFFFD may stand for bytes that are not UTF-8. Edit keeps them as they are.]');
  return [text, ...notes].join('\n');
}

async function* decodeChunks(path: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(detectEncoding(path, chunk));
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder?.decode() ?? '';
}
