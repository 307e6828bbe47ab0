import { isSdkError, SdkError } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import { createUnusableStoreError } from '../stores/store-errors.ts';

/**
 * The SQLSTATE classes for connections, rollbacks, resources and operator actions; a write to a standby; a lock
 * timeout.
 */
const TRANSIENT_SQL_STATES = /^(08|40|53|57|25006|55P03)/;
/** The codes of Node's TLS errors and of OpenSSL's certificate verification errors. */
const TLS_ERROR_CODES = /^(ERR_TLS_|ERR_SSL_|UNABLE_TO_|HOSTNAME_MISMATCH$|INVALID_(CA|PURPOSE)$)|(^|_)CERT(_|$)/;

/** Returns the SQLSTATE of an error that the server sent, or of the one that an `SdkError` wraps. */
export function getSqlState(error: unknown): string | undefined {
  if (isSdkError(error)) return getSqlState(error.cause);
  return error instanceof Error && 'severity' in error && 'code' in error ? String(error.code) : undefined;
}

/** Converts an error of the driver. `hasConnected` says whether the store has ever reached its server. */
export function toPostgresError(error: unknown, hasConnected: boolean): SdkError {
  if (isSdkError(error)) return error;
  const sqlState = getSqlState(error);
  // A refused connection to a host with several addresses is an AggregateError with an empty message.
  const reason = getErrorMessage(error instanceof AggregateError ? error.errors[0] : error);
  if (!sqlState && error instanceof Error && 'code' in error && TLS_ERROR_CODES.test(String(error.code))) {
    const advice = 'Check "sslmode" and "sslrootcert" in the connection string.';
    return createUnusableStoreError(`The TLS connection to PostgreSQL failed: ${reason}. ${advice}`, error);
  }
  const message = sqlState
    ? `PostgreSQL rejected a request of the store: ${reason} (${sqlState}).`
    : `PostgreSQL cannot be reached: ${reason}. Check the connection string and its sslmode, and that the server is running.`;
  // If the server has never responded, a wrong address is far more likely than a restart.
  const isTransient = sqlState ? TRANSIENT_SQL_STATES.test(sqlState) : hasConnected;
  return isTransient
    ? new SdkError('DURABLE_STORE_UNAVAILABLE', message, { cause: error })
    : createUnusableStoreError(message, error);
}
