// Separate from spans.ts, so that the type declarations do not import the optional `@opentelemetry/api`.

/** Calls `work` with a span as the active one. */
export type SpanRunner = <T>(work: () => T) => T;
