/** A seeded random number generator (mulberry32). The same `seed` and `label` give the same sequence. */
export class Random {
  #state: number;

  constructor(seed: number, label = '') {
    let state = Math.imul(seed ^ 0x811c9dc5, 0x9e3779b1);
    for (let index = 0; index < label.length; index++) state = Math.imul(state ^ label.charCodeAt(index), 0x01000193);
    this.#state = state;
  }

  /** Returns a number in [0, 1). */
  nextFloat(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  nextBoolean(probability: number): boolean {
    return this.nextFloat() < probability;
  }

  /** Returns an integer from `low` to `high` inclusive. */
  nextInteger(low: number, high: number): number {
    return low + Math.floor(this.nextFloat() * (high - low + 1));
  }

  pickItem<const T>(choices: readonly T[]): T {
    return choices[this.nextInteger(0, choices.length - 1)] as T;
  }
}
