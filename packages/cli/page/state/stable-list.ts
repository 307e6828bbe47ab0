import { useRef } from 'preact/hooks';

export interface StableEntry<Item> {
  key: string;
  item: Item;
  /** False if the latest list lacks the item. `item` is then its last known value. */
  isPresent: boolean;
}

/** Returns `items` in the order of first appearance. An item that disappears keeps its index until the component unmounts. */
export function useStableList<Item>(items: Item[], getKey: (item: Item) => string): StableEntry<Item>[] {
  const known = useRef(new Map<string, Item>()).current;
  const presentKeys = new Set(items.map(getKey));
  for (const item of items) known.set(getKey(item), item);
  return Array.from(known, ([key, item]) => ({ key, item, isPresent: presentKeys.has(key) }));
}
