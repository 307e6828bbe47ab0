import {
  type DurableEvent,
  isSdkError,
  type JournalWriter,
  type LeaseRecovery,
  type SessionSummary,
} from '@longhaul/core';
import { onAbort } from '@longhaul/core/internal';
import { type DurableExecutionLease, releaseOrLetExpire } from '../lease/execution-lease.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';

export interface WriterTarget {
  store: DurableEventStore;
  sessionId: string;
  policy: CallPolicy;
  lease?: DurableExecutionLease;
  /** If true, the caller releases the lease and the writer does not. */
  isLeaseBorrowed?: boolean;
}

/** Returns the writer that appends to a log under `target.lease`. */
export async function openWriter(target: WriterTarget): Promise<JournalWriter> {
  const { policy, lease, isLeaseBorrowed } = target;
  let detachListener: (() => void) | undefined;
  let lastAppend: Promise<void> | undefined;
  const release = async (): Promise<void> => {
    detachListener?.();
    // An append can outlive the loss of the lease, and may carry the result of a finished tool call.
    if (lease?.needsReacquisition) await lastAppend?.catch(() => {});
    if (!isLeaseBorrowed) await releaseOrLetExpire(lease);
  };
  return {
    get lease() {
      return lease?.snapshot ?? null;
    },
    append: (events, summary) => (lastAppend = appendBatch(target, events, summary)),
    assertHeld: () => lease?.assertHeld(),
    leaseRecovery: lease && createLeaseRecovery(lease, policy),
    onLost(listener) {
      detachListener = onAbort(lease?.signal, () => listener(lease?.signal.reason));
    },
    release,
  };
}

export function createLeaseRecovery(lease: DurableExecutionLease, policy: CallPolicy): LeaseRecovery {
  return {
    get isNeeded() {
      return lease.needsReacquisition && !lease.signal.aborted;
    },
    run: () =>
      callStore({ ...policy, signal: lease.signal }, () => lease.reacquireLease()).catch((error: unknown) => {
        lease.abandon('it expired and could not be reacquired', error);
      }),
  };
}

async function appendBatch(
  target: WriterTarget,
  events: readonly DurableEvent[],
  summary: SessionSummary,
): Promise<void> {
  const { store, sessionId, lease } = target;
  const { clock, timeoutMs } = target.policy;
  const [first] = events;
  if (!first) return;
  const expectedLastSequence = first.sequence - 1;
  const sendBatch = async (signal: AbortSignal, attempt: number): Promise<void> => {
    try {
      await store.append(sessionId, events, { expectedLastSequence, executionFence: lease?.fence, summary, signal });
    } catch (error) {
      // Only a rejection by the store proves that an earlier attempt has ended: until then its batch may be readable but
      // not yet durable. An error of a custom store's own type may be such a rejection.
      const mayBeStored = !isSdkError(error) || (attempt > 1 && error.code === 'DURABLE_SEQUENCE_CONFLICT');
      if (!mayBeStored) throw error;
      const stored = await store.read(sessionId, { after: expectedLastSequence, limit: events.length, signal });
      if (!events.every((event, index) => stored[index]?.eventId === event.eventId)) throw error;
    }
  };
  try {
    await callStore({ clock, timeoutMs, retryOnTimeout: true }, async (signal, attempt) => {
      if (lease?.needsReacquisition) await lease.reacquireLease();
      else lease?.assertHeld();
      await sendBatch(signal, attempt).catch(async (error: unknown) => {
        if (!lease || signal.aborted || !isSdkError(error, 'DURABLE_EXECUTION_LEASE_LOST')) throw error;
        await lease.reacquireLease();
        await sendBatch(signal, attempt);
      });
    });
  } catch (error) {
    if (isSdkError(error, 'DURABLE_EXECUTION_LEASE_LOST')) lease?.abandon('the store rejected its fence', error);
    throw error;
  }
}
