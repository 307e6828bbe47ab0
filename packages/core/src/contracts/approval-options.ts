import * as v from 'valibot';
import type { Awaitable } from '../base/json.ts';
import {
  createCallbackSchema,
  type InferOptions,
  createOptionsSchema,
  positiveInteger,
} from '../base/parse-options.ts';
import type { Actor, PendingDecision } from './permissions.ts';

/** An open decision, and the root session in which to answer it. */
export interface RequestedDecision extends PendingDecision {
  sessionId: string;
  /** The session's tenant, if it has one. */
  tenantId?: string;
}

/** The answer that `canDecide` evaluates. `actor` is absent if the caller passed no actor. */
export interface DecisionAttempt<Dependencies = unknown> {
  dependencies: Dependencies;
  actor?: Actor;
  decision: RequestedDecision;
}

export const approvalOptions = createOptionsSchema({
  /** An unanswered decision expires after this time. Default: never. */
  timeoutMs: v.optional(positiveInteger),
  onRequested: v.optional(createCallbackSchema()),
  canDecide: v.optional(createCallbackSchema()),
});

/** Options for approvals and questions. They do not apply to decisions of kind `client_tool`. */
export interface ApprovalOptions<Dependencies = unknown> extends InferOptions<typeof approvalOptions> {
  /** Called at least once for each decision, after its commit. Retried until it returns or the decision is closed. */
  onRequested?: (decision: RequestedDecision, options: { signal: AbortSignal; dependencies: Dependencies }) => unknown;
  /** An answer is accepted only if this returns true for each decision in it. Default: every answer is accepted. */
  canDecide?: (attempt: DecisionAttempt<Dependencies>) => Awaitable<boolean>;
}
