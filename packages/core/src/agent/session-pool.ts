import { createDeferred } from '../base/async.ts';
import { SdkError } from '../base/errors.ts';
import { assertSessionId } from '../base/session-id.ts';
import { EphemeralJournal } from '../definition/ephemeral-journal.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import type { SessionAttributes } from '../contracts/tenancy.ts';
import { findInboxAttributes, assertStoredTenant, assertTenant } from '../log/tenancy.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { applyInbox } from '../session/inbox.ts';
import { type LiveSession, type OpenOptions, openSession } from '../session/live-session.ts';
import type { StopOptions } from '../contracts/request-options.ts';
import type { SessionState } from '../state/state.ts';
import type { SessionListener } from '../views/broadcaster.ts';
import { LeaseQueue, type LeaseQueueOptions } from './lease-queue.ts';

interface PoolEntry {
  opening: Promise<LiveSession>;
  session?: LiveSession;
  isInteractive: boolean;
  userCount: number;
  /** Resolves when the entry has left the pool. */
  removed: Promise<void>;
}

/** One caller's reference to an open session. */
export interface PooledSession {
  session: LiveSession;
  /** Drops the reference. Dropping the last reference releases the session. */
  release(): Promise<void>;
}

export interface AcquireOptions extends OpenOptions {
  /** True if the caller chose the session id, and so can use the session again. */
  isNamed: boolean;
  /** If true, the caller only submits a command and may share a session opened by `createSession()`. */
  commandOnly?: boolean;
  /** Wait while another process holds the lease. Default: reject with `DURABLE_EXECUTION_LEASE_CONFLICT`. */
  leaseWait?: LeaseQueueOptions;
}

/** The sessions that an agent has open in this process. Callers of the same session share it and its lease. */
export class SessionPool {
  /** Called with the last state of each session that leaves the pool. */
  onSessionReleased: ((state: SessionState) => void) | undefined;
  readonly #agent: AgentRuntime;
  readonly #entries = new Map<string, PoolEntry>();
  readonly #watchers = new Map<string, Map<SessionListener, (() => void) | undefined>>();
  readonly #leaseQueue: LeaseQueue;
  /** Aborted and replaced by `handOffAll`, which cancels every `acquire` that began before it. */
  #epoch = new AbortController();

