// The protocol-neutral parts of Longhaul's HTTP handlers. Not covered by the compatibility promise.

export { assertMayApprove, authorizeCaller, type Caller } from './http/authorize.ts';
export { createHttpHandler, type HttpHandler, type HttpProtocol, logFailure } from './http/create-handler.ts';
export { EventStream } from './http/event-stream.ts';
export {
  type HttpHandlerConfig,
  type HttpHandlerOptions,
  type HttpLimits,
  httpOptionEntries,
  resolveHttpOptions,
} from './http/handler-options.ts';
export {
  type Failure,
  HttpRequestError,
  getPublicToolContent,
  isDeniedResult,
  SUBAGENT_FAILED,
  parseRequestValue,
  rethrowAsRequestError,
  toPublicError,
} from './http/http-errors.ts';
export { readJsonBody } from './http/read-json-body.ts';
export { openSessionWatch, type SessionWatch, type StreamTranslator } from './http/session-watch.ts';
export { getThreadSessionId, getThreadTarget, stopThread, type ThreadKey } from './http/threads.ts';
export { type ConvertedFile, convertUploadedFile, type UploadedFile } from './http/uploaded-file.ts';
export { type IdleReason, isBlockingFailure, ResponseProgress, type TokenCounts } from './http/response-progress.ts';
export { selectNewMessages, sendThreadCommands, type ThreadCommand } from './http/thread-commands.ts';
export { type InputProjection, parseProjection } from './http/input-projection.ts';
export { getAnswerableDecisions, planSteering } from './http/thread-decisions.ts';
