import { coalesceCalls } from '@longhaul/core/internal';
import { readWithSizeLimit } from '../stores/paging.ts';
import { callStore } from '../stores/store-call.ts';
import type { ClaimedRun } from './claimed-run.ts';
import type { WorkerContext } from './worker-context.ts';

/** Delivers new commands to a worker's active runs, with one store call for all runs whose inbox may have changed. */
export class InboxReader {
  readonly #context: WorkerContext;
  readonly #staleRuns = new Set<ClaimedRun>();
  readonly #readInboxes = coalesceCalls(() => this.#context.health.reportFailure(() => this.#readInboxesOnce()));

  constructor(context: WorkerContext) {
    this.#context = context;
  }

  refreshInboxes(runs: Iterable<ClaimedRun>): void {
    for (const run of runs) this.#staleRuns.add(run);
    if (this.#staleRuns.size > 0) void this.#readInboxes();
  }

  async #readInboxesOnce(): Promise<void> {
    const { store, policy, draining, health } = this.#context;
    const runs = [...this.#staleRuns].filter((run) => !run.closing);
    this.#staleRuns.clear();
    if (runs.length === 0) return;
    const sessionIds = runs.map((run) => run.sessionId);
    const { result: inboxes, isTruncated } = await callStore({ ...policy, signal: draining }, () =>
      readWithSizeLimit((sizeLimit) => store.readCommands(sessionIds, { sizeLimit })),
    );
    health.recordSuccess();
    for (const run of runs) {
      const commands = inboxes.get(run.sessionId);
      if (commands || isTruncated) run.deliverCommands(commands ?? [], isTruncated);
    }
  }
}
