// Small parts that Longhaul's own packages share. Not covered by its compatibility promise.

export { agentOptions } from './contracts/agent-options.ts';
export { CLIENT_INFO, USER_AGENT } from './base/client-info.ts';
export { MAX_TIMER_MS, createSystemClock } from './base/clock.ts';
export { describeType, fromErrorInfo, hasErrorCode, getErrorMessage, toErrorInfo } from './base/errors.ts';
export { findInexactInteger } from './base/inexact-integers.ts';
export { importCommonJs, requireInstalled, resolveInstalledFile } from './base/installed-modules.ts';
export { isJsonObject, pickPresent } from './base/json.ts';
export { IMAGE_TYPES } from './contracts/media.ts';
export { detectMediaType } from './base/media-type.ts';
export { addUsage, subtractUsage, SUMMED_USAGE_FIELDS } from './contracts/usage.ts';
export {
  labelSchemas,
  parseTenantId,
  targetTenantEntries,
  tenantIdOption,
  tenantIdSchema,
} from './contracts/tenancy.ts';
export { clipText, alignToCodePoint } from './base/text.ts';
export {
  findSettingCredentials,
  findUrlCredentials,
  isCredentialName,
  MIN_SECRET_CHARS,
  mayNameCredential,
  getTokenVariants,
} from './base/credentials.ts';
export { isPathInside, appendSeparator } from './base/paths.ts';
export {
  createCallbackSchema,
  createUncheckedOption,
  type InferOptions,
  createArraySchema,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
  positiveInteger,
  suggestName,
} from './base/parse-options.ts';
export { unvalidatedOption, nonEmptyString } from './contracts/value-schemas.ts';
export { modelPrice } from './contracts/provider.ts';
export type * from './contracts/rate-limiter.ts';
export { stopOptions } from './contracts/request-options.ts';
export { assertSessionId } from './base/session-id.ts';
export {
  type Deferred,
  coalesceCalls,
  createDeferred,
  onAbort,
  raceSignal,
  sleep,
  runWithDeadline,
} from './base/async.ts';
export { assertPartCount } from './steps/model/check-response.ts';
export { createSafeLogger } from './base/safe-logger.ts';
export { REDACTION_MASK } from './base/redactor.ts';
export { signalProcessGroup, terminateProcessGroup } from './base/process-group.ts';
export { syncDirectory } from './base/sync-directory.ts';
export { sessionResolution } from './contracts/session-resolution.ts';
export { isPlainData } from './base/json.ts';
export { fallbackTarget } from './contracts/agent-options.ts';
export { type BuiltinProviderType, type ModelOverride, sharedProviderOptions } from './contracts/provider-options.ts';
export { stringify as stringifyStably } from 'safe-stable-stringify';
