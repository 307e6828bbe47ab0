import { isJsonObject, type JsonObject, type JsonValue } from '../base/json.ts';
import { resolveLocalReference } from './schema-references.ts';
import { toUnicodePattern } from './unicode-pattern.ts';

const SUBSCHEMA_KEYWORD =
  /^((any|one|all)Of|(prefix|additional|unevaluated)Items|items|contains|(additional|unevaluated)Properties|propertyNames|not|if|then|else)$/;
const SUBSCHEMA_MAP_KEYWORD = /^(properties|patternProperties|\$defs|definitions|dependencies|dependentSchemas)$/;
const BOUND_KEYWORDS = [
  ['exclusiveMinimum', 'minimum'],
  ['exclusiveMaximum', 'maximum'],
] as const;
/** The base URI for resolving relative `$id`s. It is never fetched. */
const DEFAULT_BASE_URI = 'https://schema.invalid/';

/**
 * Rewrites `root` in place, for the validator alone, so that schemas from older drafts, OpenAPI and code generators
 * keep their meaning. Throws on an invalid pattern, and on a `$ref` without a target.
 */
export function normalizeJsonSchema(root: JsonObject): void {
  const visited = new Set<JsonObject>();
  const ids = new Set<string>();
  const references: { reference: string; resource: JsonObject; baseUri: string }[] = [];
  let hasAnchors = false;

  function visitSchema(schema: JsonValue | undefined, resource: JsonObject, baseUri: string): void {
    if (!isJsonObject(schema) || visited.has(schema)) return;
    visited.add(schema);
    normalizeKeywords(schema);
    hasAnchors ||= '$anchor' in schema || '$dynamicAnchor' in schema;
    const ownUri = registerId(schema, baseUri, ids);
    const scope = ownUri === undefined ? { resource, baseUri } : { resource: schema, baseUri: ownUri };
    if (typeof schema.$ref === 'string') references.push({ reference: schema.$ref, ...scope });
    for (const child of getSubschemas(schema)) visitSchema(child, scope.resource, scope.baseUri);
  }

  visitSchema(root, root, DEFAULT_BASE_URI);
  // A target may be under an unknown keyword, such as OpenAPI's `components`, and may add references of its own.
  for (const { reference, resource, baseUri } of references) {
    const target = resolveLocalReference(resource, reference);
    // With ids or anchors, only the validator can resolve every reference.
    if (target === undefined && ids.size === 0 && !hasAnchors) throw new Error(`$ref "${reference}" has no target.`);
    visitSchema(target, resource, baseUri);
  }
  for (const schema of visited) if (schema.nullable === true) allowNull(schema);
}

function getSubschemas(schema: JsonObject): (JsonValue | undefined)[] {
  return Object.entries(schema).flatMap(([keyword, value]) => {
    if (SUBSCHEMA_KEYWORD.test(keyword)) return value;
    return SUBSCHEMA_MAP_KEYWORD.test(keyword) && isJsonObject(value) ? Object.values(value) : [];
  });
}

function normalizeKeywords(schema: JsonObject): void {
  // Go and Java generators write null for an absent keyword.
  for (const [keyword, value] of Object.entries(schema))
    if (value === null && keyword !== 'const') delete schema[keyword];
  // `format` is an annotation, and a boolean `required` is from draft-03.
  delete schema.format;
  if (!Array.isArray(schema.required)) delete schema.required;
  // Draft-04's boolean exclusive bounds are converted to numbers below, which the draft-04 dialect would misread.
  if (typeof schema.$schema === 'string' && schema.$schema.includes('draft-04')) {
    schema.$schema = 'http://json-schema.org/draft-07/schema#';
  }
  for (const [exclusiveKeyword, inclusiveKeyword] of BOUND_KEYWORDS) {
    const isExclusive = schema[exclusiveKeyword];
    if (typeof isExclusive === 'boolean') schema[exclusiveKeyword] = isExclusive ? schema[inclusiveKeyword] : undefined;
  }
  if (typeof schema.pattern === 'string') schema.pattern = toUnicodePattern(schema.pattern);
  if (isJsonObject(schema.patternProperties)) {
    const entries = Object.entries(schema.patternProperties);
    schema.patternProperties = Object.fromEntries(entries.map(([key, child]) => [toUnicodePattern(key), child]));
  }
}

/**
 * Returns the URI of the resource that `schema` starts, if it does. A repeated `$id`, which TypeBox writes for a reused
 * type, is made unique: references to it then resolve to its first occurrence.
 */
function registerId(schema: JsonObject, baseUri: string, ids: Set<string>): string | undefined {
  const keyword = '$id' in schema ? '$id' : 'id';
  const id = schema[keyword];
  if (typeof id !== 'string' || id === '' || !URL.canParse(id, baseUri)) return undefined;
  const url = new URL(id, baseUri);
  const isAnchor = url.hash !== '';
  if (!isAnchor) url.hash = '';
  if (!isAnchor && ids.has(url.href)) {
    url.search = `duplicate=${ids.size}`;
    schema[keyword] = `${id.replace(/[?#].*/s, '')}${url.search}`;
  }
  ids.add(url.href);
  return isAnchor ? undefined : url.href;
}

/** Implements OpenAPI's `nullable: true`. */
function allowNull(schema: JsonObject): void {
  if (schema.type !== undefined) schema.type = [schema.type, 'null'].flat();
  if (Array.isArray(schema.enum)) schema.enum.push(null);
  const applicators = Object.entries(schema).filter(([keyword]) => /^(\$ref|const|(any|one|all)Of)$/.test(keyword));
  if (applicators.length === 0) return;
  for (const [keyword] of applicators) delete schema[keyword];
  schema.anyOf = [Object.fromEntries(applicators), { type: 'null' }];
}
