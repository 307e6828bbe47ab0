import { type FSWatcher, watch } from 'node:fs';
import { Topics } from '../stores/topics.ts';

/**
 * One `fs.watch` on a directory, shared by the listeners of its files and open only while there is at least one
 * listener.
 */
export class DirectoryWatcher {
  readonly #directory: string;
  readonly #files = new Topics();
  #watcher: FSWatcher | undefined;

  constructor(directory: string) {
    this.#directory = directory;
  }

  addListener(fileName: string, onChange: () => void): () => void {
    this.#watcher ??= watch(this.#directory, (_, name) =>
      name ? this.#files.emitMessage(name) : this.#files.emitAll(),
    )
      // Existing subscriptions fall back to polling, and the next `addListener` starts a new watcher.
      .on('error', () => this.close());
    const remove = this.#files.addListener(fileName, onChange);
    return () => {
      remove();
      if (this.#files.size === 0) this.close();
    };
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#files.emitAll();
  }
}
