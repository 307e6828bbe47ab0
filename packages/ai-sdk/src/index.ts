export { getThreadSessionId, type InputProjection } from '@longhaul/core/http';
export { convertAiSdkMessages } from './convert/messages.ts';
export { type AiSdkToolOverride, convertAiSdkTools } from './convert/tools.ts';
export { type AiSdkModelSource, createAiSdkProvider } from './provider/create-provider.ts';
export type { AiSdkProviderOptions } from './provider/options.ts';
export { createUiMessageHandler, type UiMessageHandler } from './ui/handler.ts';
export type { UiMessageHistory } from './ui/history.ts';
export type { CreateUiMessageHandlerOptions, UiMessageProjectorInput } from './ui/options.ts';
export type { UiMessageMetadata } from './ui/ui-messages.ts';
