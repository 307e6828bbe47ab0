export interface FeatureContext {
  size: number;
  /** An empty temporary directory. */
  directory: string;
  /** The origin of the loopback model server. */
  origin: string;
  /** The URL of an empty database, if the feature sets `usesPostgres`. */
  databaseUrl: string;
}

/** An operation whose work is proportional to `size`, so that its time should grow linearly. */
export interface Feature {
  name: string;
  baseSize: number;
  unit: string;
  usesPostgres?: boolean;
  /** Performs untimed setup, and returns the function to time. That function must verify its own result. */
  prepareRun(context: FeatureContext): Promise<() => Promise<unknown>>;
}
