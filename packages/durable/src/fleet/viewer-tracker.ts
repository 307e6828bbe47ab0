import type { Clock } from '@longhaul/core';
import { ANNOUNCE_INTERVAL_MS, type Announcement, parseMessage } from './live-messages.ts';

/** Longer than two announcement intervals, so a viewer keeps receiving deltas if one announcement is lost. */
const VIEWER_LIFETIME_MS = ANNOUNCE_INTERVAL_MS * 2.5;

/** Tracks which sessions have a remote viewer, from the viewers' announcements. */
export class ViewerTracker {
  readonly #clock: Clock;
  readonly #watchedUntil = new Map<string, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  isWatched(sessionId: string): boolean {
    return this.#watchedUntil.has(sessionId);
  }

  /** Returns the id of the announced session if its viewer is new. */
  recordAnnouncement(message: string | undefined): string | undefined {
    const announcement = parseMessage<Announcement>(message);
    if (!announcement) return undefined;
    const { sessionId, joined } = announcement;
    const isNew = joined || !this.isWatched(sessionId);
    this.#watchedUntil.set(sessionId, this.#clock.monotonic() + VIEWER_LIFETIME_MS);
    return isNew ? sessionId : undefined;
  }

  removeExpired(): void {
    const now = this.#clock.monotonic();
    for (const [sessionId, until] of this.#watchedUntil) if (until < now) this.#watchedUntil.delete(sessionId);
  }
}
