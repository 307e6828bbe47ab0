import { stringify } from 'safe-stable-stringify';
import { SdkError } from '../base/errors.ts';
import { MODEL_SETTING_NAMES, type RequestSettings } from '../contracts/inputs.ts';
import type { Schema } from '../contracts/schema.ts';
import { type CompiledSchema, compileSchema, isStandardSchema } from '../schemas/compile-schema.ts';
import { findSchemaCode } from '../schemas/schema-code.ts';
import type { SessionState } from '../state/state.ts';

/** Throws `SCHEMA_INVALID` if `schema` cannot be a request's `outputFormat`. */
export function compileRequestSchema(schema: Schema): CompiledSchema {
  return compileSchema(schema, 'The "outputFormat" of the request');
}

/** Throws `SCHEMA_INVALID` if a process that has only the JSON Schema of `outputFormat` would skip a part of it. */
export function assertSchemaLoggable(outputFormat: Schema | undefined): void {
  const code = outputFormat && isStandardSchema(outputFormat) ? findSchemaCode(outputFormat) : undefined;
  if (code === undefined) return;
  throw new SdkError(
    'SCHEMA_INVALID',
    `send(): "outputFormat" uses "${code}", which JSON Schema cannot enforce, and a sent request stores only its JSON ` +
      'Schema. Remove it and parse "output" yourself, or set the schema as the "outputFormat" of an agent.',
  );
}

/** Converts a request's options to their logged form, which is `undefined` if none is set. */
export function toRequestSettings({
  outputFormat,
  ...options
}: Omit<RequestSettings, 'outputSchema'> & { outputFormat?: Schema }): RequestSettings | undefined {
  if (outputFormat !== undefined) return { ...options, outputSchema: compileRequestSchema(outputFormat).jsonSchema };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

/** Returns the name of an option whose value in `settings` differs from its value in the open request. */
export function findChangedSetting(
  { request }: SessionState,
  settings: RequestSettings | undefined,
): string | undefined {
  if (!settings || !request) return undefined;
  const name = MODEL_SETTING_NAMES.find(
    (each) => settings[each] !== undefined && stringify(settings[each]) !== stringify(request.input.settings?.[each]),
  );
  return name === 'outputSchema' ? 'outputFormat' : name;
}
