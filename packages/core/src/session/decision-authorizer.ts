import { stringify } from 'safe-stable-stringify';
import { isSdkError, SdkError } from '../base/errors.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { Actor } from '../contracts/permissions.ts';
import { parseCommand } from '../log/command-schema.ts';
import { runHostCallback } from '../scope/hooks.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { APPROVAL_CALLBACK_TIMEOUT_MS, isAnsweredByPerson, toRequestedDecision } from '../scope/team-approvals.ts';
import type { DecisionState } from '../state/state.ts';

/** Enforces `approvals.canDecide`. The callback may be asynchronous, so it runs before the command is staged. */
export class DecisionAuthorizer {
  readonly #scope: SessionScope;
  /** The callback's result or error, by actor and decision, until the command is staged. */
  readonly #verdicts = new Map<string, unknown>();

  constructor(scope: SessionScope) {
    this.#scope = scope;
  }

  /** Calls `canDecide` for each open decision that `command` answers. */
  async evaluateCommand(command: SessionCommand): Promise<void> {
    const scope = this.#scope;
    const canDecide = scope.agent.options.approvals?.canDecide;
    if (!canDecide || command.type !== 'decide' || !isValidCommand(command)) return;
    const { answer, actor } = command;
    const { openDecisions } = scope.log.state;
    const approvalIds =
      'decisions' in answer ? answer.decisions.map(({ approvalId }) => approvalId) : answer.approvalIds;
    const evaluations = [...new Set(approvalIds ?? openDecisions.keys())].map(async (approvalId) => {
      const decision = openDecisions.get(approvalId);
      if (!decision || !isAnsweredByPerson(decision.pending.kind)) return;
      const evaluatePolicy = async (): Promise<unknown> => {
        if (scope.resolver?.isPending) await scope.resolver.resolveRuntime(scope);
        const { dependencies } = scope.agent;
        return canDecide({
          actor: structuredClone(actor),
          decision: toRequestedDecision(scope, decision),
          dependencies,
        });
      };
      const verdict = runHostCallback(scope, 'approvals.canDecide', undefined, evaluatePolicy, {
        timeoutMs: APPROVAL_CALLBACK_TIMEOUT_MS,
      });
      this.#verdicts.set(getVerdictKey(actor, decision), await verdict.catch((error: unknown) => error));
    });
    await Promise.all(evaluations);
  }

  /** Throws unless `canDecide` has returned true for `actor` and `decision`. */
  assertAllowed(actor: Actor | undefined, decision: DecisionState): void {
    const { approvalId, kind } = decision.pending;
    if (!this.#scope.agent.options.approvals?.canDecide || !isAnsweredByPerson(kind)) return;
    const key = getVerdictKey(actor, decision);
    const verdict = this.#verdicts.get(key);
    this.#verdicts.delete(key);
    if (verdict === true) return;
    if (isSdkError(verdict)) throw verdict;
    const subject = actor ? `actor "${actor.id}"` : 'a caller without an "actor"';
    throw new SdkError(
      'DECISION_FORBIDDEN',
      `approvals.canDecide does not allow ${subject} to answer decision "${approvalId}".`,
    );
  }
}

function getVerdictKey(actor: Actor | undefined, { pending }: DecisionState): string {
  return stringify([actor, pending.approvalId]);
}

/** A command from an inbox has not been validated. A malformed one is rejected when it is submitted. */
function isValidCommand(command: SessionCommand): boolean {
  try {
    return Boolean(parseCommand(command));
  } catch {
    return false;
  }
}
