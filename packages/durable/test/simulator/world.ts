import { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { Scheduler } from './scheduler.ts';

/** Occurrence counts of events and faults, by label. */
export type Coverage = Map<string, number>;

/** The shared state of one simulation run. */
export class World {
  readonly seed: number;
  readonly scenario: Scenario;
  readonly random: Random;
  readonly scheduler = new Scheduler();
  readonly coverage: Coverage;
  readonly trace: string[] | undefined;
  /** The first invariant violation. */
  violation: string | undefined;

  constructor(seed: number, scenario: Scenario, coverage: Coverage, trace: string[] | undefined) {
    this.seed = seed;
    this.scenario = scenario;
    this.random = new Random(seed, 'world');
    this.coverage = coverage;
    this.trace = trace;
  }

  /** `text` is called only in a traced run. */
  addTraceLine(who: string, text: () => string): void {
    this.trace?.push(`${String(this.scheduler.now).padStart(6)} ${who.padEnd(9)} ${text()}`);
  }

  countCoverage(label: string): void {
    this.coverage.set(label, (this.coverage.get(label) ?? 0) + 1);
  }

  /** Records the violation instead of throwing, because the code under test would catch the error. */
  reportViolation(invariant: string, detail: string): void {
    this.addTraceLine('VIOLATION', () => `${invariant}: ${detail}`);
    this.violation ??= `${invariant}: ${detail}`;
  }

  sampleLatencyMs(): number {
    return this.random.nextInteger(0, this.scenario.maxLatencyMs);
  }

  /** Draws whether to inject `fault` now. Always false after `faultsForMs`. */
  shouldInjectFault(fault: keyof Scenario['rates']): boolean {
    const { rates, faultsForMs } = this.scenario;
    return rates[fault] > 0 && this.scheduler.now < faultsForMs && this.random.nextBoolean(rates[fault]);
  }
}
