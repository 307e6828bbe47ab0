import type { DurableEvent, DurableExecutionLeaseSnapshot, ExecutionFence, SessionSummary } from '@longhaul/core';
import { applyEvent, foldEvents, getRecoveryPlan, type SessionState, summarizeSession } from '@longhaul/core/log';
import { LEASE_TTL_MS } from './scenario.ts';
import type { SimulatedProcess } from './scheduler.ts';
import { ScheduleChecks } from './schedules.ts';
import { WaitChecks } from './wait-checks.ts';
import type { World } from './world.ts';

interface LeaseRecord {
  holder: SimulatedProcess;
  token: number;
  until: number;
  released: boolean;
}

/** Error codes that must never be stored as the result of a request or a call. */
const INFRASTRUCTURE_ERROR = /^(INTERNAL|DURABLE_(LOG|STORE|SEQUENCE|EXECUTION)|SESSION_(CLOSED|HANDED_OFF))/;

/** Observes every store call, and tracks each log and its lease holder independently of the store. */
export class Oracle {
  /** The fold of each log as it was read back after each append. */
  readonly states = new Map<string, SessionState>();
  readonly everBlocked = new Set<string>();
  /** By the command id of each unbound answer, the decisions that its sender had seen. */
  readonly shownDecisionIds = new Map<string, string[]>();
  onCommit: (state: SessionState) => void = () => {};
  readonly waits: WaitChecks;
  readonly schedules: ScheduleChecks;
  readonly #world: World;
  readonly #leases = new Map<string, LeaseRecord>();

  constructor(world: World) {
    this.#world = world;
    this.waits = new WaitChecks(world);
    this.schedules = new ScheduleChecks(world);
  }

  onLeaseGranted(holder: SimulatedProcess, { sessionId, fencingToken: token }: DurableExecutionLeaseSnapshot): void {
    const world = this.#world;
    const last = this.#leases.get(sessionId);
    const live = this.#getLiveLease(sessionId);
    if (live ? live.holder !== holder || live.token !== token : token <= (last?.token ?? 0)) {
      world.reportViolation(
        'two owners',
        `${holder.name} got token ${token} of ${sessionId} after ${last?.holder.name}`,
      );
    }
    const state = this.states.get(sessionId);
    if (state && last && !live && !last.released)
      world.countCoverage(`plan after a takeover: ${getRecoveryPlan(state).action}`);
    if (!live) world.addTraceLine(holder.name, () => `leases ${sessionId} with token ${token}`);
    this.#leases.set(sessionId, { holder, token, until: world.scheduler.now + LEASE_TTL_MS, released: false });
  }

  onLeaseReleased({ sessionId, fencingToken }: DurableExecutionLeaseSnapshot): void {
    const lease = this.#getLiveLease(sessionId);
    if (lease?.token !== fencingToken) return;
    lease.released = true;
    this.#world.addTraceLine(lease.holder.name, () => `releases ${sessionId}`);
  }

  isLeased(sessionId: string): boolean {
    return this.#getLiveLease(sessionId) !== undefined;
  }

  holdsAnyLease(process: SimulatedProcess): boolean {
    return [...this.#leases.keys()].some((sessionId) => this.holdsLease(process, sessionId));
  }

  holdsLease(process: SimulatedProcess, sessionId: string, fence?: ExecutionFence): boolean {
    const lease = this.#getLiveLease(sessionId);
    return lease?.holder === process && (!fence || fence.fencingToken === lease.token);
  }

  onAppend(
    writer: SimulatedProcess,
    sessionId: string,
    events: DurableEvent[],
    { executionFence, summary }: { executionFence?: ExecutionFence; summary?: SessionSummary },
  ): void {
    const world = this.#world;
    if (!executionFence || !this.holdsLease(writer, sessionId, executionFence)) {
      world.reportViolation('a stale owner committed', `${writer.name} appended to ${sessionId}`);
    }
    const state = this.states.get(sessionId) ?? foldEvents(sessionId, []);
    this.states.set(sessionId, state);
    for (const event of events) {
      world.addTraceLine(writer.name, () => `${sessionId} ${describeEvent(event)}`);
      this.#checkEvent(state, event);
      this.waits.checkEvent(state, event);
      this.schedules.checkEvent(state, event);
      if (event.type === 'request_blocked') this.everBlocked.add(sessionId);
      try {
        applyEvent(state, event);
      } catch (error) {
        return world.reportViolation('a log does not fold', String(error));
      }
    }
    if (
      JSON.stringify({ ...summary, labels: undefined, usage: undefined }) !== JSON.stringify(summarizeSession(state))
    ) {
      world.reportViolation('a summary differs from its log', `${sessionId} is stored as ${JSON.stringify(summary)}`);
    }
    this.onCommit(state);
  }

  #checkEvent(state: SessionState, event: DurableEvent): void {
    const world = this.#world;
    const where = `${state.sessionId} at ${event.sequence}`;
    if (event.commandId !== undefined && state.commands.has(event.commandId)) {
      world.reportViolation('a command had a second effect', `${event.commandId} in ${where}`);
    }
    const shownIds = this.shownDecisionIds.get(event.commandId ?? '');
    if (event.type === 'permission_resolved' && shownIds && !shownIds.includes(event.data.approvalId)) {
      world.reportViolation('an answer decided a call that its sender had not seen', `${event.commandId} in ${where}`);
    }
    const code = 'error' in event.data ? event.data.error.code : undefined;
    if (code && INFRASTRUCTURE_ERROR.test(code))
      world.reportViolation('a fault became a result', `${describeEvent(event)} in ${where}`);
    world.countCoverage(`event: ${event.type}${getEventVariant(event)}`);
  }

  #getLiveLease(sessionId: string): LeaseRecord | undefined {
    const lease = this.#leases.get(sessionId);
    return lease && !lease.released && this.#world.scheduler.now < lease.until ? lease : undefined;
  }
}

function getEventVariant(event: DurableEvent): string {
  if (event.type === 'input_accepted') return ` ${event.data.priority}`;
  if (event.type === 'request_resumed') return ` ${event.data.after}`;
  if (event.type === 'context_compacted') return ` ${event.data.stage}`;
  if (event.type === 'subagent_started') return event.data.background ? ' background' : ' foreground';
  if (event.type === 'permission_resolved' && event.data.outcome === 'expired') return ' expired';
  if (event.type === 'step_failed' && event.data.retryAt) return ' with a retry';
  if (event.type.endsWith('_completed') && event.data.reconciled) return ' reconciled';
  return 'error' in event.data ? ` ${event.data.error.code}` : '';
}

function describeEvent({ sequence, type, toolAttemptId, commandId, data }: DurableEvent): string {
  const shown = type === 'session_created' ? '' : JSON.stringify(data).slice(0, 400);
  return [`#${sequence}`, type, toolAttemptId, commandId, shown].filter(Boolean).join(' ');
}
