import { useLayoutEffect, useReducer, useState } from 'preact/hooks';

/** A value that components outside one subtree share. */
export class Store<Value> {
  #value: Value;
  readonly #listeners = new Set<() => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  getValue(): Value {
    return this.#value;
  }

  setValue(value: Value): void {
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  addListener(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, forceRender] = useReducer((count: number, _action: void) => count + 1, 0);
  useLayoutEffect(() => store.addListener(forceRender), [store]);
  return store.getValue();
}

export function readStoredValue<Value>(key: string, fallback: Value): Value {
  const text = sessionStorage.getItem(`longhaul ${location.pathname} ${key}`);
  return text === null ? fallback : JSON.parse(text);
}

export function writeStoredValue(key: string, value: unknown): void {
  sessionStorage.setItem(`longhaul ${location.pathname} ${key}`, JSON.stringify(value));
}

/** Like `useState`, but the value survives navigation and reloads in this tab. `key` must not change. */
export function useDraft<Value>(key: string, fallback: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => readStoredValue(key, fallback));
  return [
    value,
    (next) => {
      setValue(next);
      writeStoredValue(key, next);
    },
  ];
}
