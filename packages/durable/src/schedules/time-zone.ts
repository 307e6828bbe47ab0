const DAY_MS = 86_400_000;

/**
 * Converts between instants and the local times of one IANA time zone. Both are in milliseconds since the epoch: a
 * local time is the instant at which a clock in UTC shows the same date and time.
 */
export class TimeZone {
  readonly #format: Intl.DateTimeFormat;

  /** Throws a RangeError if `name` is not a time zone. */
  constructor(name: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
  }

  /** Returns the first instant of a local time. For one that an offset change skips, returns the instant of that change. */
  toInstant(localTime: number): number {
    const withOldOffset = localTime - this.#getOffsetMs(localTime - DAY_MS);
    const withNewOffset = localTime - this.#getOffsetMs(localTime + DAY_MS);
    const match = [withOldOffset, withNewOffset].find((instant) => instant + this.#getOffsetMs(instant) === localTime);
    return match ?? this.#findOffsetChange(withNewOffset, withOldOffset);
  }

  /** Returns the latest local time that has been reached by `instant`. It does not advance while local times repeat. */
  getLatestLocalTime(instant: number): number {
    const localTime = instant + this.#getOffsetMs(instant);
    const firstInstant = this.toInstant(localTime);
    if (firstInstant === instant) return localTime;
    return this.#findOffsetChange(firstInstant, instant) - 1 + this.#getOffsetMs(firstInstant);
  }

  #getOffsetMs(instant: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(this.#format.format(instant)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }

  /** Returns the first instant in `(from, to]` whose offset differs from the offset at `from`. */
  #findOffsetChange(from: number, to: number): number {
    const oldOffsetMs = this.#getOffsetMs(from);
    let [low, high] = [from, to];
    while (high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      if (this.#getOffsetMs(middle) === oldOffsetMs) low = middle;
      else high = middle;
    }
    return high;
  }
}
