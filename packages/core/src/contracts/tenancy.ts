import * as v from 'valibot';
import { describeType } from '../base/errors.ts';
import { isJsonObject, isPlainData, type JsonObject } from '../base/json.ts';
import { parseOptions } from '../base/parse-options.ts';

const MAX_TENANT_ID_CHARS = 256;
const MAX_TITLE_CHARS = 1_000;
const MAX_METADATA_KEYS = 64;
const MAX_METADATA_BYTES = 16 * 1024;

/** The title and metadata by which a host displays and filters sessions. */
export interface SessionLabels {
  title?: string;
  metadata?: JsonObject;
}

/** The labels that a listing shows. Their secrets are redacted. */
export interface ListedLabels extends SessionLabels {
  /** The first 120 characters of the first user message. */
  firstMessage?: string;
  /** The id of the session that this session was forked from. */
  forkedFrom?: string;
}

function createTextSchema(maxChars: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(({ input }) => `must be a string; received ${describeType(input)}.`),
    v.maxLength(maxChars, ({ received }) => `must be at most ${maxChars} characters long; received ${received}.`),
  );
}

/** Returns why `metadata` cannot be stored unchanged, or undefined if it can. It stops at the size limit. */
function findMetadataProblem(metadata: unknown): string | undefined {
  if (!isJsonObject(metadata)) return `must be a plain object; received ${describeType(metadata)}.`;
  const keyCount = Object.keys(metadata).length;
  if (keyCount > MAX_METADATA_KEYS) return `must have at most ${MAX_METADATA_KEYS} keys; received ${keyCount}.`;
  const sizeProblem = `must be at most ${MAX_METADATA_BYTES} bytes of JSON; received more.`;
  const values: unknown[] = [metadata];
  for (const value of values) {
    const isContainer = isPlainData(value);
    if (!isContainer && !isJsonPrimitive(value))
      return `must contain only JSON values; received ${describeType(value)}.`;
    const children = isContainer ? Object.values(value) : [];
    // Each value takes at least a byte. The limit also stops the traversal of a cyclic object.
    if (values.length + children.length > MAX_METADATA_BYTES / 2) return sizeProblem;
    values.push(...children);
  }
  return Buffer.byteLength(JSON.stringify(metadata)) > MAX_METADATA_BYTES ? sizeProblem : undefined;
}

function isJsonPrimitive(value: unknown): boolean {
  return value === undefined || value === null || Number.isFinite(value) || /^(string|boolean)$/.test(typeof value);
}

export const tenantIdSchema: v.GenericSchema<string> = v.pipe(
  createTextSchema(MAX_TENANT_ID_CHARS),
  v.regex(/^[^\p{Cc}\p{Cs}]+$/u, 'must not be empty or contain control characters.'),
);

export const tenantIdOption = v.optional(tenantIdSchema);

const misspeltTenantId = v.optional(v.never('is not read. Name the property "tenantId".'));
/** The tenant of a target. Targets may have unknown keys, so a misspelt `tenantId` would skip the tenant check. */
export const targetTenantEntries = {
  tenantId: tenantIdOption,
  tenantID: misspeltTenantId,
  tenantid: misspeltTenantId,
  tenant_id: misspeltTenantId,
};

export const labelSchemas = {
  title: v.optional(createTextSchema(MAX_TITLE_CHARS)),
  metadata: v.optional(
    v.custom<JsonObject>(
      (metadata) => findMetadataProblem(metadata) === undefined,
      ({ input }) => findMetadataProblem(input) ?? '',
    ),
  ),
};

/** The tenant and the labels of a session that is being created or opened. It ignores other keys. */
export const sessionAttributes = v.object({ tenantId: tenantIdOption, ...labelSchemas });

export type SessionAttributes = v.InferInput<typeof sessionAttributes>;

/** Returns the valid `tenantId`, `title` and `metadata` of `options`, or throws `INPUT_INVALID`. */
export function parseAttributes(options: unknown, subject: string): SessionAttributes {
  return parseOptions(sessionAttributes, options, subject, 'INPUT_INVALID');
}

const tenantScope = v.object(targetTenantEntries, 'must be an object.');

/** Returns the valid `tenantId` of `target`, or throws `INPUT_INVALID`. */
export function parseTenantId(target: unknown, subject = 'The target'): string | undefined {
  return parseOptions(tenantScope, target, subject, 'INPUT_INVALID').tenantId;
}
