import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import type { ErrorCode } from './error-codes.ts';
import { SdkError } from './errors.ts';

/** Returns ` Did you mean "x"?` if an entry of `known` is similar to `name`, and otherwise an empty string. */
export function suggestName(name: string, known: readonly string[]): string {
  const nearest = known.length > 0 ? closest(name.slice(0, 100), known) : undefined;
  const isClose = nearest && distance(name.slice(0, 100), nearest) <= Math.max(2, nearest.length / 2);
  return isClose ? ` Did you mean "${nearest}"?` : '';
}

/** Maps option names of other agent libraries to Longhaul's, which edit distance cannot suggest. */
const OPTION_SYNONYMS = new Map([
  ['instructions', 'systemPrompt'],
  ['system', 'systemPrompt'],
  ['name', 'id'],
  ['store', 'durableEventStore'],
  ['checkpointer', 'durableEventStore'],
  ['outputType', 'outputFormat'],
  ['inputSchema', 'parameters'],
  ['schema', 'parameters'],
  ['needsApproval', 'kind'],
  ['threadId', 'sessionId'],
  ['abortSignal', 'signal'],
]);

function suggestOption(name: string, known: string[]): string {
  const synonym = OPTION_SYNONYMS.get(name);
  if (synonym && known.includes(synonym)) return ` Did you mean "${synonym}"?`;
  return name === 'apiKey' && known.includes('provider') ? ' Put it in "provider".' : suggestName(name, known);
}

/** Like `v.strictObject`, with messages that name a missing option and suggest a name for an unknown one. */
export function createOptionsSchema<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, (issue) => {
    if (issue.expected === 'never') return `is not known.${suggestOption(String(issue.input), Object.keys(entries))}`;
    return issue.expected === 'Object' ? 'must be an object.' : 'is required.';
  });
}

/** Creates a schema that accepts any function. */
export function createCallbackSchema<Callback>(): v.GenericSchema<Callback> {
  return v.custom<Callback>((value) => typeof value === 'function', 'must be a function.');
}

/** Creates a schema that accepts, without copying it, an object that has all of `methods`. */
export function createPortSchema<Port>(label: string, ...methods: string[]): v.GenericSchema<Port> {
  return v.custom<Port>(
    (value) => value instanceof Object && methods.every((name) => typeof Reflect.get(value, name) === 'function'),
    `must be ${label}.`,
  );
}

/** Like `v.array`, but its type also accepts a readonly array. */
export function createArraySchema<Item>(
  item: v.GenericSchema<Item, unknown>,
): v.GenericSchema<readonly Item[], unknown> {
  return v.array(item);
}

/** Creates an optional entry of type `Value` that accepts anything, because the code that uses it validates it. */
export function createUncheckedOption<Value>(): v.OptionalSchema<v.GenericSchema<Value>, undefined> {
  return v.optional(v.custom<Value>(() => true));
}

/** The type of the options that `Schema` accepts. The doc comment of each entry carries over to its property. */
export type InferOptions<Schema extends v.GenericSchema> = v.InferInput<Schema>;

/** An integer of at least 1. */
export const positiveInteger: v.GenericSchema<number> = v.pipe(v.number(), v.integer(), v.minValue(1));

/** Parses `value`, or throws an error that names `subject` and the invalid option. The value may be a secret, so it is omitted. */
export function parseOptions<const Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  subject: string,
  code: ErrorCode = 'CONFIG_INVALID',
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true, message: describeIssue });
  if (result.success) return result.output;
  const [issue] = result.issues;
  if ([issue, ...(issue.path ?? [])].some(({ input }) => input instanceof Promise)) {
    const keys = issue.path?.slice(0, issue.path.findIndex(({ value }) => value instanceof Promise) + 1) ?? [];
    const name = keys.length > 0 ? `"${keys.map(({ key }) => String(key)).join('.')}"` : 'the argument';
    throw new SdkError(code, `${subject}: ${name} is a promise; expected its resolved value. Add "await".`);
  }
  const path = v.getDotPath(issue);
  throw new SdkError(code, `${subject}: ${path ? `"${path}" ` : ''}${issue.message}`);
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.expected === 'Array') return 'must be an array.';
  return issue.expected ? `must be ${issue.expected}.` : `is not a valid ${issue.type.replaceAll('_', ' ')}.`;
}
