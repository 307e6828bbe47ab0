import { getErrorMessage, SdkError } from './errors.ts';

const MAX_BYTES = 64 * 1024 * 1024;

const MAX_DEPTH = 200;

/** Whether `value` nests so deeply that walking it could overflow the stack. */
export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

/** Copies `value` through JSON, so that the in-memory state equals the state after a reopen. */
export function toStorableCopy<T>(value: T, subject: string, maxBytes = MAX_BYTES): T {
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
    // A replacer is slow, and every value that it rejects serializes as `{}`, so it runs only if that occurs.
    if (text?.includes('{}')) JSON.stringify(value, rejectUnserializable);
  } catch (cause) {
    throw new SdkError('INPUT_INVALID', `${subject} is not JSON: ${getErrorMessage(cause)}`, { cause });
  }
  if (text === undefined)
    throw new SdkError(
      'INPUT_INVALID',
      `${subject} is not JSON: JSON.stringify() returned undefined for it, as for a function.`,
    );
  const byteCount = Buffer.byteLength(text);
  if (byteCount > maxBytes) {
    throw new SdkError(
      'INPUT_TOO_LARGE',
      `${subject} is over the limit of ${maxBytes / 2 ** 20} MiB; received ${byteCount} bytes of JSON.`,
    );
  }
  const copy: T = JSON.parse(text);
  if (isTooDeep(copy)) throw new SdkError('INPUT_TOO_LARGE', `${subject} nests deeper than ${MAX_DEPTH} levels.`);
  return copy;
}

/** Like `toStorableCopy`, but also refuses what JSON would change: a non-finite number, or an instance without `toJSON`. */
export function toExactCopy<T>(value: T, subject: string, maxBytes: number): T {
  const paths = new Map<unknown, string>();
  function rejectInexact(this: unknown, key: string, child: unknown): unknown {
    const parentPath = paths.get(this);
    const path = parentPath ? `${parentPath}.${key}` : key;
    const description = describeInexactValue(child);
    if (description)
      throw new Error(`${path ? `"${path}"` : 'the value'} is ${description}. Convert it to plain data.`);
    if (typeof child === 'object') paths.set(child, path);
    return child;
  }
  const toJSON = (): unknown => {
    const text: string | undefined = JSON.stringify(value, rejectInexact);
    return text && JSON.parse(text);
  };
  return toStorableCopy<unknown>({ toJSON }, subject, maxBytes) as T; // `rejectInexact` ensures an equal copy.
}

function describeInexactValue(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  // The prototype chain's length is tested, because a plain object of another realm has another `Object.prototype`.
  const prototype: object | null = Object.getPrototypeOf(value);
  return prototype && Object.getPrototypeOf(prototype) ? `an instance of ${prototype.constructor.name}` : undefined;
}

/** Like `toStorableCopy`, but a BigInt becomes a number, or a string of its digits if a number would round it. */
export function toStorableCopyWithBigInts<T>(value: T, subject: string, maxBytes: number): T {
  try {
    return toStorableCopy(value, subject, maxBytes);
  } catch {
    // A replacer is slow, so it runs only after a failure. Any other cause is thrown again by this second attempt.
    const toJSON = (): unknown => {
      const text: string | undefined = JSON.stringify(value, replaceBigInt);
      return text && JSON.parse(text);
    };
    return toStorableCopy<unknown>({ toJSON }, subject, maxBytes) as T; // The copy differs only in its BigInts.
  }
}

function replaceBigInt(key: string, value: unknown): unknown {
  if (typeof value !== 'bigint') return rejectUnserializable(key, value);
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function rejectUnserializable(key: string, value: unknown): unknown {
  const location = key === '' ? 'the value' : `"${key}"`;
  if (value instanceof Promise) throw new Error(`${location} is a promise. Add "await".`);
  if (value instanceof Map || value instanceof Set)
    throw new Error(`${location} is a Map or Set. Convert it to an object or an array.`);
  return value;
}
