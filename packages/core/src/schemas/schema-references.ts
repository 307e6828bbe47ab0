import { isJsonObject, type JsonObject, type JsonValue } from '../base/json.ts';

/** Returns the target of a `$ref` that is a JSON Pointer into `root`. Returns undefined for any other reference. */
export function resolveLocalReference(root: JsonObject, reference: string): JsonValue | undefined {
  const [prefix, ...segments] = reference.split('/');
  let target: JsonValue | undefined = prefix === '#' ? root : undefined;
  for (const segment of segments) {
    const key = decodeURIComponent(segment).replaceAll('~1', '/').replaceAll('~0', '~');
    if (Array.isArray(target)) target = target[Number(key)];
    else target = isJsonObject(target) && Object.hasOwn(target, key) ? target[key] : undefined;
  }
  return target;
}
