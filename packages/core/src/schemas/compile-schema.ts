import type { Schema as ValidatorSchema, Validator } from '@cfworker/json-schema';
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import { getErrorMessage, SdkError } from '../base/errors.ts';
import type { Awaitable, JsonObject } from '../base/json.ts';
import type { JsonSchema, Parsed, Schema } from '../contracts/schema.ts';
import { normalizeJsonSchema } from './normalize-json-schema.ts';

export interface CompiledSchema<T = unknown> {
  jsonSchema: JsonObject;
  parse(this: void, input: unknown): Awaitable<Parsed<T>>;
}

const MAX_PROBLEMS = 10;
const ANNOTATION = /^(\$(?!ref$)|(title|description)$)/;
const CONSTRAINT = /^(type|\$ref|enum|const|items|required|not|if|(any|one|all)Of|\w*[pP]roperties)$/;
const JSON_TYPES = new Set(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);

/** Returns the JSON Schema to show a model, and a parser for the model's output. */
export function compileSchema(schema: Schema, subject: string): CompiledSchema {
  try {
    return isStandardSchema(schema) ? compileStandardSchema(schema) : compileJsonSchema(schema);
  } catch (cause) {
    throw new SdkError('SCHEMA_INVALID', `${subject} cannot be used as a JSON Schema: ${getErrorMessage(cause)}`, {
      cause,
    });
  }
}

export function isStandardSchema(schema: Schema): schema is StandardSchemaV1 {
  return schema instanceof Object && '~standard' in schema;
}

function compileStandardSchema(schema: StandardSchemaV1): CompiledSchema {
  const { $schema: _dialect, ...jsonSchema } = convertToJsonSchema(schema);
  const toParsed = (result: StandardSchemaV1.Result<unknown>): Parsed<unknown> => {
    if (!result.issues) return { ok: true, value: result.value };
    return createFailure(
      result.issues.map(({ path = [], message }) => {
        const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
        return keys.length > 0 ? `${keys.join('.')}: ${message}` : message;
      }),
    );
  };
  return {
    jsonSchema,
    parse(input) {
      const result = schema['~standard'].validate(input);
      return result instanceof Promise ? result.then(toParsed) : toParsed(result);
    },
  };
}

// Both converters return JSON Schema, under types that are looser than `JsonObject`.
function convertToJsonSchema(schema: StandardSchemaV1): JsonObject {
  const standard: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> = schema['~standard'];
  if (standard.jsonSchema) return standard.jsonSchema.input({ target: 'draft-2020-12' }) as JsonObject;
  if (standard.vendor !== 'valibot') {
    const advice = standard.vendor === 'zod' ? "Import the latest zod 4 from 'zod'" : 'Use valibot or zod 4';
    throw new Error(`this ${standard.vendor} schema has no JSON Schema converter. ${advice}, or give JSON Schema.`);
  }
  return toJsonSchema(schema as GenericSchema, {
    target: 'draft-2020-12',
    typeMode: 'input',
    // A valibot check or `trim` action has no JSON Schema form, but still runs when parsing. A type with no JSON form
    // is an error.
    overrideAction: ({ errors, jsonSchema }) => (errors ? jsonSchema : undefined),
  }) as JsonObject;
}

function compileJsonSchema(schema: JsonSchema): CompiledSchema {
  if (typeof schema !== 'object' || schema === null || Array.isArray(schema))
    throw new Error(`expected an object; received ${schema === null ? 'null' : typeof schema}.`);
  const text = JSON.stringify(schema, refuseLibrarySchema);
  const jsonSchema: JsonObject = JSON.parse(text);
  assertHasKeywords(jsonSchema);
  // The model is shown the schema as it was written. Normalization and the validator both mutate this copy.
  const validatorSchema: JsonObject & ValidatorSchema = JSON.parse(text);
  normalizeJsonSchema(validatorSchema);
  assertValidTypes(validatorSchema);
  const dialect = /draft-0[467]/.test(JSON.stringify(jsonSchema.$schema ?? '')) ? '7' : '2020-12';
  let validator: Validator | undefined;
  return {
    jsonSchema,
    async parse(input) {
      validator ??= new (await loadValidator())(validatorSchema, dialect, false);
      const { valid, errors } = validator.validate(input);
      if (valid) return { ok: true, value: input };
      return createFailure(errors.map(({ instanceLocation, error }) => `${instanceLocation}: ${error}`));
    },
  };
}

// Loaded at the first call, to keep `import 'longhaul'` fast. The promise is cached because each `import()` may take
// an event loop iteration, which would split that turn's commit in two.
let loadedValidator: Promise<typeof Validator> | undefined;
const loadValidator = (): Promise<typeof Validator> =>
  (loadedValidator ??= import('@cfworker/json-schema').then((library) => library.Validator));

/** Serializing a library's schema would lose its checks. The result of `z.toJSONSchema()`, which has `$schema`, is exempt. */
function refuseLibrarySchema(key: string, value: Schema): Schema {
  if (!isStandardSchema(value) || '$schema' in value) return value;
  throw new Error(
    `it is a plain object with a library's schema at "${key}". Wrap the fields in that library's object().`,
  );
}

/** Bare fields, as in `{ orderId: { type: 'string' } }`, make a valid schema that accepts anything. */
function assertHasKeywords(schema: JsonObject): void {
  const keys = Object.keys(schema).filter((key) => !ANNOTATION.test(key));
  if (keys.length === 0 || keys.some((key) => CONSTRAINT.test(key))) return;
  throw new Error(`"${keys[0]}" is not a keyword. Put fields in { type: 'object', properties: { ... } }.`);
}

/** The validator accepts any object as a schema, so common errors are detected here. */
function assertValidTypes(schema: ValidatorSchema | boolean): void {
  if (typeof schema === 'boolean') return;
  if (typeof schema !== 'object' || schema === null)
    throw new Error(`${JSON.stringify(schema)} is not a schema; expected an object or a boolean.`);
  for (const type of [schema.type ?? []].flat()) {
    if (!JSON_TYPES.has(type))
      throw new Error(
        `${JSON.stringify(type)} is not a JSON type; "type" must be one of ${[...JSON_TYPES].join(', ')}.`,
      );
  }
  const { properties = {}, items = [], anyOf = [], oneOf = [], allOf = [] } = schema;
  for (const child of [Object.values(properties), items, anyOf, oneOf, allOf].flat()) assertValidTypes(child);
}

function createFailure(problems: string[]): Parsed<never> {
  return { ok: false, problem: problems.slice(0, MAX_PROBLEMS).join('; ') };
}
