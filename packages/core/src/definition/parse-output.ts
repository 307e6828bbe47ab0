import { isDeepStrictEqual } from 'node:util';
import { getErrorMessage } from '../base/errors.ts';
import { findInexactInteger } from '../base/inexact-integers.ts';
import type { JsonValue } from '../base/json.ts';
import type { Parsed } from '../contracts/schema.ts';
import { isTooDeep } from '../base/json-serialization.ts';
import type { CompiledSchema } from '../schemas/compile-schema.ts';

type ParsedOutput = Parsed<{ typed: unknown; storable: JsonValue; isPlain: boolean }>;

/** Parses an answer. `typed` is the schema's output, and `storable` is `typed` if that is plain JSON, or else the raw JSON. */
export async function parseOutput(
  schema: CompiledSchema,
  { text, lastText }: { text: string; lastText?: string },
): Promise<ParsedOutput> {
  const whole = await parseText(schema, text);
  const last = whole.ok || lastText === undefined ? undefined : await parseText(schema, lastText);
  return last?.ok ? last : whole;
}

async function parseText(schema: CompiledSchema, text: string): Promise<ParsedOutput> {
  // A local model may write its reasoning as text, before the answer.
  const body = text.replace(/^\s*<(think|thinking)>.*?<\/\1>/s, '').trim();
  const fenced = body.startsWith('```') && body.endsWith('```');
  const source = fenced ? body.slice(body.indexOf('\n') + 1, -3) : body;
  let value: JsonValue;
  try {
    value = JSON.parse(source);
  } catch (error) {
    return { ok: false, problem: `The answer is not JSON: ${getErrorMessage(error)}` };
  }
  if (isTooDeep(value)) return { ok: false, problem: 'The JSON is nested too deeply.' };
  const inexact = findInexactInteger(source);
  if (inexact) {
    const problem = `The integer ${inexact.slice(0, 40)} is beyond 2^53 and would be rounded. Write it as a string.`;
    return { ok: false, problem };
  }
  const parsed = await schema.parse(JSON.parse(source));
  if (!parsed.ok) return parsed;
  const plain = toPlainJson(parsed.value);
  const isPlain = plain !== undefined;
  return { ok: true, value: { typed: parsed.value, storable: isPlain ? plain : value, isPlain } };
}

function toPlainJson(value: unknown): JsonValue | undefined {
  try {
    const copy: JsonValue = JSON.parse(JSON.stringify(value));
    return isDeepStrictEqual(copy, value) ? copy : undefined;
  } catch {
    return undefined;
  }
}
