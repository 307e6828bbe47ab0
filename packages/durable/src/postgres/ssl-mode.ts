import { SdkError } from '@longhaul/core';
import { getSqlState } from './errors.ts';

/** For each `sslmode`, the driver's modes in the order in which libpq tries them. */
const MODES_TO_TRY: Record<string, string[] | undefined> = {
  disable: ['disable'],
  allow: ['disable', 'prefer'],
  prefer: ['prefer', 'disable'],
  require: ['require'],
  'verify-ca': ['verify-ca'],
  'verify-full': ['verify-full'],
  // The driver's own name for encryption without verification.
  'no-verify': ['prefer'],
};

/** Returns the connection strings to try in order, so that `sslmode` has the meaning that it has in libpq. */
function expandSslMode(connectionString: string): string[] {
  const queryIndex = connectionString.includes('?') ? connectionString.indexOf('?') : connectionString.length;
  const parameters = new URLSearchParams(connectionString.slice(queryIndex + 1));
  const usesDriverOption = parameters.has('ssl') && !parameters.has('sslmode');
  if (usesDriverOption || connectionString.startsWith('socket:')) return [connectionString];
  // With a certificate parameter and no mode, the driver verifies the server. That default is stricter than `prefer`,
  // and is kept.
  const hasCertificate = ['sslrootcert', 'sslcert', 'sslkey'].some((name) => parameters.has(name));
  const defaultMode = hasCertificate ? 'verify-full' : 'prefer';
  const sslMode = parameters.get('sslmode') ?? (process.env.PGSSLMODE || defaultMode);
  const modes = Object.hasOwn(MODES_TO_TRY, sslMode) ? MODES_TO_TRY[sslMode] : undefined;
  if (!modes) {
    const expected = Object.keys(MODES_TO_TRY).join(', ');
    throw new SdkError('CONFIG_INVALID', `"sslmode" must be one of ${expected}; received "${sslMode}".`);
  }
  // To libpq `sslrootcert=system` means the system's certificate authorities, which are the driver's default.
  if (parameters.get('sslrootcert') === 'system') parameters.delete('sslrootcert');
  parameters.set('uselibpqcompat', 'true');
  return modes.map((mode) => {
    parameters.set('sslmode', mode);
    return `${connectionString.slice(0, queryIndex)}?${parameters.toString()}`;
  });
}

/** Returns the result of the first variant of `connectionString` for which `connect` succeeds. */
export async function connectWithSslMode<T>(
  connectionString: string,
  connect: (variant: string) => Promise<T>,
): Promise<T> {
  let lastError: unknown;
  for (const variant of expandSslMode(connectionString)) {
    try {
      return await connect(variant);
    } catch (error) {
      // A rejection by the server, such as a wrong password, explains more than the failure of the fallback.
      if (getSqlState(lastError) === undefined) lastError = error;
    }
  }
  throw lastError;
}
