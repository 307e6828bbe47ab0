import type { SnapshotStore, SnapshotWrite } from '../contracts/snapshots.ts';

/** A session that can have a snapshot. */
export interface SnapshotHolder {
  snapshot?: SnapshotWrite & { index: Map<string, string> };
}

/** Creates a store that keeps each snapshot on the object that `findSession` returns, so they are deleted together. */
export function createMemorySnapshots(findSession: (sessionId: string) => SnapshotHolder | undefined): SnapshotStore {
  return {
    readSnapshot: async (sessionId) => findSession(sessionId)?.snapshot,
    async writeSnapshot(sessionId, snapshot) {
      const session = findSession(sessionId);
      const { sequence, baseSequence, entries } = snapshot;
      const base = baseSequence === 0 ? { sequence, index: new Map<string, string>() } : session?.snapshot;
      if (!session || !base || base.sequence < baseSequence || base.sequence > sequence) return false;
      for (const [key, value] of entries) base.index.set(key, value);
      session.snapshot = { ...snapshot, entries: [], index: base.index };
      return true;
    },
    async readSnapshotIndex(sessionId, keys) {
      const snapshot = findSession(sessionId)?.snapshot;
      if (!snapshot) return undefined;
      const values = new Map<string, string>();
      for (const key of keys) {
        const value = snapshot.index.get(key);
        if (value !== undefined) values.set(key, value);
      }
      return { sequence: snapshot.sequence, values };
    },
  };
}
