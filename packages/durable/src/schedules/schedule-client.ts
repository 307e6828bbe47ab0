import { type Clock, type CommandReceipt, type MessageContent, SdkError } from '@longhaul/core';
import {
  assertSessionId,
  fromErrorInfo,
  labelSchemas,
  createOptionsSchema,
  parseOptions,
  tenantIdOption,
} from '@longhaul/core/internal';
import { prepareCommand } from '@longhaul/core/log';
import * as v from 'valibot';
import { identifier } from '../option-schemas.ts';
import { encodeCommand } from '../stores/inbox-rules.ts';
import { parseCron } from './cron.ts';
import { startOccurrence } from './occurrences.ts';
import type { ScheduleRepository, StoredSchedule } from './schedule-repository.ts';
import type { Schedule, ScheduleDefinition, ScheduleOptions, ScheduleState } from './types.ts';

/** With `tenantId`, another tenant's schedule counts as unknown. */
type TenantScope = { tenantId?: string };

/** The schedule methods of a client. Those that return a schedule or a receipt throw `SCHEDULE_NOT_FOUND` for an unknown id. */
export interface ScheduleClient {
  /**
   * Creates a schedule or replaces its definition. It stays paused if it was, and keeps its missed and queued
   * occurrences unless `cron` or `timeZone` changes, so a program can call this at every start.
   */
  upsertSchedule(options: ScheduleOptions): Promise<Schedule>;
  /** Returns the matching schedules, ordered by id. */
  listSchedules(filter?: { agentId?: string } & TenantScope): Promise<Schedule[]>;
  /** Stops a schedule and drops its queued occurrences. A started request continues. */
  pauseSchedule(id: string, scope?: TenantScope): Promise<Schedule>;
  /** Restarts a paused schedule at its next future occurrence. */
  resumeSchedule(id: string, scope?: TenantScope): Promise<Schedule>;
  /** Starts one extra occurrence now, even if the schedule is paused or its previous occurrence is running. */
  triggerSchedule(id: string, scope?: TenantScope): Promise<CommandReceipt>;
  /** Returns whether the schedule existed. Its sessions are kept. */
  deleteSchedule(id: string, scope?: TenantScope): Promise<boolean>;
}

const LISTED_OCCURRENCE_COUNT = 5;
const MAX_CRON_CHARS = 1_000;

// Short enough that a session id with the occurrence's time appended is valid.
const idSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z\d][\w-]{0,99}$/, 'must be 1 to 100 letters, digits, "_" or "-", starting with a letter or digit.'),
);
const filterSchema = createOptionsSchema({ agentId: v.optional(identifier), tenantId: tenantIdOption });
const scopeSchema = createOptionsSchema({ tenantId: tenantIdOption });
const definitionSchema = createOptionsSchema({
  id: idSchema,
  agentId: identifier,
  tenantId: tenantIdOption,
  ...labelSchemas,
  cron: v.pipe(v.string(), v.maxLength(MAX_CRON_CHARS, `must be at most ${MAX_CRON_CHARS} characters long.`)),
  timeZone: v.optional(identifier, 'UTC'),
  input: v.custom<MessageContent>(
    (input) => typeof input === 'string' || Array.isArray(input),
    'must be text or parts.',
  ),
  sessionId: v.optional(v.string()),
  overlap: v.optional(v.picklist(['skip', 'queue']), 'skip'),
  catchUp: v.optional(v.picklist(['none', 'latest', 'all']), 'latest'),
});

function parseId(id: string): string {
  return parseOptions(idSchema, id, 'The schedule id', 'INPUT_INVALID');
}

function parseScope(scope: TenantScope = {}): TenantScope {
  return parseOptions(scopeSchema, scope, "The schedule's scope", 'INPUT_INVALID');
}

function parseDefinition(options: ScheduleOptions, clock: Clock): ScheduleDefinition {
  const definition = parseOptions(definitionSchema, options, 'upsertSchedule()', 'INPUT_INVALID');
  const { id, input, sessionId = id } = definition;
  assertSessionId(sessionId);
  // Applies the checks of `send()` now, instead of failing at every occurrence.
  encodeCommand({ sessionId }, prepareCommand(clock, { type: 'input', inputId: id, content: input }));
  return definition;
}

