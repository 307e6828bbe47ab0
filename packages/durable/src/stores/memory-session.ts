import type {
  DurableExecutionLeaseSnapshot,
  SessionSummary,
  SessionTarget,
  SnapshotIndexValues,
  SnapshotWrite,
} from '@longhaul/core';
import type { QueuedCommand } from '../ports/work-queue.ts';
import { assertPostable, getInboxSummary, isAnswer, isStarted } from './inbox-rules.ts';
import type { MemoryBlobs } from './memory-blobs.ts';
import { encodeSnapshotBlobs } from './snapshot-rules.ts';
import type { WorkState } from './work-index.ts';

/** The memory store's record of one session. */
export interface StoredSession {
  /**
   * The batches are serialized, so that callers share no object with the store, and values round-trip as they do on
   * disk.
   */
  batches: { lastSequence: number; body: string }[];
  blobDigests: Set<string>;
  head: number;
  summary: SessionSummary;
  /** The session's labels, as JSON. */
  labels?: string;
  updatedAt: number;
  lease?: DurableExecutionLeaseSnapshot;
  /** Serialized commands by `commandId`. */
  inbox: Map<string, { body: string; isAnswer: boolean }>;
  snapshot?: { sequence: number; body: string; digests: string[]; index: Map<string, string> };
}

/** False for a session that was only leased. Its record keeps its token, and callers see it as absent. */
export function hasContent(session: StoredSession): boolean {
  return session.head > 0 || session.inbox.size > 0;
}

export function getWorkState({ summary, inbox, updatedAt }: StoredSession): WorkState {
  return { summary, commandCount: inbox.size, hasAnswer: [...inbox.values()].some((each) => each.isAnswer), updatedAt };
}

export function assertAcceptsCommand(
  session: StoredSession | undefined,
  target: SessionTarget,
  command: QueuedCommand,
): void {
  const isDuplicate = session?.inbox.has(command.commandId);
  const pendingCount = (session?.inbox.size ?? 0) - (isDuplicate ? 1 : 0);
  assertPostable(
    {
      ...session?.summary,
      exists: session !== undefined && hasContent(session),
      head: session?.head ?? 0,
      pendingCount,
    },
    target,
    command,
  );
}

export function addCommand(
  session: StoredSession,
  { target, command, body }: { target: SessionTarget; command: QueuedCommand; body: string },
  now: number,
): void {
  if (isStarted({ ...session.summary, head: session.head })) {
    session.summary = { ...session.summary, agentId: session.summary.agentId ?? target.agentId };
  } else {
    const { labels, ...owners } = getInboxSummary(target, command, session.summary);
    session.summary = { ...session.summary, ...owners };
    session.labels = JSON.stringify(labels);
  }
  if (session.inbox.size === 0) session.updatedAt = now;
  if (!session.inbox.has(command.commandId))
    session.inbox.set(command.commandId, { body, isAnswer: isAnswer(command) });
}

export function storeSnapshot(session: StoredSession, snapshot: SnapshotWrite, blobs: MemoryBlobs): void {
  const { digests, bodies } = encodeSnapshotBlobs(snapshot);
  blobs.addReferences(session.blobDigests, bodies);
  const index = (snapshot.baseSequence > 0 && session.snapshot?.index) || new Map<string, string>();
  for (const [key, value] of snapshot.entries) index.set(key, value);
  session.snapshot = { sequence: snapshot.sequence, body: snapshot.body, digests, index };
}

export function readIndexValues(
  session: StoredSession | undefined,
  keys: readonly string[],
): SnapshotIndexValues | undefined {
  const snapshot = session?.snapshot;
  if (!snapshot) return undefined;
  const values = new Map<string, string>();
  for (const key of keys) {
    const value = snapshot.index.get(key);
    if (value !== undefined) values.set(key, value);
  }
  return { sequence: snapshot.sequence, values };
}
