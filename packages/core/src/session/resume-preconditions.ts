import { SdkError } from '../base/errors.ts';
import { DurableSessionRecoveryRequiredError } from '../contracts/recovery.ts';
import { describeChanges } from '../definition/fingerprint.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { getPolicyNames } from '../scope/request-policy.ts';
import type { RequestPolicy } from '../contracts/request-options.ts';
import type { ParentLink, SessionScope } from '../scope/session-scope.ts';
import type { DefinitionChangePolicy } from '../contracts/run-bundle.ts';
import { recordPromptChange } from '../log/prompt-change.ts';
import { canRunSession, findIncompatibleChanges } from '../state/definition-conflicts.ts';
import { getRecoveryPlan, canOpenWithoutRecovery } from '../state/recovery-plan.ts';
import type { RequestState, SessionState } from '../state/state.ts';

const MAX_CHANGES_SHOWN = 20;

/** Whether the session must be new, must exist, or may be either. */
export type OpenExpectation = 'new' | 'existing' | 'any';

/** Throws if the session's existence differs from `expect`, or if it belongs to another agent or to a parent. */
export function assertCanOpen(
  state: SessionState,
  agent: AgentRuntime,
  { expect, parent }: { expect: OpenExpectation; parent?: ParentLink },
): void {
  const { identity, sessionId } = state;
  if (!identity && expect === 'existing') {
    throw new SdkError(
      'SESSION_NOT_FOUND',
      `There is no session "${sessionId}" in this agent's store. Check the id, and that the agent has the ` +
        'storagePath or durableEventStore that the session was created with.',
    );
  }
  if (identity && expect === 'new') {
    throw new SdkError(
      'SESSION_ALREADY_EXISTS',
      `Session "${sessionId}" exists. Resume it, or use another "sessionId".`,
    );
  }
  if (identity?.parent && !parent) {
    throw new SdkError(
      'INPUT_INVALID',
      `"${sessionId}" is a subagent's session. Use "${identity.parent.sessionId}", its parent, as "sessionId".`,
    );
  }
  assertOwnedByAgent(state, agent);
}

/** Throws if an agent with another `id` ran the session. A session that was run without an `id` has no owner. */
export function assertOwnedByAgent({ identity, sessionId }: SessionState, { options }: AgentRuntime): void {
  const ownerId = identity?.definition.agent.id;
  if (ownerId === undefined || ownerId === options.id) return;
  const actual = options.id === undefined ? 'an agent without an id' : `"${options.id}"`;
  throw new SdkError(
    'INPUT_INVALID',
    `Session "${sessionId}" belongs to agent "${ownerId}", not ${actual}. Use another sessionId, or set id: "${ownerId}".`,
  );
}

export function createRecoveryRequiredError({ log, agent }: SessionScope): DurableSessionRecoveryRequiredError {
  const plan = agent.redactor.redact(getRecoveryPlan(log.state));
  return new DurableSessionRecoveryRequiredError(log.state.sessionId, plan);
}

/** Throws if the log ends in the middle of a request. Valid only while the loop is not running. */
export function assertNoRecoveryNeeded(scope: SessionScope): void {
  if (!canOpenWithoutRecovery(getRecoveryPlan(scope.log.state))) throw createRecoveryRequiredError(scope);
}

/** Logs a changed definition. Throws instead if `request` or a subagent is unfinished and the agent does not adopt. */
export function adoptDefinition(
  { log, agent }: SessionScope,
  request: RequestState | undefined,
  defaultPolicy: DefinitionChangePolicy,
): void {
  const { state } = log;
  const { fingerprint, definition } = agent;
  const { onDefinitionChange = defaultPolicy } = agent.options;
  if (!state.identity || state.identity.fingerprint === fingerprint || request?.ending) return;
  if (canRunSession(state, { fingerprint, definition, onDefinitionChange }, request))
    return recordPromptChange(log, 'definition_adopted', { fingerprint, definition });
  const changes =
    onDefinitionChange === 'compatible'
      ? findIncompatibleChanges(state, definition)
      : describeChanges(state.identity.definition, definition);
  throw new SdkError(
    'AGENT_DEFINITION_CHANGED',
    [
      `Session "${state.sessionId}" has an unfinished request, and its agent has changed since:`,
      ...changes.slice(0, MAX_CHANGES_SHOWN).map((change) => `  ${change}`),
      "Resume it with the old definition, set onDefinitionChange: 'adopt', or abort it.",
    ].join('\n'),
  );
}

/** Throws if `policy` lacks a guardrail, stop policy or schema that `request` was started with. */
export function assertPolicySupplied(request: RequestState, policy: RequestPolicy): void {
  const supplied = getPolicyNames(policy) ?? [];
  const missing = request.input.policies?.filter((name) => !supplied.includes(name)) ?? [];
  if (missing.length === 0 || request.ending) return;
  throw new SdkError(
    'REQUEST_POLICY_MISSING',
    `Request "${request.id}" was started with ${missing.join(', ')}. Pass these options again when you resume the request, or abort the request.`,
  );
}

/**
 * Returns the request that `action: 'continue'` runs: the open request, or the last request if a policy or `maxTurns`
 * stopped it.
 */
export function findContinuableRequest({ request, lastRequest }: SessionState): RequestState | undefined {
  const stopReason = lastRequest?.isRewound ? undefined : lastRequest?.outcome?.stopReason;
  return stopReason === 'host_policy' || stopReason === 'turn_limit' ? lastRequest : request;
}
