import { createHash } from 'node:crypto';
import { isSdkError, SdkError } from '../base/errors.ts';
import type { SessionGateway, SessionTarget } from '../contracts/gateway.ts';
import { assertMayApprove, type Caller } from './authorize.ts';

const STOP_TIMEOUT_MS = 5_000;

/** Identifies a chat thread. The client chooses `threadId`, and `authorize` returns `ownerId` and `tenantId`. */
export interface ThreadKey {
  agentId?: string;
  tenantId?: string;
  ownerId: string;
  threadId: string;
}

/** Returns the id of the session that stores a thread, for host code that reads, continues or deletes it. */
export function getThreadSessionId({ agentId = '', tenantId, ownerId, threadId }: ThreadKey): string {
  const key = JSON.stringify([agentId, ownerId, threadId, ...(tenantId === undefined ? [] : [tenantId])]);
  // The digest makes the id unique. The label only helps an operator to find the thread in a list of sessions.
  const label = threadId.slice(0, 36).replace(/[^\w-]/g, '-');
  return `thread_${label}_${createHash('sha256').update(key).digest('hex').slice(0, 40)}`;
}

/** Returns the target of the thread `threadId` of `caller`. */
export function getThreadTarget(agentId: string | undefined, caller: Caller, threadId: string): SessionTarget {
  return { agentId, tenantId: caller.tenantId, sessionId: getThreadSessionId({ ...caller, agentId, threadId }) };
}

/** Aborts the thread's open request, if it has one, and waits up to 5 seconds for that request to end. */
export async function stopThread(gateway: SessionGateway, target: SessionTarget, caller: Caller): Promise<void> {
  const signal = AbortSignal.timeout(STOP_TIMEOUT_MS);
  let isStored = false;
  try {
    for await (const update of gateway.watch(target, { signal, messageLimit: 0 })) {
      if (update.type === 'error' || update.type === 'result' || update.type === 'command_ignored') return;
      if (update.type !== 'snapshot') continue;
      const { requestId, pendingDecisions, waits } = update.snapshot;
      if (waits?.length || pendingDecisions.some(({ kind }) => kind === 'approval'))
        assertMayApprove(caller, 'stop a request that waits for an approval, a timer or a signal');
      await gateway.abort(target);
      isStored = true;
      if (requestId === undefined) return;
    }
    signal.throwIfAborted();
  } catch (error) {
    if (isSdkError(error, 'SESSION_NOT_FOUND') || (isStored && signal.aborted)) return;
    if (!signal.aborted) throw error;
    throw new SdkError(
      'DURABLE_STORE_TIMEOUT',
      `Stopping session "${target.sessionId}" timed out after ${STOP_TIMEOUT_MS} ms, a fixed timeout.`,
      { cause: error },
    );
  }
}
