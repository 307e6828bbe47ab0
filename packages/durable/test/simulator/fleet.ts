import { type Agent, type AgentLogger, createAgent, type Hooks, type Journal } from '@longhaul/core';
import { sleep } from '@longhaul/core/internal';
import { createJournal, createWorker } from '../../src/index.ts';
import type { Bank } from './bank.ts';
import { createSeededModel } from './model.ts';
import type { Boundary, Network } from './network.ts';
import type { Oracle } from './oracle.ts';
import { createDurableTool } from './durable-tool.ts';
import { AGENT_ID, MAX_CLOCK_SKEW_MS, LEASE_TTL_MS, STORE_TIMEOUT_MS, TOOL_TIMEOUT_MS } from './scenario.ts';
import { SimulatedProcess } from './scheduler.ts';
import { ALLOW_RULES, createSimulatedTools } from './tools.ts';
import type { World } from './world.ts';

export interface Simulation {
  world: World;
  oracle: Oracle;
  network: Network;
  bank: Bank;
}

/** The dependencies of the model, tools and hooks of one process. */
export interface Host extends Simulation {
  process: SimulatedProcess;
  passBoundary: Boundary;
}

export interface WorkerProcess {
  process: SimulatedProcess;
  agent: Agent;
  stop(options: { timeoutMs?: number }): Promise<unknown>;
  draining: boolean;
}

/** Error codes for an unreachable store or a lost lease. */
export const STORE_OR_LEASE_ERROR = /^DURABLE_(STORE_TIMEOUT|STORE_UNAVAILABLE|EXECUTION_LEASE_(LOST|CONFLICT))$/;

/** The worker processes. One that crashes or drains is replaced. */
export class Fleet {
  readonly workers = new Set<WorkerProcess>();
  /** Counts crashes, freezes and drains with a deadline, each of which can leave an outcome unknown. */
  processFaultCount = 0;
  boundariesPassed = 0;
  readonly #simulation: Simulation;
  readonly #crashAt: number | undefined;
  #started = 0;
  #closed = false;

  /** `crashAt` is the 1-based index of the boundary at which the process that reaches it is killed. */
  constructor(simulation: Simulation, crashAt: number | undefined) {
    this.#simulation = simulation;
    this.#crashAt = crashAt;
    for (let count = 0; count < simulation.world.scenario.workers; count++) this.#spawnWorker();
  }

  close(): void {
    this.#closed = true;
    for (const workerProcess of this.workers) this.#drainWorker(workerProcess, {});
  }

  #spawnWorker(): void {
    if (this.#closed) return;
    const { world, network } = this.#simulation;
    const ownerId = `worker-${++this.#started}`;
    const process = new SimulatedProcess(
      ownerId,
      world.scheduler,
      world.random,
      world.random.nextInteger(-MAX_CLOCK_SKEW_MS, MAX_CLOCK_SKEW_MS),
    );
    const host: Host = {
      ...this.#simulation,
      process,
      passBoundary: (name, mustCrash) => this.#passBoundary(workerProcess, name, mustCrash),
    };
    const store = network.connectStore(process, host.passBoundary);
    const { clock } = process;
    const shared = { clock, storeTimeoutMs: STORE_TIMEOUT_MS, executionLease: { ownerId, ttlMs: LEASE_TTL_MS } };
    const logger = createSimulatedLogger(host);
    const agent = createSimulatedAgent(
      host,
      logger,
      world.scenario.directRuns ? createJournal(store, shared) : undefined,
    );
    const { concurrency } = world.scenario;
    // Calls wait after each 429 of the model, and are then paced.
    const rateLimits = world.scenario.rateLimits ? [{ provider: 'seeded', requestsPerMinute: 600 }] : [];
    const worker = createWorker({ ...shared, store, agents: [agent], concurrency, rateLimits, logger });
    const stop: WorkerProcess['stop'] = (options) =>
      Promise.all([worker.stop(options), agent.close(options).catch(ignoreStoreOrLeaseError)]);
    const workerProcess: WorkerProcess = { process, agent, stop, draining: false };
    this.workers.add(workerProcess);
    void worker.start();
  }

