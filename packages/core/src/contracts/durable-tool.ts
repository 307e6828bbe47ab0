import type { Actor } from './permissions.ts';
import * as v from 'valibot';
import type { Awaitable, JsonValue } from '../base/json.ts';
import {
  createCallbackSchema,
  createUncheckedOption,
  type InferOptions,
  createOptionsSchema,
  positiveInteger,
} from '../base/parse-options.ts';
import type { InferSchema, Schema } from './schema.ts';
import { nonEmptyString } from './value-schemas.ts';

/** The latest time that a `Date` can hold. */
const MAX_TIME_MS = 8.64e15;

export const milliseconds = v.pipe(
  v.number('must be a number of milliseconds.'),
  v.check(
    (value) => value >= 0 && value <= MAX_TIME_MS / 2,
    ({ input }) => `must be from 0 to ${MAX_TIME_MS / 2} milliseconds; received ${input}.`,
  ),
);

/** A `Date`, or milliseconds since the epoch. */
export const timestamp = v.pipe(
  v.unknown(),
  v.transform((time) => (time instanceof Date ? time.getTime() : time)),
  milliseconds,
);

export const stepName = v.pipe(
  v.string(),
  v.regex(/^[^\p{Cc}\p{Cs}]{1,128}$/u, 'must be 1 to 128 printable characters.'),
);
export const signalName = v.pipe(
  v.string(),
  v.regex(/^[^\p{Cc}\p{Cs}]{1,256}$/u, 'must be 1 to 256 printable characters.'),
);

/** The argument of a step's function and of its `reconcile`. */
export interface StepContext {
  /** A key that is constant across the attempts of this step, and unique to the step. */
  idempotencyKey: string;
  /** Aborts when the step is cancelled or times out. */
  signal: AbortSignal;
}

/** `not_started` guarantees that the earlier attempt can never take effect. A lookup that finds nothing is `unknown`. */
export type ReconcileResult<Result = unknown> =
  { status: 'completed'; result: Result } | { status: 'not_started' | 'unknown' };

export const stepOptions = createOptionsSchema({
  /** Default `non_idempotent`. */
  sideEffect: v.optional(v.picklist(['pure', 'idempotent', 'non_idempotent'])),
  reconcile: v.optional(createCallbackSchema<(step: StepContext) => Awaitable<ReconcileResult>>()),
  /** The timeout of each attempt. Default: the tool's `timeoutMs`. */
  timeoutMs: v.optional(positiveInteger),
  /** Retries a `pure` or `idempotent` step on durable timers. Default: one attempt. */
  retry: v.optional(
    createOptionsSchema({
      /** The maximum number of attempts, including the first. */
      maxAttempts: positiveInteger,
      /** The delay before the second attempt, which doubles for each later attempt. Default 1000. */
      baseDelayMs: v.optional(milliseconds),
      /** The maximum delay between attempts. Default 3600000. */
      maxDelayMs: v.optional(milliseconds),
    }),
  ),
});

/** Options of `runStep`. */
export type StepOptions<Result = unknown> = Omit<InferOptions<typeof stepOptions>, 'reconcile'> & {
  /** After a crash or a throw inside a `non_idempotent` step, determines whether it took effect. */
  reconcile?(step: StepContext): Awaitable<ReconcileResult<Result>>;
};

/** The type of `T` after it has been stored as JSON. For example, a `Date` becomes a string. */
export type Serialized<T> = T extends JsonValue
  ? T
  : T extends { toJSON(): infer Json }
    ? Json
    : T extends object
      ? { [Key in keyof T]: Serialized<T[Key]> }
      : T;

export const sleepOptions = v.lazy((options) =>
  options instanceof Object && 'until' in options
    ? createOptionsSchema({ until: timestamp })
    : createOptionsSchema({ durationMs: milliseconds }),
);

/** `until` is a `Date`, or milliseconds since the epoch. */
export type SleepOptions = { durationMs: number } | { until: Date | number };

const timeoutEntries = {
  /** Default: no timeout. */
  timeoutMs: v.optional(milliseconds),
};
const schema = createUncheckedOption<Schema>();

export const signalWaitOptions = createOptionsSchema({ ...timeoutEntries, schema });
export const approvalOptions = createOptionsSchema({ ...timeoutEntries, reason: nonEmptyString });
export const questionOptions = createOptionsSchema({ ...timeoutEntries, message: nonEmptyString, schema });
export const subagentOptions = createOptionsSchema({ outputFormat: schema });

type Validated<S> = [S] extends [undefined] ? JsonValue : InferSchema<S>;

/** The result of `waitForSignal`. */
export type SignalResult<Payload = JsonValue> = { status: 'received'; payload: Payload } | { status: 'timed_out' };

/** The result of `requestApproval`. */
export interface ApprovalResult {
  outcome: 'allow_once' | 'reject_once' | 'expired';
  /** The reason that came with the answer. */
  reason?: string;
  actor?: Actor;
}

/** The result of `askQuestion`. */
export type QuestionResult<Answer = JsonValue> =
  { outcome: 'allow_once'; answer: Answer } | { outcome: 'reject_once' | 'expired'; reason?: string };

/** The result of `runSubagent`. `output` is the parsed answer, with `outputFormat`. */
export interface SubagentResult<Output = undefined> {
  subagentId: string;
  text: string;
  output: Output;
}

/**
 * The operations of a tool with `durable: true`. Their results are logged. After a wait or a crash, `execute` runs
 * again from the start, and finished operations return their logged results. In any other tool they reject with
 * `TOOL_NOT_DURABLE`.
 */
export interface DurableOperations {
  /** Runs `execute` once, and returns its result as stored in JSON. */
  runStep<Result>(
    name: string,
    execute: (step: StepContext) => Awaitable<Result>,
    options?: StepOptions<NoInfer<Result>>,
  ): Promise<Serialized<Result>>;
  /** Waits on a durable timer. */
  sleep(options: SleepOptions): Promise<void>;
  /** Waits for the oldest unconsumed signal with this `name` whose payload matches `schema`. */
  waitForSignal<const S extends Schema | undefined = undefined>(
    name: string,
    options?: { timeoutMs?: number; schema?: S },
  ): Promise<SignalResult<Validated<S>>>;
  /** Opens a decision of kind `approval`, in every permission mode, and waits for its outcome. */
  requestApproval(options: InferOptions<typeof approvalOptions>): Promise<ApprovalResult>;
  /** Opens a decision of kind `question`. An answer that does not match `schema` opens a new decision. */
  askQuestion<const S extends Schema | undefined = undefined>(options: {
    message: string;
    timeoutMs?: number;
    schema?: S;
  }): Promise<QuestionResult<Validated<S>>>;
  /** Runs one of the agent's subagents. Rejects with `SUBAGENT_FAILED` unless it succeeds. */
  runSubagent<const S extends Schema | undefined = undefined>(
    agent: string,
    prompt: string,
    options?: { outputFormat?: S },
  ): Promise<SubagentResult<[S] extends [undefined] ? undefined : InferSchema<S>>>;
}
