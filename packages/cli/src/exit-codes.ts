import type { ErrorCode } from '@longhaul/sdk';

export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  missing: 3,
  waiting: 4,
  damaged: 5,
  conflict: 6,
  interrupted: 130,
} as const;

const EXIT_BY_ERROR_CODE: Partial<Record<string, number>> = {
  CONFIG_INVALID: EXIT.usage,
  INPUT_INVALID: EXIT.usage,
  PROVIDER_KEY_MISSING: EXIT.usage,
  SESSION_NOT_FOUND: EXIT.missing,
  SCHEDULE_NOT_FOUND: EXIT.missing,
  DURABLE_STORE_UNAVAILABLE: EXIT.missing,
  DURABLE_SESSION_RECOVERY_REQUIRED: EXIT.waiting,
  SESSION_HANDED_OFF: EXIT.waiting,
  SESSION_JSONL_CORRUPT_LOG: EXIT.damaged,
  DURABLE_LOG_INVALID: EXIT.damaged,
  REPLAY_DIVERGED: EXIT.damaged,
  AGENT_DEFINITION_CHANGED: EXIT.conflict,
  DECISION_CONFLICT: EXIT.conflict,
  DECISION_UNBOUND: EXIT.conflict,
  DURABLE_EXECUTION_LEASE_CONFLICT: EXIT.conflict,
  SESSION_ALREADY_EXISTS: EXIT.conflict,
  SESSION_BUSY: EXIT.conflict,
  SESSION_VERSION_CONFLICT: EXIT.conflict,
} satisfies Partial<Record<ErrorCode, number>>;

export interface Failure {
  code: string;
  message: string;
}

/** Converts a thrown value to an error code and a single-line message. */
export function toFailure(error: unknown): Failure {
  const code = error instanceof Error && 'code' in error ? String(error.code) : 'INTERNAL';
  const message = error instanceof Error ? error.message : String(error);
  return {
    code,
    message: message
      .split('\n')
      .map((line) => line.trim())
      .join(' '),
  };
}

export function getExitCode({ code }: Failure): number {
  return EXIT_BY_ERROR_CODE[code] ?? EXIT.failed;
}
