import { closeSync, constants, existsSync, fstatSync, openSync, rmSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { Topics } from '../stores/topics.ts';
import { DirectoryWatcher } from './directory-watcher.ts';
import { createDirectory, FILE_MODE, getQueuePath, ignoreMissingFile, readBytes, withFile } from './files.ts';

const FILE_NAME = 'notices';
const MAX_FILE_BYTES = 1024 * 1024;

/**
 * Publish and subscribe between the processes of one host. Publishers append lines to one file, and listeners follow it.
 * Only listeners create the file. A publisher deletes it at `MAX_FILE_BYTES`, and the listeners then create another.
 */
export class NoticeFile {
  readonly #path: string;
  readonly #watcher: DirectoryWatcher;
  readonly #topics = new Topics();
  #file: { fd: number; position: number } | undefined;
  #stopWatching: (() => void) | undefined;

  constructor(storeDirectory: string) {
    this.#path = getQueuePath(storeDirectory, FILE_NAME);
    this.#watcher = new DirectoryWatcher(dirname(this.#path));
  }

  get mayHaveListeners(): boolean {
    return existsSync(this.#path);
  }

  /** Never throws, because listeners also poll. */
  publishNotice(topic: string, message: string): void {
    if (!this.mayHaveListeners) return;
    try {
      const size = withFile(this.#path, constants.O_WRONLY | constants.O_APPEND, (fd) => {
        writeSync(fd, `${JSON.stringify([topic, message])}\n`);
        return fstatSync(fd).size;
      });
      if (size > MAX_FILE_BYTES) this.clearNotices();
    } catch {
      // The message is lost, which the contract of `publishMessage` allows.
    }
  }

  async listenForNotices(topic: string, listener: (message?: string) => void): Promise<() => void> {
    await createDirectory(dirname(this.#path));
    this.#stopWatching ??= this.#watcher.addListener(FILE_NAME, () => this.#handleChange());
    this.#file ??= this.#openAtEnd();
    const remove = this.#topics.addListener(topic, listener);
    return () => {
      remove();
      if (this.#topics.size === 0) this.close();
    };
  }

  /** Deletes the past messages, which include the text that was streamed to viewers. */
  clearNotices(): void {
    ignoreMissingFile(() => rmSync(this.#path));
  }

  close(): void {
    this.#stopWatching?.();
    if (this.#file) closeSync(this.#file.fd);
    this.#file = this.#stopWatching = undefined;
  }

  #openAtEnd(): { fd: number; position: number } {
    const fd = openSync(this.#path, constants.O_RDONLY | constants.O_CREAT, FILE_MODE);
    return { fd, position: fstatSync(fd).size };
  }

  #handleChange(): void {
    const file = this.#file;
    if (!file) return;
    try {
      const { size, nlink } = fstatSync(file.fd);
      const bytes = readBytes(file.fd, file.position, size - file.position);
      const end = bytes.lastIndexOf('\n') + 1;
      file.position += end;
      if (nlink === 0) {
        this.#file = this.#openAtEnd();
        closeSync(file.fd);
      }
      for (const line of bytes.toString('utf8', 0, end).split('\n').slice(0, -1)) {
        // `publishNotice` wrote the line.
        this.#topics.emitMessage(...(JSON.parse(line) as [topic: string, message: string]));
      }
      if (nlink > 0) return;
    } catch {
      // A torn line or a deleted directory. The listeners are told below that messages were lost.
    }
    this.#topics.emitAll();
  }
}
