import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createDirectory, getQueuePath, ignoreMissingFile, syncEntries, withFile } from './files.ts';

/** A set of session ids that processes share, as one empty file for each id in a directory. */
export class MarkerSet {
  readonly #path: string;

  /**
   * `changed`: the sessions that the worker must read again. `decisions`: the sessions that may have an open decision.
   */
  constructor(storeDirectory: string, name: 'changed' | 'decisions') {
    this.#path = getQueuePath(storeDirectory, name);
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  createDirectory(): Promise<void> {
    return createDirectory(this.#path);
  }

  /** Does nothing until the set has been created. */
  addMarker(sessionId: string): void {
    if (this.exists) withFile(join(this.#path, sessionId), 'w', () => {});
  }

  async addDurably(sessionIds: readonly string[]): Promise<void> {
    await this.createDirectory();
    for (const sessionId of sessionIds) this.addMarker(sessionId);
    await syncEntries(this.#path);
  }

  removeMarker(sessionId: string): void {
    const path = join(this.#path, sessionId);
    if (existsSync(path)) rmSync(path, { force: true });
  }

  listIds(): string[] {
    return ignoreMissingFile(() => readdirSync(this.#path)) ?? [];
  }
}
