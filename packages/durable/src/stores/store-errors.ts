import { SdkError } from '@longhaul/core';

/** Creates the error for a store failure that a retry cannot fix. */
export function createUnusableStoreError(message: string, cause?: unknown): SdkError {
  return new SdkError('DURABLE_STORE_UNAVAILABLE', message, { cause, failureClass: 'permanent' });
}

export function createStoreClosedError(): SdkError {
  return createUnusableStoreError('The store is closed. Close it last, after its workers, clients and sessions.');
}

export function createUnloadableSessionError(sessionId: string): SdkError {
  return new SdkError(
    'DURABLE_SESSION_RECOVERY_REQUIRED',
    `Session "${sessionId}" is blocked, because its workers repeatedly stopped before they could append to its log. ` +
      "Check the workers' logs and memory limit, then call unblock().",
  );
}

export function createReadOnlyError(): SdkError {
  return createUnusableStoreError('The store was opened with "readOnly: true", so it cannot be written to.');
}
