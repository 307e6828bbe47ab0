import type { Agent } from '@longhaul/core';
import { coalesceCalls } from '@longhaul/core/internal';
import { canRunSession, describeAgent, SCHEMA_VERSION, type SessionState } from '@longhaul/core/log';
import type { DurableExecutionLease } from '../lease/execution-lease.ts';
import { type RegisteredAgent, supportsRegistry, type WorkerRecord } from '../ports/worker-registry.ts';
import { computeDigest } from '../stores/blobs.ts';
import { callStore, callStoreOnce } from '../stores/store-call.ts';
import type { WorkerContext } from './worker-context.ts';

/** Keeps a worker's record in the store's registry, and finds other workers for the sessions that it cannot run. */
export class WorkerRegistration {
  readonly routes: string[];
  readonly #context: WorkerContext;
  readonly #countActiveSessions: () => number;
  readonly #record: Omit<WorkerRecord, 'activeSessions' | 'takeoverCount'>;
  /** Writes are serialized, so that a heartbeat in flight cannot restore a removed record. */
  readonly #writeRecord = coalesceCalls(() => this.#context.health.reportFailure(() => this.#writeRecordOnce()));
  #cancelHeartbeat: (() => void) | undefined;

  constructor(context: WorkerContext, countActiveSessions: () => number) {
    const { lease, policy, concurrency } = context;
    const agents = Array.from(context.agents, ([id, agent]) => createRegisteredAgent(id, agent));
    const [instanceId, startedAt] = [policy.clock.uniqueId(), policy.clock.now()];
    this.routes = agents.map(({ route }) => route);
    this.#context = context;
    this.#countActiveSessions = countActiveSessions;
    this.#record = { id: lease.ownerId, instanceId, startedAt, concurrency, maxFormat: SCHEMA_VERSION, agents };
  }

  get isRegistered(): boolean {
    return this.#cancelHeartbeat !== undefined;
  }

  /** Writes the record now, and again after each `heartbeatIntervalMs`. */
  registerWorker(): Promise<void> {
    const { policy, lease, draining } = this.#context;
    if (draining.aborted) return Promise.resolve();
    this.#cancelHeartbeat = policy.clock.setTimer(lease.heartbeatIntervalMs, () => void this.registerWorker(), {
      unref: true,
    });
    return this.#writeRecord();
  }

  /**
   * Removes the worker's record. Call it after `draining` has aborted. If the store cannot be reached, the record
   * expires.
   */
  async unregisterWorker(): Promise<void> {
    this.#cancelHeartbeat?.();
    if (this.isRegistered) await this.#writeRecord();
  }

  /**
   * If this worker's agent cannot run the session and a live worker's can, routes the session to that worker and
   * returns true.
   */
  async routeSession(agentId: string | undefined, state: SessionState, lease: DurableExecutionLease): Promise<boolean> {
    const { store, policy } = this.#context;
    const canRun = (agent: RegisteredAgent): boolean => agent.id === agentId && canRunSession(state, agent);
    if (this.#record.agents.some(canRun) || !supportsRegistry(store) || !store.routeSession) return false;
    const { workers } = await callStore(policy, () => store.readRegistry());
    const capable = workers.flatMap(({ agents, maxFormat }) => (state.format <= maxFormat ? agents : [])).find(canRun);
    if (capable) await callStore(policy, async () => store.routeSession?.(lease.snapshot, capable.route));
    return capable !== undefined;
  }

  async #writeRecordOnce(): Promise<void> {
    const { store, policy, lease, draining } = this.#context;
    if (!supportsRegistry(store)) return;
    if (draining.aborted) return callStoreOnce(policy, () => store.unregisterWorker(this.#record.instanceId));
    const record = {
      ...this.#record,
      activeSessions: this.#countActiveSessions(),
      takeoverCount: this.#context.counters.sumCounter('longhaul.takeovers'),
    };
    await callStoreOnce(policy, () => store.registerWorker(record, lease.ttlMs));
  }
}

function createRegisteredAgent(id: string, agent: Agent): RegisteredAgent {
  const description = describeAgent(agent);
  const candidate = agent.redactor.redact(description);
  const route = computeDigest(JSON.stringify([id, candidate.fingerprint, candidate.onDefinitionChange]));
  return { ...candidate, id, revision: candidate.definition.agent.revision, route };
}
