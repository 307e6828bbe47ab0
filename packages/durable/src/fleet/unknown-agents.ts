import { type CommandReceipt, SdkError, type SessionTarget } from '@longhaul/core';
import { type RegistryContents, supportsRegistry } from '../ports/worker-registry.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';
import type { ClientContext } from './client-context.ts';

export const UNCLAIMED_WARNING_MS = 10_000;
const AGENT_CHECK_INTERVAL_MS = 10_000;
const MAX_CHECKED_AGENT_IDS = 1_000;

/**
 * Reads the agent that a session's commands are addressed to, and the registry. Returns undefined if the store has no
 * registry or reports no agent id.
 */
async function readAddressing(
  { store }: ClientContext,
  policy: CallPolicy,
  sessionId: string,
): Promise<(RegistryContents & { agentId: string }) | undefined> {
  if (!supportsRegistry(store)) return undefined;
  const agentId = (await callStore(policy, async () => store.getInboxStatus?.(sessionId)))?.agentId;
  return agentId === undefined ? undefined : { agentId, ...(await callStore(policy, () => store.readRegistry())) };
}

/**
 * Warns of a command that no worker has taken. Throws `AGENT_NOT_FOUND` only if workers are running and none has ever had
 * the agent: the workers of a known agent may be restarting, and a caller that retried would duplicate the command.
 */
export async function reportUnclaimedCommand(
  context: ClientContext,
  policy: CallPolicy,
  { sessionId, commandId }: CommandReceipt,
): Promise<void> {
  // A store failure is ignored here, because the caller's wait for the result reports it.
  const addressing = await readAddressing(context, policy, sessionId).catch(() => undefined);
  if (addressing && isUnknownAgent(addressing.agentId, addressing))
    throw new SdkError('AGENT_NOT_FOUND', describeUnknownAgent(addressing.agentId, addressing));
  const hasWorker = addressing?.workers.some(({ agents }) => agents.some(({ id }) => id === addressing.agentId));
  const cause =
    addressing && !hasWorker
      ? `No live worker has an agent with the agentId "${addressing.agentId}".`
      : 'Check that a worker with its agentId is running, and is below its "concurrency" and "tenantConcurrency".';
  context.logger.warn(`No worker has taken a command in ${UNCLAIMED_WARNING_MS / 1_000} s. ${cause}`, {
    sessionId,
    commandId,
  });
}

/**
 * Moves a session that has never run to `target.agentId`, if workers have registered that agent and never the session's
 * current agent. Returns whether the move was attempted.
 */
export async function correctAgentId(
  context: ClientContext,
  { sessionId, agentId: to }: SessionTarget,
): Promise<boolean> {
  const { store, policy } = context;
  const addressing = to === undefined ? undefined : await readAddressing(context, policy, sessionId);
  if (to === undefined || !addressing) return false;
  const { agentId: from, knownAgentIds } = addressing;
  if (knownAgentIds.includes(from) || !knownAgentIds.includes(to)) return false;
  await callStore(policy, async () => store.reassignSession?.(sessionId, { from, to }));
  return true;
}

/** Returns a function that warns, in the background, when workers are running and none has ever had an agent id. */
export function createAgentIdChecker({ store, policy, logger }: ClientContext): (target: SessionTarget) => void {
  const nextCheckTimes = new Map<string, number>();
  return ({ agentId, sessionId }) => {
    const now = policy.clock.monotonic();
    if (agentId === undefined || !supportsRegistry(store) || (nextCheckTimes.get(agentId) ?? now) > now) return;
    if (nextCheckTimes.size >= MAX_CHECKED_AGENT_IDS) nextCheckTimes.clear();
    nextCheckTimes.set(agentId, now + AGENT_CHECK_INTERVAL_MS);
    const warnIfUnknown = (registry: RegistryContents): void => {
      if (registry.knownAgentIds.includes(agentId)) nextCheckTimes.set(agentId, Infinity);
      else if (isUnknownAgent(agentId, registry)) logger.warn(describeUnknownAgent(agentId, registry), { sessionId });
    };
    // A failure is ignored: the command is already stored, and the next command repeats the check.
    store.readRegistry().then(warnIfUnknown, () => {});
  };
}

function isUnknownAgent(agentId: string, { workers, knownAgentIds }: RegistryContents): boolean {
  return workers.length > 0 && !knownAgentIds.includes(agentId);
}

function describeUnknownAgent(agentId: string, { knownAgentIds }: RegistryContents): string {
  return (
    `No worker has ever had an agent with the agentId "${agentId}"; the known ids are ${JSON.stringify(knownAgentIds)}. The ` +
    'command stays in the inbox. Start a worker with that agent, send the command again with the same commandId and the ' +
    'right agentId, or delete the session.'
  );
}
