import { type ContentPart, type MessageContent, NoEffectError } from '@longhaul/core';
import { detectMediaType, getErrorMessage } from '@longhaul/core/internal';
import { type LineRange, viewLines } from './line-range.ts';
import { isNotebookPath, parseNotebook, viewNotebook } from './notebook.ts';
import { MAX_BUFFERED_BYTES, type OpenFile, useRegularFile } from '../base/open-file.ts';
import type { ShownLines } from './read-history.ts';
import { decodeUnicode } from '../base/text-file.ts';

const CHUNK_BYTES = 64 * 1024;
// 5 MB in base64, which is the providers' limit for one image.
const MAX_MEDIA_BYTES = 3_750_000;

/** Returns the names under which this session knows the cells of the notebook `bytes`. */
type GetCellNames = (bytes: Buffer) => string[] | undefined;

export interface FileView {
  content: MessageContent;
  /** The file's content, unless it is larger than `MAX_BUFFERED_BYTES`. */
  bytes?: Buffer;
  /** Set for a file that is shown as text. */
  lines?: ShownLines;
}

/** Returns a file as model content: numbered lines, notebook cells, an image or a PDF. */
export function viewFile(
  path: string,
  range: LineRange,
  signal: AbortSignal,
  getCellNames?: GetCellNames,
): Promise<FileView> {
  return useRegularFile(path, async (file) => {
    if (file.stats.size > MAX_BUFFERED_BYTES) return viewLines(path, readChunks(file, signal), range);
    const bytes = await file.handle.readFile({ signal });
    return { ...(await viewBytes(path, bytes, range, getCellNames)), bytes };
  });
}

/** Returns an image or PDF content part if `bytes` starts with a known signature. */
export function createMediaPart(name: string, bytes: Buffer): ContentPart | undefined {
  const mediaType = detectMediaType(bytes);
  if (!mediaType) return undefined;
  if (bytes.length > MAX_MEDIA_BYTES) {
    throw new NoEffectError(
      `${name} has ${bytes.length} bytes, and an image or PDF may have at most ${MAX_MEDIA_BYTES}.`,
    );
  }
  const data = bytes.toString('base64');
  return mediaType === 'application/pdf' ? { type: 'document', mediaType, data } : { type: 'image', mediaType, data };
}

async function viewBytes(
  path: string,
  bytes: Buffer,
  range: LineRange,
  getCellNames?: GetCellNames,
): Promise<FileView> {
  const media = createMediaPart(path, bytes);
  if (media) return { content: [media] };
  if (!isNotebookPath(path)) return viewLines(path, sliceChunks(bytes), range);
  try {
    const notebook = parseNotebook(path, decodeUnicode(path, bytes).text);
    return { content: viewNotebook(notebook, range, getCellNames?.(bytes)) };
  } catch (error) {
    // Show an invalid notebook as text, so that the model can repair it.
    const { content, lines } = await viewLines(path, sliceChunks(bytes), range);
    return { content: `[${getErrorMessage(error)} It is shown as text.]\n${content}`, lines };
  }
}

async function* sliceChunks(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

async function* readChunks({ handle }: OpenFile, signal: AbortSignal): AsyncGenerator<Buffer> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    signal.throwIfAborted();
    const { bytesRead } = await handle.read(buffer);
    if (bytesRead === 0) return;
    yield buffer.subarray(0, bytesRead);
  }
}
