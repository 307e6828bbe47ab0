import { MAX_INLINE_CHARS } from '../../src/stores/blobs.ts';
import { MemoryBlobs } from '../../src/stores/memory-blobs.ts';
import type { World } from './world.ts';

let onBlobsStored: (() => void) | undefined;

// The memory store adds a batch's blobs and then its events without yielding, so the boundary must be inserted.
const addReferences = Reflect.get(MemoryBlobs.prototype, 'addReferences');
MemoryBlobs.prototype.addReferences = function (sessionDigests, bodies) {
  addReferences.call(this, sessionDigests, bodies);
  if (bodies.size > 0) onBlobsStored?.();
};

/** Calls `append`, and calls `boundary` between its blobs and its events. If that throws, no event is stored. */
export function appendWithBlobBoundary(append: () => Promise<void>, boundary: () => void): Promise<void> {
  onBlobsStored = boundary;
  try {
    return append();
  } finally {
    onBlobsStored = undefined;
  }
}

/** Sometimes pads `text` until it is stored as a blob. */
export function padToBlob({ scenario, random }: World, text: string): string {
  return scenario.blobs && random.nextBoolean(0.3) ? text.padEnd(MAX_INLINE_CHARS + 1, ' x') : text;
}
