import type { CommandReceipt, ErrorInfo, JsonObject, MessageContent, SessionTarget } from '@longhaul/core';
import type { QueuedCommand } from '../ports/work-queue.ts';

/** An input that workers send to an agent at the times of a cron expression. */
export interface ScheduleOptions {
  /** 1 to 100 letters, digits, `_` or `-`, starting with a letter or digit. */
  id: string;
  agentId: string;
  /** The tenant of the schedule and of its sessions. It cannot change. Default: none. */
  tenantId?: string;
  /** Sent with each occurrence, as in `send()`. */
  title?: string;
  metadata?: JsonObject;
  /** Five fields, or six with seconds first. */
  cron: string;
  /** An IANA name. Default `UTC`. */
  timeZone?: string;
  input: MessageContent;
  /** The session that receives every occurrence. Default: a new session for each. */
  sessionId?: string;
  /** What to do with an occurrence while the previous occurrence's request has not ended. Default `skip`. */
  overlap?: 'skip' | 'queue';
  /** Which of the occurrences that passed while no worker ran are started. Default `latest`. */
  catchUp?: 'none' | 'latest' | 'all';
}

export type ScheduleDefinition = ScheduleOptions & Required<Pick<ScheduleOptions, 'timeZone' | 'overlap' | 'catchUp'>>;

/** A started occurrence. It is also a receipt for `client.result()`. */
export interface ScheduleRun extends CommandReceipt {
  scheduledAt: number;
  startedAt: number;
  /** Set if the session refused the input. */
  error?: ErrorInfo;
}

export interface Schedule extends ScheduleDefinition {
  paused: boolean;
  /** The next five occurrences, in milliseconds since the epoch. Empty while paused. */
  nextRunTimes: number[];
  lastRun?: ScheduleRun;
}

/** The stored form of a schedule. */
export interface ScheduleState {
  definition: ScheduleDefinition;
  /** The first occurrence that no worker has processed. Absent while paused. */
  nextRunAt?: number;
  /** The occurrences that wait for `lastRun` to end, as ranges: `from` is an occurrence, and `to` is exclusive. */
  backlog: { from: number; to: number }[];
  lastRun?: ScheduleRun;
  /** The command of `lastRun`. It is stored with the occurrence, and removed once it is in the session's inbox. */
  outbox?: { target: SessionTarget; command: QueuedCommand };
}
