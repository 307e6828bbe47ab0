import { findInexactInteger } from '../base/inexact-integers.ts';
import { isTooDeep } from '../base/json-serialization.ts';
import { isJsonObject, type JsonObject, type JsonValue } from '../base/json.ts';
import { resolveLocalReference } from '../schemas/schema-references.ts';

type Subschema = JsonValue | undefined;

const JSON_TEXT_START = /^\s*([[{\d-]|true|false)/;

/**
 * Returns a copy of `input` in which a string is replaced by the array, object, number or boolean that it encodes,
 * wherever `root` accepts that type and does not accept a string. Models often send nested values as JSON text.
 * Returns `input` itself if there is no such string.
 */
export function decodeJsonText(input: JsonValue, root: JsonObject): JsonValue {
  let hasDecoded = false;
  function decodeValue(value: JsonValue, schemas: Subschema[]): JsonValue {
    if (typeof value === 'string' && !JSON_TEXT_START.test(value)) return value;
    if (typeof value === 'number' || typeof value === 'boolean') return value;
    const branches = getBranches(schemas, root);
    if (branches.length === 0) return value;
    if (typeof value === 'string') {
      const decoded = branches.some((branch) => acceptsType(branch, value)) ? undefined : parseExactJson(value);
      const isAccepted = decoded !== undefined && branches.some((branch) => acceptsType(branch, decoded));
      hasDecoded ||= isAccepted;
      return isAccepted ? decodeValue(decoded, branches) : value;
    }
    if (Array.isArray(value)) {
      return value.map((item, index) =>
        decodeValue(
          item,
          branches.map((branch) => getItemSchema(branch, index)),
        ),
      );
    }
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, child = null]) => [
        key,
        decodeValue(
          child,
          branches.map((branch) => getPropertySchema(branch, key)),
        ),
      ]),
    );
  }
  const output = decodeValue(input, [root]);
  return hasDecoded ? output : input;
}

/** Expands references and combinators. `allOf` is treated as a union, which can only prevent a conversion. */
function getBranches(schemas: Subschema[], root: JsonObject): JsonObject[] {
  const branches: JsonObject[] = [];
  const queue = new Set(schemas);
  for (const schema of queue) {
    if (!isJsonObject(schema)) continue;
    const target = typeof schema.$ref === 'string' ? [resolveLocalReference(root, schema.$ref) ?? {}] : [];
    const children = [target, schema.anyOf ?? [], schema.oneOf ?? [], schema.allOf ?? []].flat();
    for (const child of children) queue.add(child === true ? {} : child);
    if (children.length === 0 || 'type' in schema || 'properties' in schema) branches.push(schema);
  }
  return branches;
}

function acceptsType(schema: JsonObject, value: JsonValue): boolean {
  const constants = schema.const === undefined ? schema.enum : [schema.const];
  const constantTypes = Array.isArray(constants) ? constants.map(getJsonType) : undefined;
  const types = schema.type === undefined ? constantTypes : [schema.type].flat();
  return types?.some((type) => (type === 'integer' ? 'number' : type) === getJsonType(value)) ?? true;
}

function getJsonType(value: JsonValue): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

function getItemSchema({ prefixItems, items }: JsonObject, index: number): Subschema {
  if (Array.isArray(items)) return items[index];
  return Array.isArray(prefixItems) && index < prefixItems.length ? prefixItems[index] : items;
}

function getPropertySchema(
  { properties, patternProperties, additionalProperties }: JsonObject,
  key: string,
): Subschema {
  if (isJsonObject(properties) && Object.hasOwn(properties, key)) return properties[key];
  return patternProperties === undefined ? additionalProperties : undefined;
}

/** Returns undefined if `text` is not JSON, encodes null, or holds an integer that parsing would round. */
function parseExactJson(text: string): JsonValue | undefined {
  try {
    const value: JsonValue = JSON.parse(text);
    return value === null || isTooDeep(value) || findInexactInteger(text) !== undefined ? undefined : value;
  } catch {
    return undefined;
  }
}
