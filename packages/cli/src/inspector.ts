export { createInspectorHandler, type InspectorHandler } from './inspector/handler.ts';
export type { InspectorAccess, InspectorOptions } from './inspector/options.ts';
