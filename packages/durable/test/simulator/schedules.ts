import type { DurableEvent } from '@longhaul/core';
import { type SessionState, summarizeSession } from '@longhaul/core/log';
import { parseCron } from '../../src/schedules/cron.ts';
import { createScheduleClient } from '../../src/schedules/schedule-client.ts';
import { ScheduleRepository } from '../../src/schedules/schedule-repository.ts';
import type { MemoryDurableEventStore } from '../../src/stores/memory-store.ts';
import { AGENT_ID, SCHEDULED_INPUT, STORE_TIMEOUT_MS } from './scenario.ts';
import { EPOCH_MS, SimulatedProcess } from './scheduler.ts';
import type { World } from './world.ts';

const OCCURRENCE_SECONDS = [1, 2, 4];
/** A schedule that fires at `OCCURRENCE_SECONDS` after the start of the simulation, and then not for a year. */
const DEFINITION = { id: 's', cron: `${OCCURRENCE_SECONDS.join()} 0 0 1 1 *`, timeZone: 'UTC' };
const COMMAND_IDS = OCCURRENCE_SECONDS.map((second) => `schedule_s_20300101T00000${second}Z`);

// A dynamic import takes real time, which would make the first run of a process differ from later ones.
await parseCron(DEFINITION);

/** Stores the seed's schedule, if it has one, and checks its occurrences against the committed events. */
export class ScheduleChecks {
  readonly #world: World;
  /** By command id, the state of the session that logged the occurrence. */
  readonly #fired = new Map<string, SessionState>();
  #repository: ScheduleRepository | undefined;

  constructor(world: World) {
    this.#world = world;
  }

  async storeSchedule(store: MemoryDurableEventStore): Promise<void> {
    const { scenario, scheduler, random } = this.#world;
    if (!scenario.schedule) return;
    const { clock } = new SimulatedProcess('operator', scheduler, random);
    this.#repository = new ScheduleRepository(store, { clock, timeoutMs: STORE_TIMEOUT_MS });
    const definition = { ...DEFINITION, ...scenario.schedule, agentId: AGENT_ID, input: SCHEDULED_INPUT };
    await createScheduleClient(this.#repository, clock).upsertSchedule(definition);
  }

  checkEvent(state: SessionState, { commandId }: DurableEvent): void {
    if (!commandId?.startsWith('schedule_')) return;
    const world = this.#world;
    const second = OCCURRENCE_SECONDS[COMMAND_IDS.indexOf(commandId)];
    world.countCoverage(`occurrence: ${world.scenario.schedule.overlap}, ${world.scenario.schedule.catchUp}`);
    if (second === undefined) world.reportViolation('an unscheduled occurrence fired', commandId);
    if (world.scheduler.latestWallTime < EPOCH_MS + second * 1_000)
      world.reportViolation('an occurrence fired early', commandId);
    if (this.#fired.has(commandId)) world.reportViolation('an occurrence fired twice', commandId);
    for (const [earlierId, { request, inputs }] of this.#fired) {
      const input = inputs.get(`input_${earlierId}`);
      if (input && input.status !== 'dropped' && (input.requestId ?? request?.id) === request?.id)
        world.reportViolation('occurrences overlapped', `${earlierId} and ${commandId}`);
    }
    this.#fired.set(commandId, state);
  }

  /** True until the last occurrence is posted or dropped. */
  async hasPendingWork(): Promise<boolean> {
    const [schedule] = (await this.#repository?.readSchedule({ id: DEFINITION.id })) ?? [];
    if (!schedule) return false;
    const { nextRunAt, backlog, outbox } = schedule.state;
    return nextRunAt < EPOCH_MS + 60_000 || outbox !== undefined || (backlog.length > 0 && !this.#isBlocked());
  }

  checkFinalState(): void {
    const { schedule } = this.#world.scenario;
    if (!schedule) return;
    // Other `overlap` and `catchUp` policies drop some occurrences, and a blocked occurrence delays all later
    // occurrences.
    const firesAll = schedule.overlap === 'queue' && schedule.catchUp === 'all' && !this.#isBlocked();
    if (this.#fired.size < (firesAll ? COMMAND_IDS.length : 1))
      this.#world.reportViolation('an occurrence was lost', `fired: ${[...this.#fired.keys()].join()}`);
  }

  #isBlocked(): boolean {
    return [...this.#fired.values()].some((state) => summarizeSession(state).status === 'blocked');
  }
}
