import type { SnapshotWrite } from '@longhaul/core';
import { addBlob, type BlobBodies } from './blobs.ts';

/** Whether `snapshot` may replace the stored one, whose sequence is `storedSequence` if it exists. */
export function canWriteSnapshot(snapshot: SnapshotWrite, head: number, storedSequence: number | undefined): boolean {
  const { sequence, baseSequence } = snapshot;
  if (head === 0 || head < sequence) return false;
  return (
    baseSequence === 0 || (storedSequence !== undefined && baseSequence <= storedSequence && storedSequence <= sequence)
  );
}

/** Returns the digest of each of the snapshot's blobs, in order, and their bodies. */
export function encodeSnapshotBlobs({ blobs }: SnapshotWrite): { digests: string[]; bodies: BlobBodies } {
  const bodies: BlobBodies = new Map();
  return { digests: blobs.map((text) => addBlob(bodies, text).digest), bodies };
}
