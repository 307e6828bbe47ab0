import { onAbort } from '../base/async.ts';
import { assertSessionId } from '../base/session-id.ts';
import type { SessionTarget, SessionUpdate } from '../contracts/gateway.ts';
import { parseTenantId } from '../contracts/tenancy.ts';
import { assertTenant } from '../log/tenancy.ts';
import type { LogReader } from '../contracts/journal.ts';
import { LoadedLog } from '../log/loaded-log.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { isTerminalEvent } from '../session/request-stream.ts';
import { assertOwnedByAgent } from '../session/resume-preconditions.ts';
import type { LiveUpdate } from '../views/follower.ts';
import { SessionFeed } from '../views/session-feed.ts';
import type { SessionState } from '../state/state.ts';
import type { Viewer } from '../views/viewer.ts';
import type { SessionPool } from './session-pool.ts';

/** Loads a session for reading. If it is open in this process, the events that are not stored yet are included. */
export async function loadLocalLog(agent: AgentRuntime, pool: SessionPool, target: SessionTarget): Promise<LoadedLog> {
  const { sessionId } = target;
  const tenantId = parseTenantId(target);
  assertSessionId(sessionId);
  const { journal } = agent;
  const log = pool.findScope(sessionId)?.log;
  const reader: LogReader | undefined = log && {
    snapshots: journal.snapshots,
    hasUnstoredEvents: true,
    readPages: (_sessionId, { after, until = log.head } = {}) => log.history.readPages({ after, until }),
  };
  const loaded = await LoadedLog.loadLog(reader ?? journal, sessionId);
  assertReadable(loaded.state, agent, tenantId);
  return loaded;
}

/** Pushes a snapshot of the session to `viewer`, then its events, whichever process runs it. */
export async function watchLocalSession(
  agent: AgentRuntime,
  pool: SessionPool,
  {
    sessionId,
    tenantId,
    messageLimit,
    onLoaded,
  }: { sessionId: string; tenantId?: string; messageLimit?: number; onLoaded(state: SessionState): void },
  viewer: Viewer,
): Promise<void> {
  const pushUpdate = delayTerminalEvents(viewer.pushUpdate, () => pool.waitForRelease(sessionId));
  const feed = new SessionFeed(
    { ...viewer, pushUpdate },
    { redactor: agent.redactor, messageLimit, assertReadable: (state) => assertReadable(state, agent, tenantId) },
  );
  const onLiveEvent = (update: LiveUpdate): void => feed.addLiveUpdates([{ update }]);
  onAbort(
    viewer.left,
    pool.watchSession(sessionId, { onCommitted: (events) => feed.addCommittedEvents(events), onLiveEvent }),
  );
  const loaded = await loadLocalLog(agent, pool, { sessionId, tenantId });
  pool.findScope(sessionId)?.broadcaster.getBufferedDeltas().forEach(onLiveEvent);
  const state = await feed.pushSnapshot(loaded);
  onLoaded(state);
  if (agent.journal.kind === 'none' || viewer.left.aborted) return;

  // Events that another process commits arrive through the store, without their deltas.
  const after = Math.min(state.sequence, pool.findScope(sessionId)?.log.storedHead ?? Infinity);
  for await (const message of await agent.journal.subscribe(sessionId, { after, signal: viewer.left })) {
    if (message.type !== 'event') continue;
    // The store can show this process's append before it is synced, when a new viewer's snapshot would still lack it.
    const log = pool.findScope(sessionId)?.log;
    if (log && log.head < message.event.sequence) await log.commitEvents().catch(() => {});
    feed.addCommittedEvents([message.event]);
  }
}

function assertReadable(state: SessionState, agent: AgentRuntime, tenantId: string | undefined): void {
  assertTenant(state, tenantId);
  assertOwnedByAgent(state, agent);
}

/** Delays each terminal event, and later events, until the lease is released, so a viewer can then reopen the session. */
function delayTerminalEvents(push: Viewer['pushUpdate'], waitForRelease: () => Promise<void>): Viewer['pushUpdate'] {
  let delayed: SessionUpdate[] | undefined;
  return function pushUpdate(update) {
    if (delayed) return void delayed.push(update);
    if (update.type === 'snapshot' || !isTerminalEvent(update)) return push(update);
    const following: SessionUpdate[] = (delayed = []);
    void waitForRelease().then(() => {
      delayed = undefined;
      push(update);
      following.forEach(pushUpdate);
    });
  };
}