  constructor(agent: AgentRuntime) {
    this.#agent = agent;
    this.#leaseQueue = new LeaseQueue(agent.clock);
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  findScope(sessionId: string): SessionScope | undefined {
    return this.#entries.get(sessionId)?.session?.scope;
  }

  async acquireSession(sessionId: string, options: AcquireOptions): Promise<PooledSession> {
    assertSessionId(sessionId);
    const { signal: epoch } = this.#epoch;
    const tenantId = options.attributes?.tenantId;
    // Checked before the lease is requested, so that another tenant neither takes it nor learns who holds it.
    if (tenantId !== undefined && !options.isProbablyNew && !this.findScope(sessionId)) {
      await assertStoredTenant(this.#agent.journal, sessionId, tenantId);
    }
    const openSharedSession = (): Promise<PooledSession> => this.#joinOrOpen(sessionId, options, epoch);
    return options.leaseWait
      ? this.#leaseQueue.openInTurn(sessionId, options.leaseWait, epoch, openSharedSession)
      : openSharedSession();
  }

  /** Hands off every open or opening session. Rejects with the first failure, after all handoffs have settled. */
  async handOffAll(options: StopOptions): Promise<void> {
    this.#epoch.abort(new SdkError('SESSION_CLOSED', 'agent.close() was called before the session had opened.'));
    this.#epoch = new AbortController();
    const handOffs = Array.from(this.#entries.values(), async (entry) => {
      const session = entry.session ?? (await entry.opening.catch(() => undefined));
      // A session that had already failed while idle has no handoff to store.
      const hasNothingToStore = session?.scope.log.failure && !session.scope.log.state.request;
      await session?.shutdown.handOff(options).catch((error: unknown) => hasNothingToStore || Promise.reject(error));
    });
    await Promise.allSettled(handOffs);
    await Promise.all(handOffs);
  }

  /** Attaches `listener` to the session whenever it is open in this process. Returns a function that detaches it. */
  watchSession(sessionId: string, listener: SessionListener): () => void {
    const watchers = this.#watchers.get(sessionId) ?? new Map<SessionListener, (() => void) | undefined>();
    this.#watchers.set(sessionId, watchers.set(listener, this.findScope(sessionId)?.broadcaster.addListener(listener)));
    return () => {
      watchers.get(listener)?.();
      if (watchers.delete(listener) && watchers.size === 0) this.#watchers.delete(sessionId);
    };
  }

  /** Call it when a request has just ended. Resolves once the session is released, or has started other work. */
  async waitForRelease(sessionId: string): Promise<void> {
    const entry = this.#entries.get(sessionId);
    if (!entry) return;
    await new Promise<void>((resolve) => void this.#agent.clock.defer(resolve));
    if (isBeingReleased(entry)) await entry.removed;
  }

  async #joinOrOpen(sessionId: string, options: AcquireOptions, epoch: AbortSignal): Promise<PooledSession> {
    let existing = this.#entries.get(sessionId);
    while (existing && isBeingReleased(existing)) {
      await existing.removed;
      existing = this.#entries.get(sessionId);
    }
    epoch.throwIfAborted();
    const tenantId = options.attributes?.tenantId;
    if (existing?.session) assertTenant(existing.session.scope.log.state, tenantId);
    if (existing && (options.isInteractive || (existing.isInteractive && !options.commandOnly))) {
      throw new SdkError(
        'SESSION_BUSY',
        `Session "${sessionId}" is already open in this process. Use the open session, or close it first.`,
      );
    }
    const entry = existing ?? this.#openEntry(sessionId, options);
    entry.userCount++;
    const session = await entry.opening;
    // `handOffAll` is waiting for the same promise, and releases the session.
    epoch.throwIfAborted();
    const release = async (): Promise<void> => {
      if (--entry.userCount === 0) await session.shutdown.releaseWhenIdle();
    };
    try {
      assertTenant(session.scope.log.state, tenantId);
    } catch (error) {
      // Another tenant's caller created the session while this caller waited for it to open.
      await release();
      throw error;
    }
    return { session, release };
  }

  #openEntry(sessionId: string, options: AcquireOptions): PoolEntry {
    const agent = this.#agent;
    const { journal } = agent;
    const removed = createDeferred();
    let stopWatchingInbox: (() => void) | undefined;
    const removeEntry = (): void => {
      stopWatchingInbox?.();
      this.#entries.delete(sessionId);
      this.#attachWatchers(sessionId);
      removed.resolve();
    };
    const onReleased = (): Promise<void> | void => {
      removeEntry();
      if (entry.session) this.onSessionReleased?.(entry.session.scope.log.state);
      return options.onReleased?.();
    };
    const openLiveSession = async (): Promise<LiveSession> => {
      const writer = await (journal instanceof EphemeralJournal
        ? journal.open(sessionId, options.isNamed)
        : journal.open(sessionId));
      const { inbox } = journal;
      // The inbox is read while the log loads. A read failure is thrown below, unless `openSession` fails first.
      const posted = options.isProbablyNew ? undefined : inbox?.readCommands(sessionId);
      posted?.catch(() => {});
      const readInboxAttributes = async (): Promise<SessionAttributes | undefined> =>
        findInboxAttributes((await posted) ?? []);
      const session = await openSession(agent, sessionId, writer, { ...options, onReleased, readInboxAttributes });
      entry.session = session;
      this.#attachWatchers(sessionId);
      if (!inbox) return session;
      try {
        // The inbox is applied before timers fire, so that a signal sent before its timeout is delivered.
        if (posted) await applyInbox(session, inbox, await posted);
      } catch (error) {
        await session.shutdown.releaseWhenIdle().catch(() => {});
        throw error;
      }
      if (session.scope.lifecycle.isOpen) {
        stopWatchingInbox = inbox.watchCommands(sessionId, (commands) => applyInbox(session, inbox, commands));
      }
      return session;
    };
    const opening = openLiveSession().catch((error: unknown) => {
      removeEntry();
      throw error;
    });
    const entry: PoolEntry = {
      opening,
      isInteractive: options.isInteractive ?? false,
      userCount: 0,
      removed: removed.promise,
    };
    this.#entries.set(sessionId, entry);
    return entry;
  }

  /** Attaches the watchers of `sessionId` to its open session, or marks them as detached if there is none. */
  #attachWatchers(sessionId: string): void {
    const watchers = this.#watchers.get(sessionId);
    const broadcaster = this.findScope(sessionId)?.broadcaster;
    for (const listener of watchers?.keys() ?? []) watchers?.set(listener, broadcaster?.addListener(listener));
  }
}

/** An interactive session can stay `draining` or `failed` until its caller closes it, so it is not awaited. */
function isBeingReleased({ session, isInteractive }: PoolEntry): boolean {
  const status = session?.scope.lifecycle.status ?? 'open';
  return status === 'released' || (status !== 'open' && !isInteractive);
}
