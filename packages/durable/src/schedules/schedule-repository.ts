import { isSdkError, SdkError } from '@longhaul/core';
import { describeType, toErrorInfo } from '@longhaul/core/internal';
import { type ScheduleQuery, type ScheduleStore, supportsSchedules } from '../ports/schedule-store.ts';
import { WAKE_TOPIC, type WorkQueue } from '../ports/work-queue.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';
import { getDueAt } from './occurrences.ts';
import type { ScheduleState } from './types.ts';

export interface StoredSchedule {
  revision: string;
  state: ScheduleState;
}

/** Reads and writes schedule states under a call policy, and delivers their commands. */
export class ScheduleRepository {
  readonly #queue: WorkQueue;
  readonly #policy: CallPolicy;

  constructor(queue: WorkQueue, policy: CallPolicy) {
    this.#queue = queue;
    this.#policy = policy;
  }

  get #store(): ScheduleStore & WorkQueue {
    if (supportsSchedules(this.#queue)) return this.#queue;
    throw new SdkError(
      'CONFIG_INVALID',
      `For schedules, "store" must implement ScheduleStore, as the bundled stores do; received ${describeType(this.#queue)}, which has no readSchedules().`,
    );
  }

  async readSchedule(query: ScheduleQuery): Promise<StoredSchedule[]> {
    const records = await callStore(this.#policy, () => this.#store.readSchedules(query));
    // `write` produced each body.
    const schedules = records.map(({ revision, body }) => ({ revision, state: JSON.parse(body) as ScheduleState }));
    // A custom store may ignore `tenantId`.
    return schedules.filter(
      ({ state }) => query.tenantId === undefined || state.definition.tenantId === query.tenantId,
    );
  }

  /** Replaces `previous` with `state`. Returns undefined if another process has changed the schedule since. */
  async writeSchedule(state: ScheduleState, previous: StoredSchedule | undefined): Promise<StoredSchedule | undefined> {
    const { clock } = this.#policy;
    const { id, agentId, tenantId } = state.definition;
    const dueAt = getDueAt(state, clock.now());
    const record = { id, agentId, tenantId, revision: clock.uniqueId(), dueAt, body: JSON.stringify(state) };
    const isWritten = await callStore(this.#policy, async (_, attempt) => {
      if (await this.#store.writeSchedule(record, previous?.revision)) return true;
      // An earlier attempt may have committed without a reply.
      return attempt > 1 && (await this.#store.readSchedules({ id }))[0]?.revision === record.revision;
    });
    if (!isWritten) return undefined;
    // The workers' polls cover a lost notification.
    if (dueAt !== undefined && !state.outbox) this.#store.publishMessage(WAKE_TOPIC, String(dueAt)).catch(() => {});
    return { revision: record.revision, state };
  }

  /** Posts the outbox, if there is one, and returns the state without it. A refusal is recorded in `lastRun.error`. */
  async postOutbox({ outbox, ...state }: ScheduleState): Promise<ScheduleState> {
    if (!outbox || !state.lastRun) return state;
    try {
      await callStore(this.#policy, () => this.#store.postCommand(outbox.target, outbox.command));
      return state;
    } catch (error) {
      const refusals = ['INPUT_INVALID', 'SESSION_NOT_FOUND', 'SESSION_INPUT_QUEUE_FULL', 'DURABLE_LOG_INVALID'];
      if (!isSdkError(error) || !refusals.includes(error.code)) throw error;
      return { ...state, lastRun: { ...state.lastRun, error: toErrorInfo(error) } };
    }
  }

  deleteSchedule(id: string): Promise<boolean> {
    return callStore(this.#policy, () => this.#store.deleteSchedule(id));
  }
}
