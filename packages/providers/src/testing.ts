export {
  type ProviderConformanceCase,
  type ProviderConformanceOptions,
  providerConformance,
} from './testing/conformance.ts';
export {
  type ModelServer,
  type ModelServerOptions,
  type RecordedRequest,
  startModelServer,
} from './testing/model-server.ts';
export type {
  ModelServerFault,
  ModelServerReply,
  ModelServerWire,
  ServerConversation,
  ServerMessage,
  ServerToolResult,
} from './testing/script.ts';
