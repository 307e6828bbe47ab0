import { stringify } from 'safe-stable-stringify';
import type { Schema } from '../contracts/schema.ts';
import { compileRequestSchema } from '../log/request-settings.ts';
import type { RequestState } from '../state/state.ts';
import { type CompiledSchema, isStandardSchema } from '../schemas/compile-schema.ts';
import type { AgentRuntime } from './runtime.ts';

/** Returns the schema of a request's answer. `outputFormat` is the request's own option, if this process received it. */
export function getOutputSchema(
  agent: AgentRuntime,
  { input }: RequestState,
  outputFormat: Schema | undefined,
): CompiledSchema | undefined {
  const jsonSchema = input.settings?.outputSchema;
  if (!jsonSchema) return agent.output;
  // A library's schema also has checks and transforms, which the log cannot hold.
  const supplied = outputFormat && isStandardSchema(outputFormat) ? compileRequestSchema(outputFormat) : undefined;
  // A schema that was supplied on resume may be another request's.
  const { parse } =
    supplied && stringify(supplied.jsonSchema) === stringify(jsonSchema) ? supplied : compileRequestSchema(jsonSchema);
  return { jsonSchema, parse };
}
