import type { InboxCommand, SessionInbox } from '@longhaul/core';
import type { WorkQueue } from '../ports/work-queue.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';

const POLL_INTERVAL_MS = 250;

/**
 * Inbox access for sessions that run outside a worker. One query polls all their inboxes, so no listening connection is
 * needed.
 */
export function createSessionInbox(store: WorkQueue, policy: CallPolicy): SessionInbox {
  const listeners = new Map<string, (commands: InboxCommand[]) => Promise<void>>();
  const applyingIds = new Set<string>();
  let cancelPoll: (() => void) | undefined;
  let isPolling = false;

  const schedulePoll = (): void => {
    if (isPolling || listeners.size === 0) return;
    cancelPoll ??= policy.clock.setTimer(POLL_INTERVAL_MS, () => void pollInboxes(), { unref: true });
  };
  // After a failure the commands are still in their inboxes, so the next poll tries again.
  const pollInboxes = async (): Promise<void> => {
    cancelPoll = undefined;
    isPolling = true;
    const sessionIds = [...listeners.keys()].filter((sessionId) => !applyingIds.has(sessionId));
    const inboxes = await callStore(policy, () => store.readCommands(sessionIds)).catch(() => undefined);
    for (const [sessionId, commands] of inboxes ?? []) {
      applyingIds.add(sessionId);
      void Promise.allSettled([listeners.get(sessionId)?.(commands)]).then(() => applyingIds.delete(sessionId));
    }
    isPolling = false;
    schedulePoll();
  };

  return {
    postCommand: (target, command) => callStore(policy, () => store.postCommand(target, command)),
    readCommands: async (sessionId) =>
      (await callStore(policy, () => store.readCommands([sessionId]))).get(sessionId) ?? [],
    discardCommands: (sessionId, commandIds) => callStore(policy, () => store.discardCommands(sessionId, commandIds)),
    watchCommands(sessionId, listener) {
      listeners.set(sessionId, listener);
      schedulePoll();
      return () => {
        if (listeners.get(sessionId) === listener) listeners.delete(sessionId);
        if (listeners.size > 0) return;
        cancelPoll?.();
        cancelPoll = undefined;
      };
    },
  };
}
