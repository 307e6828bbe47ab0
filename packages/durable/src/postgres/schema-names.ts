import { computeDigest } from '../stores/blobs.ts';

/** The names that one store uses in a database. */
export interface SchemaNames {
  /** The schema name, quoted so that it can be interpolated into SQL. */
  schema: string;
  /** Distinguishes this store's notification channels from those of another schema. */
  tag: string;
  /** The first key of this store's advisory locks. */
  lockClass: number;
}

/**
 * A follower holds a shared advisory lock on its session's bucket, and an append notifies only if that lock is taken,
 * because NOTIFY takes a global lock that serializes commits. Buckets bound the locks that one connection holds.
 */
const WATCH_BUCKET_COUNT = 256;

export const APPEND_TOPIC = 'append';

export function createSchemaNames(schema: string): SchemaNames {
  const digest = computeDigest(schema);
  const lockClass = Number.parseInt(digest.slice(0, 8), 16) >>> 1;
  return { schema: `"${schema}"`, tag: `longhaul_${digest.slice(0, 12)}`, lockClass };
}

export function getChannelName({ tag }: SchemaNames, topic: string): string {
  return `${tag}_${computeDigest(topic).slice(0, 24)}`;
}

export function getWatchBucket(sessionId: string): number {
  let hash = 0;
  for (let index = 0; index < sessionId.length; index++) hash = (hash * 31 + sessionId.charCodeAt(index)) % 65_521;
  return hash % WATCH_BUCKET_COUNT;
}