async function toSchedule({ definition, nextRunAt, lastRun }: ScheduleState, now: number): Promise<Schedule> {
  const cron = await parseCron(definition);
  const nextRunTimes: number[] = [];
  if (nextRunAt !== undefined) {
    while (nextRunTimes.length < LISTED_OCCURRENCE_COUNT) nextRunTimes.push(cron.getNext(nextRunTimes.at(-1) ?? now));
  }
  return { ...definition, paused: nextRunAt === undefined, nextRunTimes, ...(lastRun && { lastRun }) };
}

export function createScheduleClient(repository: ScheduleRepository, clock: Clock): ScheduleClient {
  type Update<State> = (state: State) => Promise<ScheduleState> | ScheduleState;

  /** Repeats the read and the write until no other write comes between them. */
  const writeSchedule = async (id: string, update: Update<ScheduleState | undefined>): Promise<StoredSchedule> => {
    const [previous] = await repository.readSchedule({ id: parseId(id) });
    return (await repository.writeSchedule(await update(previous?.state), previous)) ?? writeSchedule(id, update);
  };
  const updateSchedule = (
    id: string,
    scope: TenantScope | undefined,
    update: Update<ScheduleState>,
  ): Promise<StoredSchedule> =>
    writeSchedule(id, (state) => {
      const { tenantId = state?.definition.tenantId } = parseScope(scope);
      if (!state || state.definition.tenantId !== tenantId)
        throw new SdkError('SCHEDULE_NOT_FOUND', `Schedule "${id}" does not exist in this store.`);
      return update(state);
    });

  return {
    async upsertSchedule(options) {
      const definition = parseDefinition(options, clock);
      const cron = await parseCron(definition);
      const { state } = await writeSchedule(definition.id, (previous) => {
        if (previous && previous.definition.tenantId !== definition.tenantId) {
          throw new SdkError(
            'INPUT_INVALID',
            `upsertSchedule(): "id" "${definition.id}" is in use with another "tenantId". Ids are unique in a store, so include the tenant in the id.`,
          );
        }
        const { cron: oldCron, timeZone: oldTimeZone } = previous?.definition ?? {};
        const hasSameTimes = oldCron === definition.cron && oldTimeZone === definition.timeZone;
        if (previous && (hasSameTimes || previous.nextRunAt === undefined)) return { ...previous, definition };
        return { ...previous, definition, nextRunAt: cron.getNext(clock.now()), backlog: [] };
      });
      return toSchedule(state, clock.now());
    },
    async listSchedules(filter = {}) {
      const { agentId, tenantId } = parseOptions(filterSchema, filter, 'listSchedules()', 'INPUT_INVALID');
      const stored = await repository.readSchedule({
        tenantId,
        agentIds: agentId === undefined ? undefined : [agentId],
      });
      const schedules = await Promise.all(stored.map(({ state }) => toSchedule(state, clock.now())));
      return schedules.sort((a, b) => (a.id < b.id ? -1 : 1));
    },
    async pauseSchedule(id, scope) {
      const paused = await updateSchedule(id, scope, (state) => ({ ...state, nextRunAt: undefined, backlog: [] }));
      return toSchedule(paused.state, clock.now());
    },
    async resumeSchedule(id, scope) {
      const resumed = await updateSchedule(id, scope, async (state) => ({
        ...state,
        nextRunAt: state.nextRunAt ?? (await parseCron(state.definition)).getNext(clock.now()),
      }));
      return toSchedule(resumed.state, clock.now());
    },
    async triggerSchedule(id, scope) {
      const occurrence = { key: clock.uniqueId(), scheduledAt: clock.now(), startedAt: clock.now() };
      const started = await updateSchedule(id, scope, async (state) =>
        startOccurrence(await repository.postOutbox(state), occurrence),
      );
      const posted = await repository.postOutbox(started.state);
      await repository.writeSchedule(posted, started);
      if (posted.lastRun?.error) throw fromErrorInfo(posted.lastRun.error);
      const {
        scheduledAt: _scheduledAt,
        startedAt: _startedAt,
        ...receipt
      } = startOccurrence(posted, occurrence).lastRun;
      return receipt;
    },
    async deleteSchedule(id, scope) {
      const query = { id: parseId(id), ...parseScope(scope) };
      if (query.tenantId !== undefined && (await repository.readSchedule(query)).length === 0) return false;
      return repository.deleteSchedule(id);
    },
  };
}
