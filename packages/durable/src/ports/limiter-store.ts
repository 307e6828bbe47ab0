/** The state that workers share for one provider's rate limits. */
export interface LimiterRecord {
  /** A unique value that changes with every write. */
  revision: string;
  /** JSON text that the store does not interpret. */
  body: string;
}

/** Storage for `rateLimits`. A record describes the last minute only, so a write needs no sync. */
export interface LimiterStore {
  /**
   * Atomically stores `record` under `key` if there is no record, or if the stored revision is `expectedRevision`.
   * Returns the record that is stored afterwards.
   */
  swapLimiterRecord(key: string, record: LimiterRecord, expectedRevision: string | undefined): Promise<LimiterRecord>;
}

export function supportsRateLimits<Store extends object>(store: Store): store is Store & LimiterStore {
  return 'swapLimiterRecord' in store && typeof store.swapLimiterRecord === 'function';
}
