import { setImmediate } from 'node:timers/promises';
import { summarizeSession } from '@longhaul/core/log';
import { Bank } from './bank.ts';
import { checkFinalState } from './final-checks.ts';
import { Fleet, type Simulation } from './fleet.ts';
import { Network } from './network.ts';
import { Oracle } from './oracle.ts';
import { createScenario, type Scenario } from './scenario.ts';
import { Users } from './users.ts';
import { type Coverage, World } from './world.ts';

/** The virtual time allowed for all work to finish, and for a worker to drain. */
const IDLE_TIMEOUT_MS = 120_000;
const POLL_INTERVAL_MS = 250;

export interface SimulateOptions {
  /** The scenario to run. Default: the scenario that the seed generates. */
  scenario?: Scenario;
  /** Also crash at this boundary, counted from 1. */
  crashAt?: number;
  /** The run adds its counts to this map. */
  coverage?: Coverage;
  /** The run appends one line for each event and fault. */
  trace?: string[];
}

/** Runs one seed, and returns the first invariant violation. */
export async function simulateSeed(seed: number, options: SimulateOptions = {}) {
  const { scenario = createScenario(seed), crashAt, coverage = new Map(), trace } = options;
  const world = new World(seed, scenario, coverage, trace);
  const onRejection = (error: unknown): void =>
    world.reportViolation('a rejection went unhandled', (error as Error | undefined)?.stack ?? String(error));
  process.on('unhandledRejection', onRejection);
  try {
    const boundaries = await runSimulation(world, crashAt);
    // Node reports unhandled rejections only between real tasks.
    await setImmediate();
    return { violation: world.violation, boundaries };
  } finally {
    process.off('unhandledRejection', onRejection);
  }
}

async function runSimulation(world: World, crashAt: number | undefined): Promise<number> {
  const { scheduler } = world;
  const oracle = new Oracle(world);
  const simulation = { world, oracle, network: new Network(world, oracle), bank: new Bank(world) };
  await oracle.schedules.storeSchedule(simulation.network.store);
  const fleet = new Fleet(simulation, crashAt);
  const users = new Users(simulation, fleet);
  world.addTraceLine('scenario', () => JSON.stringify(world.scenario));

  let waitingFor: string | undefined = 'the start';
  const pollPendingWork = async (): Promise<void> => {
    waitingFor = await findPendingWork(simulation, users);
    if (waitingFor) scheduler.schedule(POLL_INTERVAL_MS, () => void pollPendingWork());
  };
  scheduler.schedule(POLL_INTERVAL_MS, () => void pollPendingWork());
  await scheduler.runUntil(() => !waitingFor || world.violation !== undefined, IDLE_TIMEOUT_MS);
  if (waitingFor && !world.violation) world.reportViolation('work never finished', waitingFor);
  const boundaries = fleet.boundariesPassed;
  if (world.violation) return boundaries;

  await checkFinalState(simulation, users.receipts, fleet.processFaultCount + simulation.network.faults > 0);
  await users.client.close();
  fleet.close();
  if (!(await scheduler.runUntil(() => fleet.workers.size === 0, IDLE_TIMEOUT_MS))) {
    world.reportViolation('a drain never ended', [...fleet.workers].map(({ process }) => process.name).join());
  }
  return boundaries;
}

/** Describes one unfinished piece of work, or returns `undefined` if there is none. */
async function findPendingWork({ oracle, network, bank }: Simulation, users: Users): Promise<string | undefined> {
  for (const [sessionId, state] of oracle.states) {
    if (oracle.isLeased(sessionId)) return `${sessionId} is leased`;
    const { status, parentSessionId } = summarizeSession(state);
    if (!parentSessionId && status !== 'idle' && status !== 'blocked') return `${sessionId} is ${status}`;
  }
  if (await oracle.schedules.hasPendingWork()) return 'an occurrence waits';
  // Signals to a session that never started stay in its inbox.
  for (const { sessionId, pendingCommands, agentId } of await network.store.listSessions())
    if (pendingCommands && agentId) return `a command to ${sessionId} waits`;
  if (network.inFlight + bank.inFlight > 0) return 'a call is in flight';
  return users.pendingActionCount > 0 ? 'a user waits' : undefined;
}
