import type { BlobBodies } from './blobs.ts';

/** Reference-counted blobs in memory. Each session's references are a set of digests that the caller keeps. */
export class MemoryBlobs {
  readonly #blobs = new Map<string, { body: string; referenceCount: number }>();

  addReferences(sessionDigests: Set<string>, bodies: BlobBodies): void {
    for (const [digest, body] of bodies) {
      if (sessionDigests.has(digest)) continue;
      sessionDigests.add(digest);
      const blob = this.#blobs.get(digest) ?? { body, referenceCount: 0 };
      blob.referenceCount++;
      this.#blobs.set(digest, blob);
    }
  }

  removeReferences(sessionDigests: Set<string>): void {
    for (const digest of sessionDigests) {
      const blob = this.#blobs.get(digest);
      if (blob && --blob.referenceCount === 0) this.#blobs.delete(digest);
    }
  }

  readBodies(digests: string[]): BlobBodies {
    const bodies: BlobBodies = new Map();
    for (const digest of digests) {
      const blob = this.#blobs.get(digest);
      if (blob) bodies.set(digest, blob.body);
    }
    return bodies;
  }
}
