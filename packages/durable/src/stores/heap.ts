import { SdkError } from '@longhaul/core';
import type TinyQueue from 'tinyqueue';

export type Heap<Item> = TinyQueue<Item>;

let HeapClass: typeof TinyQueue | undefined;

/** Loads the heap library, which only a process that claims sessions needs. */
export async function loadHeapLibrary(): Promise<void> {
  HeapClass ??= (await import('tinyqueue')).default;
}

/** Creates a min-heap by `timeMs`, and then by `order`. */
export function createTimeHeap<Item extends { timeMs: number; order: number }>(): Heap<Item> {
  if (!HeapClass) throw new SdkError('INTERNAL', 'createTimeHeap() was called before loadHeapLibrary() had resolved.');
  return new HeapClass<Item>([], (a, b) => a.timeMs - b.timeMs || a.order - b.order);
}
