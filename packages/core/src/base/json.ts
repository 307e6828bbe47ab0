/** A value that is unchanged by a round trip through `JSON.stringify` and `JSON.parse`. */
export type JsonValue = string | number | boolean | null | JsonValue[] | JsonObject;

/** A JSON object. An `undefined` member counts as absent. */
export type JsonObject = { [key: string]: JsonValue | undefined };

/** A value, or a promise of it. */
export type Awaitable<T> = T | Promise<T>;

/** True if `value` is an object other than `null` or an array. */
export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Copies `value` deeply. For small values this is several times faster than `structuredClone`. */
export function copyJson(value: JsonValue): JsonValue {
  return JSON.parse(JSON.stringify(value));
}

/** True for an array, or an object that is not an instance of a class. */
export function isPlainData(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

type Present<Fields> = { [Key in keyof Fields]?: NonNullable<Fields[Key]> };

/** Returns the properties of `fields` that are not null or undefined, and that pass `isKept` if it is given. */
export function pickPresent<Fields extends object>(
  fields: Fields,
  isKept?: (value: Fields[keyof Fields]) => boolean,
): Present<Fields> {
  // A loop, because `Object.fromEntries` is several times slower, and every model call filters its usage.
  const present: Present<Fields> = {};
  for (const key in fields) {
    const value = fields[key];
    if (value !== null && value !== undefined && (isKept?.(value) ?? true)) present[key] = value;
  }
  return present;
}
