import * as v from 'valibot';

// Tool and parameter descriptions are part of an agent's fingerprint. Rewording one makes every stored session that
// has the tool fail `resumeAgentRun` with a definition change.

/** Adds the `description` that the model sees to `schema`. */
export function describeParameter<Input, Output>(
  schema: v.GenericSchema<Input, Output>,
  description: string,
): v.GenericSchema<Input, Output> {
  return v.pipe(schema, v.description(description));
}

/** Creates the schema of an optional integer parameter of at least `minimum`. */
export function createCountParameter(
  description: string,
  minimum = 0,
): v.OptionalSchema<v.GenericSchema<number>, undefined> {
  return v.optional(v.pipe(v.number(), v.integer(), v.minValue(minimum), v.description(description)));
}
