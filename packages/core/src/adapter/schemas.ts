// Each API accepts a subset of JSON Schema. Arguments are validated against the original, so a looser copy is safe.
import type { JsonObject, JsonValue } from '../base/json.ts';
import { isJsonObject } from '../base/json.ts';

const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const SUBSCHEMA_KEYS = [
  ['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ['anyOf', 'oneOf', 'allOf', 'not', 'if', 'then', 'else'],
].flat();
const EXCLUSIVE_BOUNDS = [
  ['exclusiveMinimum', 'minimum'],
  ['exclusiveMaximum', 'maximum'],
] as const;
const MAX_ROOT_DEPTH = 8;

/** Returns a copy of `schema` with `transform` applied to every subschema, innermost first. */
export function mapSchema(schema: JsonObject, transform: (schema: JsonObject) => JsonObject): JsonObject {
  const mapValue = (value: JsonValue): JsonValue => {
    if (Array.isArray(value)) return value.map(mapValue);
    return isJsonObject(value) ? mapSchema(value, transform) : value;
  };
  const { $schema: _dialect, ...copy } = schema;
  for (const key of SUBSCHEMA_KEYS) if (copy[key] !== undefined) copy[key] = mapValue(copy[key]);
  for (const key of SCHEMA_MAPS) {
    const members = copy[key];
    if (!isJsonObject(members)) continue;
    copy[key] = Object.fromEntries(Object.entries(members).map(([name, member]) => [name, mapValue(member ?? {})]));
  }
  return transform(copy);
}

/** Converts `schema` to draft 2020-12 with a plain object at the root. Returns undefined if it allows no object. */
export function toToolParameters(schema: JsonObject): JsonObject | undefined {
  const root = mapSchema(schema, (original) => {
    const node = upgradeSchemaNode(original);
    // OpenAI and Gemini reject an array schema without `items`.
    return node.type === 'array' && !node.items ? { ...node, items: {} } : node;
  });
  return flattenSchema(root, root, 0);
}

/** Rewrites the keywords of drafts 3 to 7 that are invalid in draft 2020-12. Subschemas are not visited. */
function upgradeSchemaNode({ additionalItems, ...node }: JsonObject): JsonObject {
  if (Array.isArray(node.items)) {
    if (node.items.length > 0) node.prefixItems = node.items;
    if (additionalItems === false) node.maxItems ??= node.items.length;
    node.items = additionalItems;
  }
  for (const [exclusiveKey, inclusiveKey] of EXCLUSIVE_BOUNDS) {
    if (typeof node[exclusiveKey] !== 'boolean') continue;
    const isExclusive = node[exclusiveKey];
    node[exclusiveKey] = isExclusive ? node[inclusiveKey] : undefined;
    if (isExclusive) delete node[inclusiveKey];
  }
  if (typeof node.required === 'boolean') delete node.required;
  if (typeof node.$ref === 'string') node.$ref = node.$ref.replace(/\/items\/(?=\d+(?:\/|$))/g, '/prefixItems/');
  if (typeof node.$id === 'string' && node.$id.startsWith('#')) {
    if (/^#[A-Za-z_][\w.-]*$/.test(node.$id)) node.$anchor = node.$id.slice(1);
    delete node.$id;
  }
  return node;
}

function flattenSchema(schema: JsonValue | undefined, root: JsonObject, depth: number): JsonObject | undefined {
  if (!isJsonObject(schema) || depth > MAX_ROOT_DEPTH) return undefined;
  const { $ref, allOf, anyOf, oneOf, not: _not, enum: _enum, ...own } = schema;
  if (own.type !== undefined && ![own.type].flat().includes('object')) return undefined;
  const flattenBranches = (branches: (JsonValue | undefined)[]): JsonObject[] =>
    branches.map((branch) => flattenSchema(branch, root, depth + 1)).filter((branch) => branch !== undefined);
  const choices = [...toArray(anyOf), ...toArray(oneOf)];
  const alternatives = flattenBranches(choices);
  if (choices.length > 0 && alternatives.length === 0) return undefined;
  const all = [own, ...flattenBranches([...toArray(allOf), resolveReference($ref, root)])];

  const variants = new Map<string, Map<string, JsonValue>>();
  for (const { properties } of [...all, ...alternatives]) {
    for (const [name, variant = {}] of Object.entries(isJsonObject(properties) ? properties : {})) {
      variants.set(name, (variants.get(name) ?? new Map<string, JsonValue>()).set(JSON.stringify(variant), variant));
    }
  }
  const properties = [...variants].map(([name, kinds]) => {
    const list = [...kinds.values()];
    return [name, list.length === 1 ? list[0] : { anyOf: list }] as const;
  });
  const requiredByAll = toArray(alternatives[0]?.required).filter((name) =>
    alternatives.every((branch) => toArray(branch.required).includes(name)),
  );
  const required = [...new Set([...all.flatMap((branch) => toArray(branch.required)), ...requiredByAll])];
  return {
    ...own,
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}

export function toArray(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

function resolveReference(reference: JsonValue | undefined, root: JsonObject): JsonValue | undefined {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return undefined;
  const path = reference.slice(2).split('/');
  return path.reduce<JsonValue | undefined>((node, key) => (isJsonObject(node) ? node[key] : undefined), root);
}
