// The protocol-neutral parts of a model adapter, loaded at the first model call. Not covered by the compatibility promise.

export { classifyFailure, type FailureContext } from './adapter/classify-failure.ts';
export { createUsage, isTokenCount, parseArguments, toCitationsField } from './adapter/decoding.ts';
export {
  createDigest,
  encodeArgumentName,
  encodeToolName,
  getMediaType,
  getNonBlankParts,
  joinIfTextOnly,
  renameKeys,
  toMediaUrl,
  toWellFormedJson,
} from './adapter/encoding.ts';
export { getProperty } from './adapter/error-body.ts';
export {
  createInvalidStreamError,
  createServerEventError,
  type Failure,
  type HeaderReader,
  type ServerFailure,
  StreamFailure,
  type TransportFailure,
} from './adapter/failure.ts';
export {
  findServerResult,
  getArgumentsObject,
  type HistoryRules,
  prepareRound,
  type Round,
  type ServerToolLink,
} from './adapter/round.ts';
export { mapSchema, toArray, toToolParameters } from './adapter/schemas.ts';
export { Watchdog } from './adapter/watchdog.ts';
