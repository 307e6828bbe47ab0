import { createHash } from 'node:crypto';
import type { EncodedGraph } from '../base/object-graph.ts';
import type { StoredSnapshot } from '../contracts/snapshots.ts';
import type { SessionState } from '../state/state.ts';
import { decodeWorkingState } from '../state/working-state.ts';

/** Increment the version when the state's fields or a transition's result change, so that old snapshots are ignored. */
export const SNAPSHOT_VERSION = 4;

/** Prefixes `graph` with a line that has the version, a checksum, and the id of the last event that it includes. */
export function packSnapshot({ json, blobs }: EncodedGraph, lastEventId: string): StoredSnapshot {
  return { body: `${JSON.stringify([SNAPSHOT_VERSION, computeChecksum(json), lastEventId])}\n${json}`, blobs };
}

/** Throws if `snapshot` has another version or is damaged. */
export function unpackSnapshot({ body, blobs }: StoredSnapshot): { state: SessionState; lastEventId: string } {
  const headerEnd = body.indexOf('\n');
  const [version, checksum, lastEventId] = JSON.parse(body.slice(0, headerEnd));
  const json = body.slice(headerEnd + 1);
  if (version !== SNAPSHOT_VERSION)
    throw new Error(`The snapshot has version ${version}; expected ${SNAPSHOT_VERSION}.`);
  if (checksum !== computeChecksum(json)) throw new Error(`The snapshot does not match its checksum ${checksum}.`);
  return { state: decodeWorkingState({ json, blobs }), lastEventId };
}

function computeChecksum(json: string): string {
  return createHash('sha256').update(json).digest('base64url');
}
