type Listener = (message?: string) => void;

/** A registry of listeners by topic. A topic with no listeners uses no memory. */
export class Topics {
  readonly #listeners = new Map<string, Set<{ listener: Listener }>>();

  get size(): number {
    return this.#listeners.size;
  }

  getNames(): string[] {
    return [...this.#listeners.keys()];
  }

  /** Returns an idempotent function that removes the listener. */
  addListener(topic: string, listener: Listener): () => void {
    const entry = { listener };
    const entries = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, entries.add(entry));
    return () => {
      if (entries.delete(entry) && entries.size === 0) this.#listeners.delete(topic);
    };
  }

  emitMessage(topic: string, message?: string): void {
    for (const { listener } of this.#listeners.get(topic) ?? []) listener(message);
  }

  /** Calls every listener without a message, which means that messages may have been lost. */
  emitAll(): void {
    for (const topic of this.getNames()) this.emitMessage(topic);
  }
}
