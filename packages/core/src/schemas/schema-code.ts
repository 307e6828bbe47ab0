import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';

/** The fields of a zod schema's definition that can hold code. */
interface ZodDefinition {
  type: string;
  checks?: { _zod: { def: { check: string } } }[];
  fn?: unknown;
}

type FormatKeywords = { format?: string; contentEncoding?: string; pattern?: string };

const ZOD_CODE_TYPES = new Set(['pipe', 'transform', 'default', 'prefault', 'catch']);
const ZOD_CODE_CHECKS = new Set(['custom', 'overwrite', 'property']);
/** The actions that valibot classifies as transformations, although they change only the TypeScript type. */
const VALIBOT_TYPE_ACTIONS = new Set(['brand', 'flavor', 'readonly']);

/**
 * Returns the name of a check, default or transform of `schema` that its JSON Schema does not apply, or undefined if
 * there is none. `schema` must be convertible. Only valibot and zod can be inspected, so others are assumed to have one.
 */
export function findSchemaCode(schema: StandardSchemaV1): string | undefined {
  const { vendor } = schema['~standard'];
  if (vendor === 'valibot') return findValibotCode(schema as GenericSchema);
  return vendor === 'zod' ? findZodCode(schema['~standard']) : `${vendor} validation`;
}

/** The validator treats `format` and `contentEncoding` as annotations, so only an accompanying `pattern` enforces them. */
function getUnenforcedFormat({ format, contentEncoding, pattern }: FormatKeywords): string | undefined {
  return pattern === undefined ? (format ?? contentEncoding) : undefined;
}

function findValibotCode(schema: GenericSchema): string | undefined {
  let found: string | undefined;
  toJsonSchema(schema, {
    target: 'draft-2020-12',
    errorMode: 'ignore',
    overrideSchema({ valibotSchema, errors }) {
      const { default: defaultValue, pipe = [] }: { type: string; default?: unknown; pipe?: { kind: string }[] } =
        valibotSchema;
      if (defaultValue !== undefined) found ??= 'default';
      if ('fallback' in valibotSchema) found ??= 'fallback';
      if (pipe.filter(({ kind }) => kind === 'schema').length > 1) found ??= 'pipe';
      if (errors) found ??= valibotSchema.type;
      return undefined;
    },
    overrideAction({ valibotAction: { kind, type }, jsonSchema, errors }) {
      if (getUnenforcedFormat(jsonSchema)) found ??= type;
      if (kind !== 'metadata' && !VALIBOT_TYPE_ACTIONS.has(type) && (errors || kind === 'transformation'))
        found ??= type;
      return undefined;
    },
  });
  return found;
}

function findZodCode(standard: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props>): string | undefined {
  let found: string | undefined;
  const inspectSchema = ({
    zodSchema,
    jsonSchema,
  }: {
    zodSchema: { _zod: { def: ZodDefinition } };
    jsonSchema: FormatKeywords;
  }): void => {
    found ??= getUnenforcedFormat(jsonSchema);
    const { type, checks = [], fn } = zodSchema._zod.def;
    if (ZOD_CODE_TYPES.has(type)) found ??= type;
    found ??= checks.map((each) => each._zod.def.check).find((check) => ZOD_CODE_CHECKS.has(check));
    if (fn) found ??= 'custom';
  };
  standard.jsonSchema?.input({ target: 'draft-2020-12', libraryOptions: { override: inspectSchema } });
  return found;
}
