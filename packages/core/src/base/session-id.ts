import { SdkError } from './errors.ts';

const MAX_ID_BYTES = 200;

/** Throws `INPUT_INVALID` unless `id` is usable as a file name. */
export function assertSessionId(id: unknown): asserts id is string {
  const problem = findProblem(id);
  if (problem) throw new SdkError('INPUT_INVALID', `"sessionId" ${problem}. Use an id such as "order-7".`);
}

function findProblem(id: unknown): string | undefined {
  if (typeof id !== 'string' || id === '')
    return `must be a non-empty string; received ${id === '' ? '""' : typeof id}`;
  if (Buffer.byteLength(id) > MAX_ID_BYTES)
    return `must be at most ${MAX_ID_BYTES} bytes long; received ${Buffer.byteLength(id)}`;
  if (/[/\\]/.test(id) || id === '.' || id === '..') return `must not be a path; received ${JSON.stringify(id)}`;
  if (/\p{Cc}/u.test(id) || !id.isWellFormed())
    return `must not contain control characters or lone surrogates; received ${JSON.stringify(id)}`;
  return undefined;
}
