import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { clipOutputLines } from '../base/line-clipping.ts';

const HEAD_BYTES = 15_000;
const TAIL_BYTES = 15_000;
const PAGE_BYTES = HEAD_BYTES + TAIL_BYTES;
const MAX_SPILL_BYTES = 64 * 1024 * 1024;

/** Buffers a command's output: the head and tail of the unread part in memory, and the first 64 MiB in a file. */
export class ShellOutput {
  #totalBytes = 0;
  #readBytes = 0;
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  /** All output, until it exceeds `PAGE_BYTES` and moves to the spill file. */
  #initialChunks: Buffer[] = [];
  #spillDescriptor: number | undefined;
  #retainedBytes = 0;
  #isRetaining = true;
  readonly #decoder = new TextDecoder();

  appendChunk(chunk: Buffer): void {
    this.#totalBytes += chunk.length;
    if (this.#isRetaining) this.#retainChunk(chunk);
    const headCapacity = HEAD_BYTES - this.#head.length;
    if (headCapacity > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, headCapacity)]);
    const rest = chunk.subarray(headCapacity);
    this.#tail = (rest.length >= TAIL_BYTES ? rest : Buffer.concat([this.#tail, rest])).subarray(-TAIL_BYTES);
  }

  /** Returns the output since the last call. If it is truncated, `truncatedOffset` is its starting byte offset. */
  readNewOutput(isFinal: boolean): { text: string; truncatedOffset?: number } {
    const from = this.#readBytes;
    const skipped = this.#totalBytes - from - this.#head.length - this.#tail.length;
    let whole = this.#decoder.decode(this.#head, { stream: true });
    if (skipped > 0) {
      // Flush the decoder to discard an incomplete character at the end of the head.
      this.#decoder.decode();
      whole += `\n[… ${skipped} bytes cut …]\n`;
    }
    whole += this.#decoder.decode(skipped > 0 ? dropPartialCharacter(this.#tail) : this.#tail, { stream: !isFinal });
    this.#readBytes = this.#totalBytes;
    this.#head = this.#tail = Buffer.alloc(0);
    const text = clipOutputLines(whole);
    return skipped > 0 || text !== whole ? { text, truncatedOffset: from } : { text };
  }

  /** Returns up to `PAGE_BYTES` of untruncated output from the byte `offset`. */
  readPage(offset: number): string {
    if (offset >= this.#retainedBytes)
      return `[${this.#retainedBytes} of ${this.#totalBytes} bytes of output are kept.]`;
    const bytes = Buffer.alloc(Math.min(PAGE_BYTES, this.#retainedBytes - offset));
    if (this.#spillDescriptor === undefined) Buffer.concat(this.#initialChunks).copy(bytes, 0, offset);
    else readSync(this.#spillDescriptor, bytes, 0, bytes.length, offset);
    const isLast = offset + bytes.length >= this.#totalBytes;
    const end = isLast ? bytes.length : Math.max(1, bytes.findLastIndex(isCharacterStart));
    const text = dropPartialCharacter(bytes.subarray(0, end)).toString();
    return isLast ? text : `${text}\n[More output follows. Continue with offset ${offset + end}.]`;
  }

  dispose(): void {
    if (this.#spillDescriptor !== undefined) closeSync(this.#spillDescriptor);
    this.#spillDescriptor = undefined;
    this.#initialChunks = [];
    this.#retainedBytes = 0;
    this.#isRetaining = false;
  }

  #retainChunk(chunk: Buffer): void {
    try {
      if (this.#spillDescriptor === undefined && this.#totalBytes > PAGE_BYTES) {
        this.#spillDescriptor = openUnnamedFile();
        writeFileSync(this.#spillDescriptor, Buffer.concat(this.#initialChunks.splice(0)));
      }
      if (this.#spillDescriptor === undefined) this.#initialChunks.push(chunk);
      else writeFileSync(this.#spillDescriptor, chunk);
      this.#retainedBytes += chunk.length;
      this.#isRetaining = this.#retainedBytes < MAX_SPILL_BYTES;
    } catch {
      // A full disk must not fail the command: its head and tail are still shown.
      this.dispose();
    }
  }
}

/** Opens a temporary file and unlinks it, so that the OS deletes it even if the process crashes. */
function openUnnamedFile(): number {
  const path = join(tmpdir(), `longhaul-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

function isCharacterStart(byte: number): boolean {
  return (byte & 0xc0) !== 0x80;
}

function dropPartialCharacter(bytes: Buffer): Buffer {
  return bytes.subarray(Math.max(0, bytes.subarray(0, 4).findIndex(isCharacterStart)));
}
