import { type RequestPolicy } from '../contracts/request-options.ts';
import type { PolicyNames } from '../contracts/durable-events.ts';
import { computeDigest } from '../definition/fingerprint.ts';
import { compileRequestSchema } from '../log/request-settings.ts';
import { isStandardSchema } from '../schemas/compile-schema.ts';
import { findSchemaCode } from '../schemas/schema-code.ts';

/** Returns the names under which `policy` is logged, or `undefined` if it is empty. */
export function getPolicyNames({ guardrails = [], stop, outputFormat }: RequestPolicy): PolicyNames | undefined {
  const names = guardrails.map(({ name, stage }) => `${stage} guardrail "${name}"`);
  if (stop) names.push('turnPolicy.stop');
  if (outputFormat && isStandardSchema(outputFormat)) {
    const { jsonSchema } = compileRequestSchema(outputFormat);
    if (findSchemaCode(outputFormat))
      names.push(`outputFormat (JSON Schema ${computeDigest(jsonSchema).slice(0, 15)})`);
  }
  return names.length > 0 ? names : undefined;
}
