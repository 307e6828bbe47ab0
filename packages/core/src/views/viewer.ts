import type { SessionUpdate } from '../contracts/gateway.ts';
import { onAbort } from '../base/async.ts';
import { EventQueue } from './event-queue.ts';

/** The number of unread events after which a viewer is detached. */
const MAX_BACKLOG = 10_000;

export interface Viewer {
  pushUpdate(update: SessionUpdate): void;
  /** Ends the watch with `error`. */
  failWatch(error: unknown): void;
  /** Aborts once the viewer has stopped iterating, exceeded `MAX_BACKLOG`, or received an error. */
  left: AbortSignal;
}

/**
 * Creates the iterable of `watch()`: the updates that `follow` pushes, until the reader stops iterating or a signal
 * aborts.
 */
export function serveViewer(
  signals: (AbortSignal | undefined)[],
  follow: (viewer: Viewer) => Promise<void>,
): EventQueue<SessionUpdate> {
  const left = new AbortController();
  const queue = new EventQueue<SessionUpdate>(() => left.abort(), MAX_BACKLOG);
  for (const signal of signals) {
    const detach = onAbort(signal, () => void queue.return());
    onAbort(left.signal, detach);
  }
  const failWatch = (error: unknown): void => {
    queue.failStream(error);
    left.abort();
  };
  follow({ pushUpdate: (update) => queue.push(update), failWatch, left: left.signal }).catch(failWatch);
  return queue;
}
