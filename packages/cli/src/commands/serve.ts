import { setTimeout as sleep } from 'node:timers/promises';
import { type Agent, createAgUiHandler, resumeAgentRun } from '@longhaul/sdk';
import { toFailure } from '../exit-codes.ts';
import { requireSameOrigin } from '../http/listen.ts';
import { runService } from '../http/service.ts';
import type { Invocation } from '../invocation.ts';
import { getOperatorStatus } from '../sessions/status.ts';
import { parseIntegerFlag } from '../flags.ts';

const DEFAULT_PORT = 8787;

export function serveAgent(invocation: Invocation): Promise<number> {
  const agent = invocation.getAgent();
  const logger = { error: (message: string) => invocation.out.printDiagnostic(message) };
  return runService(invocation, {
    port: parseIntegerFlag(invocation.flags, 'port') ?? DEFAULT_PORT,
    guardRequest: requireSameOrigin,
    handle: createAgUiHandler({ agent, authorize: () => ({ ownerId: 'local', mayApprove: true }), logger }),
    async start(origin) {
      await resumeStalledThreads(invocation, agent);
      return `Serving AG-UI at ${origin}/.`;
    },
    async drainRequests(timeoutMs, responsesClosed) {
      // Open responses get half of `timeoutMs` to finish. Running tools get the other half during the handoff.
      await Promise.race([responsesClosed, sleep(timeoutMs / 2)]);
      await agent.close({ timeoutMs: timeoutMs / 2 });
    },
  });
}

/** Resumes the threads that a previous server process left unfinished. AG-UI has no request for resuming one. */
async function resumeStalledThreads({ writer, out }: Invocation, agent: Agent): Promise<void> {
  for (const listing of await writer.listSessions({ status: 'running' })) {
    const { sessionId, agentId } = listing;
    if (getOperatorStatus(listing) !== 'stalled' || agentId !== agent.id || !sessionId.startsWith('thread_')) continue;
    resumeAgentRun(agent, { sessionId }, { action: 'continue' }).catch((error: unknown) =>
      out.printDiagnostic(toFailure(error).message),
    );
  }
}
