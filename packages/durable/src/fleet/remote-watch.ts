import { assertSessionId, onAbort, sleep } from '@longhaul/core/internal';
import { assertTenant, LoadedLog, type SequencedUpdate, SessionFeed, type Viewer } from '@longhaul/core/log';
import { LogWatcher } from '../journal/log-watcher.ts';
import { startListening } from '../stores/store-call.ts';
import type { ClientContext } from './client-context.ts';
import { ANNOUNCE_INTERVAL_MS, type Announcement, getLiveTopic, parseMessage, VIEWERS_TOPIC } from './live-messages.ts';

/** Follows a session that runs on another host: durable events from its log, and live deltas from its worker. */
export async function followRemotely(
  context: ClientContext,
  { sessionId, tenantId, messageLimit }: { sessionId: string; tenantId?: string; messageLimit?: number },
  viewer: Viewer,
): Promise<void> {
  assertSessionId(sessionId);
  const { store, journal, policy, redactor } = context;
  const { left } = viewer;
  const feed = new SessionFeed(viewer, {
    redactor,
    messageLimit,
    assertReadable: (state) => assertTenant(state, tenantId),
  });
  const announceViewer = (joined: boolean): Promise<void> =>
    store.publishMessage(VIEWERS_TOPIC, JSON.stringify({ sessionId, joined } satisfies Announcement)).catch(() => {});
  const handleMessage = (message: string | undefined): void => {
    if (message === undefined) void announceViewer(true);
    feed.addLiveUpdates(parseMessage<SequencedUpdate[]>(message) ?? []);
  };
  const announcePeriodically = async (): Promise<void> => {
    for (let joined = true; !left.aborted; joined = false) {
      void announceViewer(joined);
      await sleep(policy.clock, ANNOUNCE_INTERVAL_MS, left).catch(() => {});
    }
  };

  onAbort(left, await startListening(policy, () => store.listenForMessages(getLiveTopic(sessionId), handleMessage)));
  void announcePeriodically();
  const watcher = await LogWatcher.startWatching({ store, sessionId, policy: { ...policy, signal: left } });
  const { sequence } = await feed.pushSnapshot(await LoadedLog.loadLog(journal, sessionId));
  for await (const event of watcher.followEvents(sequence)) feed.addCommittedEvents([event]);
}
