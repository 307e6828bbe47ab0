import type { RequestPolicy } from '../contracts/request-options.ts';
import type { RequestState, SessionState } from '../state/state.ts';

/** Keeps, by input id, the parts of an input that cannot be logged: its policy and its abort listener. */
export class RequestPolicies {
  /** Supplied when the session was resumed, for a request whose own policy was lost with its process. */
  resumed: RequestPolicy | undefined;
  readonly #byInputId = new Map<string, { policy: RequestPolicy; detachSignal(): void }>();

  addPolicy(inputId: string, policy: RequestPolicy, detachSignal: () => void): void {
    this.#byInputId.set(inputId, { policy, detachSignal });
  }

  getPolicy({ input }: RequestState): RequestPolicy {
    return this.#byInputId.get(input.id)?.policy ?? this.resumed ?? {};
  }

  /** Removes the entries of inputs that have no unfinished work in `state`. Without `state`, removes all. */
  removeUnused(state?: SessionState): void {
    if (this.#byInputId.size === 0) return;
    const usedIds = new Set(state ? getUnfinishedInputIds(state) : []);
    for (const [inputId, { detachSignal }] of this.#byInputId) {
      if (usedIds.has(inputId)) continue;
      detachSignal();
      this.#byInputId.delete(inputId);
    }
  }
}

function getUnfinishedInputIds({ queue, request, activeSubagents, requests }: SessionState): (string | undefined)[] {
  const owners = [request, ...Array.from(activeSubagents.values(), ({ requestId }) => requests.get(requestId))];
  return [...queue.map(({ id }) => id), ...owners.map((owner) => owner?.input.id)];
}
