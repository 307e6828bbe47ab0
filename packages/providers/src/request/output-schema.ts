// Constrained decoding supports a smaller subset of JSON Schema than tool definitions do, and it differs by vendor.
import type { JsonObject, JsonValue } from '@longhaul/core';
import { mapSchema, toArray, toToolParameters } from '@longhaul/core/adapter';
import { isJsonObject } from '@longhaul/core/internal';

type Vendor = 'anthropic' | 'openai';
type Totals = Record<'optional' | 'unions' | 'members' | 'literals' | 'depth', number>;

/** Each vendor's maximum counts for one schema. */
const LIMITS: Record<Vendor, Totals> = {
  anthropic: { optional: 24, unions: 16, members: Infinity, literals: Infinity, depth: Infinity },
  openai: { optional: 0, unions: Infinity, members: 5_000, literals: 1_000, depth: 10 },
};
const ENFORCED = ['type', 'properties', 'required', 'additionalProperties', 'items', 'enum', 'const', 'anyOf'];
const UNENFORCEABLE = ['$ref', 'allOf', 'not', 'if', 'patternProperties', 'prefixItems'];

/**
 * Converts `schema` for constrained decoding: objects are closed, and other constraints move into descriptions.
 * Returns undefined if the result would exclude a valid answer, as for a dictionary, or exceed the vendor's limits.
 */
export function toEnforceableSchema(schema: JsonObject, vendor: Vendor): JsonObject | undefined {
  const totals: Totals = { optional: 0, unions: 0, members: 0, literals: 0, depth: 0 };
  let enforceable = schema.type === 'object';
  const closed = mapSchema(schema, (node) => {
    enforceable &&= canEnforce(node, vendor);
    const members = getProperties(node);
    totals.members += members.length;
    totals.optional += members.filter(([name]) => !toArray(node.required).includes(name)).length;
    totals.unions += Number(Boolean(node.anyOf ?? node.oneOf) || Array.isArray(node.type));
    totals.literals += toArray(node.enum).length;
    return closeSchema(node, vendor);
  });
  totals.depth = measureDepth(closed);
  const limits: Record<string, number> = LIMITS[vendor];
  return enforceable && Object.entries(totals).every(([key, total]) => total <= (limits[key] ?? 0))
    ? closed
    : undefined;
}

function canEnforce(node: JsonObject, vendor: Vendor): boolean {
  if (UNENFORCEABLE.some((key) => key in node)) return false;
  const choices = node.anyOf ?? node.oneOf;
  if (choices) {
    const alone = !(node.anyOf && node.oneOf) && !ENFORCED.some((key) => key !== 'anyOf' && key in node);
    return alone && toArray(choices).every(isJsonObject);
  }
  const literals = getLiterals(node);
  if (literals) return literals.length > 0 && !literals.some((value) => value instanceof Object);
  const types = [node.type].flat();
  // Anthropic's SDK never sends `items` together with a list of types, so the API may reject the combination.
  if (types.includes('array') && (!isJsonObject(node.items) || (vendor === 'anthropic' && types.length > 1)))
    return false;
  if (!types.includes('object')) return node.type !== undefined;
  const members = getProperties(node);
  const declared = toArray(node.required).every((name) => members.some(([member]) => member === name));
  return (
    members.length > 0 && declared && !node.additionalProperties && members.every(([, each]) => isJsonObject(each))
  );
}

function closeSchema({ oneOf, description, ...node }: JsonObject, vendor: Vendor): JsonObject {
  if (oneOf) node.anyOf = oneOf;
  if ([node.type].flat().includes('object')) node.additionalProperties = false;
  const literals = getLiterals(node);
  // OpenAI requires `type` with `enum` and `const`; Anthropic's SDK omits it.
  if (literals && vendor === 'anthropic') delete node.type;
  else if (literals) {
    const types = [...new Set(literals.map((value) => (value === null ? 'null' : typeof value)))];
    node.type ??= types.length === 1 ? types[0] : types;
  }
  const entries = Object.entries(node);
  const hints = entries.filter(([key]) => !ENFORCED.includes(key));
  const notes = [description, hints.length > 0 && JSON.stringify(Object.fromEntries(hints))];
  const kept = Object.fromEntries(entries.filter(([key]) => ENFORCED.includes(key)));
  return { ...kept, description: notes.filter((note) => typeof note === 'string').join(' ') || undefined };
}

function getProperties({ properties }: JsonObject): [string, JsonValue | undefined][] {
  return Object.entries(isJsonObject(properties) ? properties : {});
}

function getLiterals(node: JsonObject): JsonValue[] | undefined {
  if (node.const !== undefined) return [node.const];
  return node.enum === undefined ? undefined : toArray(node.enum);
}

/** Returns the nesting depth of objects and arrays. */
function measureDepth(node: JsonValue | undefined): number {
  if (!isJsonObject(node)) return 0;
  const inner = [node.items, ...getProperties(node).map(([, member]) => member)].filter(isJsonObject);
  const depths = [...inner.map((each) => 1 + measureDepth(each)), ...toArray(node.anyOf).map(measureDepth)];
  return depths.reduce((deepest, depth) => Math.max(deepest, depth), 0);
}

/** Returns OpenAI's `json_schema` format, strict if possible, or undefined if the root is not an object. */
export function toOpenAiOutputFormat(schema: JsonObject | undefined): JsonObject | undefined {
  if (schema?.type !== 'object') return undefined;
  const strict = toEnforceableSchema(schema, 'openai');
  return { name: 'output', strict: strict !== undefined, schema: strict ?? toToolParameters(schema) };
}

/** Returns `system`, followed by an instruction to answer in `schema` if one is given. */
export function appendSchemaInstruction(
  system: string | undefined,
  schema: JsonObject | undefined,
): string | undefined {
  const instruction =
    schema && `Give your final answer as JSON alone, matching this JSON Schema: ${JSON.stringify(schema)}`;
  return [system, instruction].filter((text) => text?.trim()).join('\n\n') || undefined;
}