  #passBoundary(workerProcess: WorkerProcess, boundary: string, mustCrash = false): void {
    const { world, oracle } = this.#simulation;
    const { process } = workerProcess;
    if (!process.alive) return;
    // Only a process with a lease or an occurrence is crashed, since any other crash exercises no recovery.
    if (
      (oracle.holdsAnyLease(process) || /schedule|post/.test(boundary)) &&
      (++this.boundariesPassed === this.#crashAt || mustCrash || world.shouldInjectFault('crash'))
    ) {
      world.addTraceLine(process.name, () => `CRASHES ${boundary}`);
      world.countCoverage(`crash: ${boundary}`);
      this.processFaultCount++;
      process.alive = false;
      this.workers.delete(workerProcess);
      if (!workerProcess.draining) this.#replaceWorker();
    } else if (world.shouldInjectFault('freeze')) {
      const forMs = world.random.nextInteger(LEASE_TTL_MS / 10, LEASE_TTL_MS * 2.5);
      world.addTraceLine(process.name, () => `FREEZES for ${forMs} ms ${boundary}`);
      world.countCoverage('fault: a freeze');
      this.processFaultCount++;
      process.freezeProcess(forMs, world.random.nextBoolean(0.5));
    } else if (world.shouldInjectFault('clockJump')) {
      world.countCoverage('fault: a clock jump');
      process.skewMs = world.random.nextInteger(-MAX_CLOCK_SKEW_MS, MAX_CLOCK_SKEW_MS);
    } else if (!workerProcess.draining && world.shouldInjectFault('drain')) {
      const timeoutMs = world.random.pickItem([undefined, undefined, 0, 50]);
      world.countCoverage('fault: a drain');
      if (timeoutMs !== undefined) this.processFaultCount++;
      this.#drainWorker(workerProcess, { timeoutMs });
      this.#replaceWorker();
    }
  }

  #replaceWorker(): void {
    const { world } = this.#simulation;
    world.scheduler.schedule(world.random.nextInteger(0, 500), () => this.#spawnWorker());
  }

  #drainWorker(workerProcess: WorkerProcess, options: { timeoutMs?: number }): void {
    const { world } = this.#simulation;
    const { process } = workerProcess;
    if (workerProcess.draining) return;
    workerProcess.draining = true;
    const drainWorker = async (): Promise<void> => {
      world.addTraceLine(process.name, () => `DRAINS ${JSON.stringify(options)}`);
      await workerProcess.stop(options);
      world.addTraceLine(process.name, () => 'exits');
      process.alive = false;
      this.workers.delete(workerProcess);
    };
    process.deliverLater(world.sampleLatencyMs(), () => void drainWorker());
  }
}

function createSimulatedAgent(host: Host, logger: AgentLogger, journal?: Journal): Agent {
  const { world, process } = host;
  const { checkpointPolicy, onUnknownOutcome, tools, smallWindow, slowHooks, liveApprovals } = world.scenario;
  const delayAtBoundary = async (where: string, signal: AbortSignal): Promise<void> => {
    host.passBoundary(where);
    await sleep(process.clock, world.random.nextInteger(0, 60), signal);
  };
  const slow = [({ signal }: { signal: AbortSignal }) => delayAtBoundary('in a hook', signal)];
  const hooks: Hooks = { UserPromptSubmit: slow, PreToolUse: slow, PostToolUse: slow, TaskCompleted: slow };
  return createAgent({
    id: AGENT_ID,
    provider: createSeededModel(host),
    model: 'seeded',
    tools: [...createSimulatedTools(host), createDurableTool(host)],
    toolTimeoutMs: TOOL_TIMEOUT_MS,
    permissionRules: { allow: ALLOW_RULES },
    agents: tools.includes('Task') ? { helper: { description: 'Helps.' } } : undefined,
    maxContextTokens: smallWindow ? 2_500 : undefined,
    hooks: slowHooks ? hooks : undefined,
    confirmationHandler: liveApprovals
      ? async ({ abortSignal, reason }) => {
          await delayAtBoundary('in a confirmation', abortSignal);
          if (reason.includes('may already')) return { outcome: 'reject_once' };
          return { outcome: world.random.pickItem(['allow_once', 'allow_once', 'allow_for_run', 'reject_once']) };
        }
      : undefined,
    checkpointPolicy,
    onUnknownOutcome,
    journal,
    logger,
    clock: process.clock,
  });
}

function createSimulatedLogger({ world, process }: Host): AgentLogger {
  return {
    debug() {},
    info() {},
    warn: (message) => world.addTraceLine(process.name, () => `warns: ${message}`),
    error(message, fields) {
      const text = `${message} ${JSON.stringify(fields)}`;
      world.addTraceLine(process.name, () => text);
      const expected = typeof fields?.code === 'string' && STORE_OR_LEASE_ERROR.test(fields.code);
      if (process.alive && !expected) world.reportViolation('a worker received an unexpected error', text);
    },
  };
}

/** `agent.close()` reports a handoff that it could not store, which an injected fault explains. */
function ignoreStoreOrLeaseError(error) {
  if (!STORE_OR_LEASE_ERROR.test(error.code)) throw error;
}
