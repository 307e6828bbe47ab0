import { createHash } from 'node:crypto';
import { SdkError } from '@longhaul/core';

/** A string with more characters than this is stored as a blob. */
export const MAX_INLINE_CHARS = 64 * 1024;

/** Blob bodies by digest. A body is the string as JSON, which preserves NUL and unpaired surrogates. */
export type BlobBodies = Map<string, string>;

/** Loads the bodies of a session's blobs. It omits those that are missing or damaged. */
export type BlobLoader = (digests: string[]) => BlobBodies | Promise<BlobBodies>;

/** The location and identity of a string that was replaced with `null`. */
export interface BlobReference {
  /** The keys that lead to the string from the root of the value. */
  path: string[];
  digest: string;
  /** The length of the blob's body in bytes. */
  size: number;
}

export function computeDigest(body: string | Buffer): string {
  return createHash('sha256').update(body).digest('hex');
}

/** Adds the blob for `text` to `bodies`. */
export function addBlob(bodies: BlobBodies, text: string): Omit<BlobReference, 'path'> {
  const body = JSON.stringify(text);
  const digest = computeDigest(body);
  bodies.set(digest, body);
  return { digest, size: Buffer.byteLength(body) };
}

/** Replaces each long string in the JSON value `root` with `null`, in place, and adds it to `bodies`. */
export function extractBlobs(root: object, bodies: BlobBodies): BlobReference[] {
  const references: BlobReference[] = [];
  const path: string[] = [];
  const visitContainer = (container: object): void => {
    for (const [key, value] of Object.entries(container)) {
      path.push(key);
      if (typeof value === 'object' && value !== null) visitContainer(value);
      else if (typeof value === 'string' && value.length > MAX_INLINE_CHARS) {
        references.push({ path: [...path], ...addBlob(bodies, value) });
        Reflect.set(container, key, null);
      }
      path.pop();
    }
  };
  visitContainer(root);
  return references;
}

/** Returns the string for each of `digests`, in order. Throws `DURABLE_LOG_INVALID` if one cannot be loaded. */
export async function loadBlobs(sessionId: string, digests: readonly string[], load: BlobLoader): Promise<string[]> {
  if (digests.length === 0) return [];
  const bodies = await load([...new Set(digests)]);
  const texts = new Map([...bodies].map(([digest, body]) => [digest, String(JSON.parse(body))]));
  return digests.map((digest) => {
    const text = texts.get(digest);
    if (text !== undefined) return text;
    throw new SdkError(
      'DURABLE_LOG_INVALID',
      `Blob ${digest} of session "${sessionId}" is missing or damaged. Restore it from a backup, or delete the session.`,
    );
  });
}

/** Writes `text` to the own property that `path` leads to from `root`. */
export function restoreBlob(root: object, path: readonly string[], text: string | undefined): void {
  let container = root;
  for (const [index, key] of path.entries()) {
    // An inherited property, such as `__proto__`, is never part of a stored value.
    if (!Object.hasOwn(container, key)) return;
    if (index === path.length - 1) Reflect.set(container, key, text);
    else container = Reflect.get(container, key);
  }
}
