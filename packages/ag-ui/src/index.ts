export { getThreadSessionId as agUiSessionId, type HttpLimits as AgUiLimits } from '@longhaul/core/http';
export { type AgUiHandler, createAgUiHandler } from './handler.ts';
export { toNodeListener } from './node-listener.ts';
export type { AgUiProjection, AgUiProjectorInput, CreateAgUiHandlerOptions } from './options.ts';
