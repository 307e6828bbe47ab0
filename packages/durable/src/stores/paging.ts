import type { SizeLimit } from '../ports/event-store.ts';

/** The target size of one response from a store. It takes about a third of a second at 100 Mbit/s. */
export const MAX_PAGE_BYTES = 4 * 1024 * 1024;

/** Calls `read` with a limit of one page, and reports whether the store truncated its result. */
export async function readWithSizeLimit<Result>(
  read: (sizeLimit: SizeLimit) => Promise<Result>,
): Promise<{ result: Result; isTruncated: boolean }> {
  let isTruncated = false;
  const result = await read({ maxBytes: MAX_PAGE_BYTES, onReached: () => void (isTruncated = true) });
  return { result, isTruncated };
}
