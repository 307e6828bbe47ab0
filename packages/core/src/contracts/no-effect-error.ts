import type { ErrorCode } from '../base/error-codes.ts';
import { SdkError } from '../base/errors.ts';

// A registered symbol, so that two copies of this package recognise each other's errors.
const MARK = Symbol.for('longhaul.noEffect');

/**
 * Throw it from a tool's `execute` to state that the call changed nothing, so that the model may safely call again.
 * Any other error from a `non_idempotent` tool leaves the call's outcome unknown. `code` defaults to `TOOL_FAILED`.
 */
export class NoEffectError extends SdkError {
  override name = 'NoEffectError';

  constructor(message: string, { code = 'TOOL_FAILED', cause }: { code?: ErrorCode; cause?: unknown } = {}) {
    super(code, message, { cause });
  }

  get [MARK](): true {
    return true;
  }
}

export function isNoEffectError(error: unknown): boolean {
  return error instanceof Object && MARK in error;
}
