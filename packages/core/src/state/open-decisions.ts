import type { OpenDecision } from '../contracts/permissions.ts';
import type { SessionState } from './state.ts';

/** A store writes the session summary with every append, so the summary omits a decision input longer than this. */
const MAX_INDEXED_INPUT_CHARS = 16 * 1024;

/** Returns the open decisions as a store indexes them. */
export function summarizeOpenDecisions(state: SessionState): OpenDecision[] {
  return Array.from(state.openDecisions.values(), ({ pending: { input, ...fields }, requestedAt }) =>
    JSON.stringify(input).length > MAX_INDEXED_INPUT_CHARS
      ? { ...fields, requestedAt }
      : { ...fields, input, requestedAt },
  );
}
