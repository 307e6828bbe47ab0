import type { AgentLogger, Clock } from '@longhaul/core';
import { toErrorInfo } from '@longhaul/core/internal';
import { parseCron } from './cron.ts';
import { advanceSchedule } from './occurrences.ts';
import type { ScheduleRepository, StoredSchedule } from './schedule-repository.ts';
import type { ScheduleRun } from './types.ts';

const BATCH_SIZE = 100;

export interface SchedulerSettings {
  repository: ScheduleRepository;
  agentIds: readonly string[];
  clock: Clock;
  logger: AgentLogger;
  /** Aborted when the worker stops. */
  signal: AbortSignal;
  /** Returns whether the input of `run` is still queued, or its request has not ended. */
  isRunning(run: ScheduleRun): Promise<boolean>;
}

/** Starts the due occurrences of one worker's agents. Of several workers that process a schedule, one write succeeds. */
export class Scheduler {
  readonly #settings: SchedulerSettings;

  constructor(settings: SchedulerSettings) {
    this.#settings = settings;
  }

  /** Processes one batch of due schedules, and returns whether more may be due. */
  async processDueSchedules(): Promise<boolean> {
    const { repository, agentIds, clock, logger, signal } = this.#settings;
    const schedules = await repository.readSchedule({ agentIds, dueBy: clock.now(), limit: BATCH_SIZE });
    let processedCount = 0;
    const processOrLog = async (schedule: StoredSchedule): Promise<void> => {
      try {
        await this.#processSchedule(schedule);
        processedCount++;
      } catch (error) {
        const { code, message } = toErrorInfo(error);
        const scheduleId = schedule.state.definition.id;
        if (!signal.aborted)
          logger.warn('Processing a schedule failed, and is retried at the next poll', { scheduleId, code, message });
      }
    };
    await Promise.all(schedules.map(processOrLog));
    return schedules.length === BATCH_SIZE && processedCount > 0;
  }

  async #processSchedule(schedule: StoredSchedule): Promise<void> {
    const { repository, clock, logger, isRunning } = this.#settings;
    const state = await repository.postOutbox(schedule.state);
    const cron = await parseCron(state.definition);
    const isLastRunning = state.lastRun !== undefined && (await isRunning(state.lastRun));
    const written = await repository.writeSchedule(advanceSchedule(state, cron, clock.now(), isLastRunning), schedule);
    if (!written?.state.outbox) return;
    const posted = await repository.postOutbox(written.state);
    if (posted.lastRun?.error) {
      const { code, message } = posted.lastRun.error;
      logger.warn('A session refused the input of a schedule', { scheduleId: state.definition.id, code, message });
    }
    await repository.writeSchedule(posted, written);
  }
}
