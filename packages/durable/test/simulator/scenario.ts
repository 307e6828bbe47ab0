import { Random } from './random.ts';

export const LEASE_TTL_MS = 1_500;
export const STORE_TIMEOUT_MS = 400;
export const TOOL_TIMEOUT_MS = 2_500;
export const MAX_CLOCK_SKEW_MS = 9_000;
export const AGENT_ID = 'clerk';
export const SCHEDULED_INPUT = 'scheduled';

const LARGE_SEED_RATE = 0.1;
const TOOL_NAMES = ['look', 'put', 'pay', 'ship', 'wire', 'refund', 'collect', 'Task'] as const;

export type Scenario = ReturnType<typeof createScenario>;

/** Enables a random subset of features and faults, because enabling all of them masks bugs that need only a few. */
export function createScenario(seed: number) {
  const random = new Random(seed, 'scenario');
  const isLarge = random.nextBoolean(LARGE_SEED_RATE);
  const tools = TOOL_NAMES.filter((name) => random.nextBoolean(isLarge || name === 'collect' ? 0.5 : 0.2));
  const pickRate = (probability: number, values: number[]): number =>
    random.nextBoolean(probability) ? random.pickItem(values) : 0;
  return {
    /** A small seed has one session, few actions and one round of calls for each task. It costs a fifth of a large one. */
    isLarge,
    sessions: isLarge ? random.pickItem([1, 1, 1, 2]) : 1,
    workers: random.pickItem(isLarge ? [1, 2, 2, 3] : [1, 2]),
    concurrency: random.pickItem([1, 10, 10]),
    /** The number of user actions on each session after its first input. */
    actions: random.pickItem(isLarge ? [0, 1, 2, 3, 4] : [0, 0, 1, 1, 2]),
    tools: tools.length > 0 ? tools : [random.pickItem(['collect', ...TOOL_NAMES])],
    checkpointPolicy: random.pickItem(['every-turn', 'decision']),
    onUnknownOutcome: random.pickItem(['block', 'block', 'block', 'report']),
    liveApprovals: random.nextBoolean(0.2),
    slowHooks: random.nextBoolean(0.3),
    smallWindow: isLarge && random.nextBoolean(0.25),
    /** Whether extra snapshots are stored, and compared with the fold of the log. */
    snapshots: isLarge || random.nextBoolean(0.25),
    /** Whether an operator reconciles blocked sessions. */
    operator: random.nextBoolean(0.7),
    rateLimits: seed % 8 === 0,
    /** Whether hosts also run sessions themselves, beside their workers. */
    directRuns: random.nextBoolean(0.25),
    /** Whether some results of tools and steps are large enough to be stored as blobs. */
    blobs: random.nextBoolean(0.04),
    schedule: random.nextBoolean(0.1) && {
      sessionId: random.pickItem([undefined, 'a']),
      overlap: random.pickItem(['queue', 'queue', 'skip']),
      catchUp: random.pickItem(['all', 'all', 'latest']),
    },
    maxLatencyMs: random.pickItem([1, 5, 40]),
    faultsForMs: random.nextInteger(1_000, 6_000),
    /** The probability of each fault at each point where it can be injected. */
    rates: {
      crash: pickRate(0.6, [0.01, 0.04, 0.1]),
      blobCrash: 0.3,
      freeze: pickRate(0.4, [0.01, 0.05]),
      drain: pickRate(0.4, [0.01, 0.05]),
      store: pickRate(0.5, [0.02, 0.08, 0.25]),
      outage: pickRate(0.15, [0.02]),
      lostNotification: pickRate(0.3, [0.3]),
      model: pickRate(0.3, [0.1, 0.4]),
      duplicate: pickRate(0.6, [0.5]),
      clockJump: pickRate(0.4, [0.02, 0.1]),
    },
  };
}
