import { type ForkSessionOptions, SdkError } from '@longhaul/core';
import { createSystemClock } from '@longhaul/core/internal';
import { recordFork, getForkState } from '@longhaul/core/log';
import { createJournal } from '../journal/create-journal.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import { changeLog } from './stored-logs.ts';

/** Forks a stored session without its agent, and returns the fork's id. */
export async function forkStoredSession(
  store: DurableEventStore,
  sessionId: string,
  options: ForkSessionOptions = {},
): Promise<string> {
  const clock = createSystemClock();
  const journal = createJournal(store);
  const source = getForkState(sessionId, await journal.read(sessionId), options.messageId);
  const forkId = options.newSessionId ?? `session_${clock.uniqueId()}`;
  await changeLog({ journal, clock }, forkId, (log) => {
    if (log.state.sequence > 0)
      throw new SdkError(
        'SESSION_ALREADY_EXISTS',
        `Session "${forkId}" already exists. Set "newSessionId" to an unused id.`,
      );
    recordFork(log, source);
  });
  return forkId;
}
