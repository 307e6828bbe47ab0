import { createTimeHeap, type Heap } from './heap.ts';

/** A session that is ready from `timeMs` on. */
export interface QueueEntry {
  sessionId: string;
  agentId: string;
  /** `agentId`, unless the session is routed to some of that agent's workers. */
  route: string;
  tenantId: string | undefined;
  format: number;
  /** 0 for an interrupted or answered request, and otherwise 1. */
  priority: number;
  isTimer: boolean;
  timeMs: number;
  /** Orders entries with the same `timeMs`. */
  order: number;
}

type QueueKey = Pick<QueueEntry, 'route' | 'format' | 'priority'>;

export interface EntryFilter {
  acceptsQueue(key: QueueKey): boolean;
  acceptsTenant(tenantId: string | undefined): boolean;
}

/** The ready entries of one `QueueKey`, in a heap for each tenant. */
interface RouteQueue extends QueueKey {
  tenants: Map<string | undefined, Heap<QueueEntry>>;
  /** The round-robin position. A map's iterator stays valid while the map changes. */
  cursor: Iterator<[string | undefined, Heap<QueueEntry>], undefined>;
}

/** Orders entries by priority, then round-robin among routes and among each route's tenants, then by time. */
export class FairQueues {
  /**
   * The number of entries in all heaps, including the stale entries, which are dropped when they reach the top of their
   * heap.
   */
  entryCount = 0;
  readonly #isCurrent: (entry: QueueEntry) => boolean;
  readonly #timers = createTimeHeap<QueueEntry>();
  /** The route queues, least recently served first. */
  readonly #queues = new Map<string, RouteQueue>();

  constructor(isCurrent: (entry: QueueEntry) => boolean) {
    this.#isCurrent = isCurrent;
  }

  addEntry(entry: QueueEntry): void {
    this.entryCount++;
    if (entry.isTimer) this.#timers.push(entry);
    else this.#addReadyEntry(entry);
  }

  /** Makes the timers up to `now` ready, and returns the time of the next one, or Infinity. */
  promoteTimers(now: number): number {
    for (let timer = this.#peekEntry(this.#timers); timer; timer = this.#peekEntry(this.#timers)) {
      if (timer.timeMs > now) return timer.timeMs;
      this.#timers.pop();
      this.#addReadyEntry(timer);
    }
    return Infinity;
  }

  /** Yields entries in claim order. The caller must make each one stale before it asks for the next. */
  *takeEntries(filter: EntryFilter): Generator<QueueEntry> {
    for (const priority of [0, 1]) {
      const open = [...this.#queues].filter(([, queue]) => queue.priority === priority && filter.acceptsQueue(queue));
      // A queue that had an entry is appended, so the loop visits it again after the others.
      for (const [key, queue] of open) {
        const entry = this.#findNextEntry(queue, filter);
        if (entry || queue.tenants.size === 0) this.#queues.delete(key);
        if (!entry) continue;
        this.#queues.set(key, queue);
        open.push([key, queue]);
        yield entry;
      }
    }
  }

  #findNextEntry(queue: RouteQueue, filter: EntryFilter): QueueEntry | undefined {
    for (let remaining = queue.tenants.size; remaining > 0; remaining--) {
      const next = queue.cursor.next().value ?? (queue.cursor = queue.tenants.entries()).next().value;
      if (!next) break;
      const [tenantId, heap] = next;
      const entry = this.#peekEntry(heap);
      if (!entry) queue.tenants.delete(tenantId);
      else if (filter.acceptsTenant(tenantId)) return entry;
    }
    return undefined;
  }

  #addReadyEntry(entry: QueueEntry): void {
    const { route, format, priority, tenantId } = entry;
    const key = `${priority}/${format}/${route}`;
    const queue: RouteQueue = this.#queues.get(key) ?? {
      route,
      format,
      priority,
      tenants: new Map(),
      cursor: [].values(),
    };
    const heap = queue.tenants.get(tenantId) ?? createTimeHeap<QueueEntry>();
    heap.push(entry);
    queue.tenants.set(tenantId, heap);
    this.#queues.set(key, queue);
  }

  #peekEntry(heap: Heap<QueueEntry>): QueueEntry | undefined {
    for (let entry = heap.peek(); entry; entry = heap.peek()) {
      if (this.#isCurrent(entry)) return entry;
      heap.pop();
      this.entryCount--;
    }
    return undefined;
  }
}
