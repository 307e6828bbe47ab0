import { toErrorInfo } from '@longhaul/core/internal';
import { DurableExecutionLease, releaseOrLetExpire } from '../lease/execution-lease.ts';
import type { ClaimedSession } from '../ports/work-queue.ts';
import { createUnloadableSessionError } from '../stores/store-errors.ts';
import { ClaimedRun, type RunHost } from './claimed-run.ts';

/** The runs of one worker. */
export class ActiveRuns {
  readonly #host: RunHost;
  readonly #onRunEnded: () => void;
  /** A run whose lease was lost may still be stopping when its session is claimed again, so there are two maps. */
  readonly #completions = new Map<ClaimedRun, Promise<void>>();
  readonly #runsBySessionId = new Map<string, ClaimedRun>();

  constructor(host: RunHost, onRunEnded: () => void) {
    this.#host = host;
    this.#onRunEnded = onRunEnded;
  }

  get size(): number {
    return this.#completions.size;
  }

  get freeSlotCount(): number {
    return this.#host.isolation.isExclusive ? 0 : this.#host.concurrency - this.size;
  }

  listRuns(): ClaimedRun[] {
    return [...this.#completions.keys()];
  }

  findRun(sessionId: string): ClaimedRun | undefined {
    return this.#runsBySessionId.get(sessionId);
  }

  /** Starts a run synchronously, or releases a session that must not run. `requestedAt` is when the claim was sent. */
  async startRun(claimed: ClaimedSession, requestedAt: number): Promise<void> {
    const { agentId, lease: snapshot, commands, hasMoreCommands, crashCount = 0, isBlocked } = claimed;
    const { store, agents, logger, draining } = this.#host;
    const { sessionId } = snapshot;
    const lease = new DurableExecutionLease(store, { snapshot, requestedAt }, this.#host.lease, { reacquire: true });
    if (isBlocked) logger.error(createUnloadableSessionError(sessionId).message, { sessionId });
    const agent = agents.get(agentId);
    if (!agent || isBlocked || draining.aborted) return releaseOrLetExpire(lease);
    const run = new ClaimedRun(this.#host, lease);
    run.deliverCommands(commands, hasMoreCommands);
    this.#host.isolation.addRun(run);
    const completion = run
      .runClaim(agent, crashCount)
      .catch((error: unknown) => {
        const { code, message } = toErrorInfo(error);
        logger.error('A session stopped, and will be claimed again when its lease expires', {
          sessionId,
          code,
          message,
        });
      })
      .finally(() => this.#removeRun(run));
    this.#completions.set(run, completion);
    this.#runsBySessionId.set(sessionId, run);
  }

  async waitForRuns(): Promise<void> {
    await Promise.all(this.#completions.values());
  }

  #removeRun(run: ClaimedRun): void {
    this.#completions.delete(run);
    if (this.findRun(run.sessionId) === run) this.#runsBySessionId.delete(run.sessionId);
    this.#host.isolation.removeRun(run);
    this.#onRunEnded();
  }
}
