import { isUtf8 } from 'node:buffer';
import { NoEffectError } from '@longhaul/core';

const BINARY_PROBE_BYTES = 8_192;

/** Decoded text, with an `encode` function that reproduces the original bytes exactly. */
export interface TextFile {
  /** The content without its byte-order mark. */
  text: string;
  /** False if the encoding is unknown. `text` is then Latin-1, and only its ASCII characters are reliable. */
  isUnicode: boolean;
  encodeText(text: string): Buffer;
}

/** Returns the encoding given by the byte-order mark, or UTF-8. Throws for a binary file. */
export function detectEncoding(path: string, start: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (start[0] === 0xff && start[1] === 0xfe) return 'utf-16le';
  if (start[0] === 0xfe && start[1] === 0xff) return 'utf-16be';
  if (start.subarray(0, BINARY_PROBE_BYTES).includes(0)) throw new NoEffectError(`${path} is a binary file, not text.`);
  return 'utf-8';
}

export function decodeText(path: string, bytes: Buffer): TextFile {
  const declared = detectEncoding(path, bytes);
  if (declared !== 'utf-8' && bytes.length % 2 === 1)
    throw new NoEffectError(`${path} is truncated UTF-16: it has an odd length of ${bytes.length} bytes.`);
  const codec = selectCodec(declared, bytes);
  const swapIfBigEndian = (buffer: Buffer): Buffer => (declared === 'utf-16be' ? Buffer.from(buffer).swap16() : buffer);
  const whole = swapIfBigEndian(bytes).toString(codec);
  const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return {
    text: whole.slice(mark.length),
    isUnicode: codec !== 'latin1',
    encodeText: (text) => swapIfBigEndian(Buffer.from(mark + text, codec)),
  };
}

function selectCodec(declared: ReturnType<typeof detectEncoding>, bytes: Buffer): BufferEncoding {
  if (declared !== 'utf-8') return 'utf16le';
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}

/** Like `decodeText`, but throws unless the file is UTF-8 or UTF-16. */
export function decodeUnicode(path: string, bytes: Buffer): TextFile {
  const file = decodeText(path, bytes);
  if (!file.isUnicode) throw new NoEffectError(`${path} is not valid UTF-8. Save it as UTF-8.`);
  return file;
}

/** Throws if `text` is not ASCII and the encoding of `file` is unknown. */
export function assertEncodable(path: string, file: TextFile, text: string): void {
  if (file.isUnicode || /^\p{ASCII}*$/u.test(text)) return;
  throw new NoEffectError(
    `${path} is not UTF-8, so only ASCII text can be matched or written in it. Nothing was changed.`,
  );
}

/** Returns the first line ending in `text`. */
export function detectLineEnding(text: string): string | undefined {
  // A lone CR counts as a line ending only if `text` has no LF.
  return /\r?\n/.exec(text)?.[0] ?? (text.includes('\r') ? '\r' : undefined);
}

export function convertLineEndings(text: string, ending: string | undefined): string {
  return ending === undefined ? text : text.replace(/\r?\n/g, ending);
}
