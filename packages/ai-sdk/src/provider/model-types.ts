// The types of the v4 language model specification. They are derived from `ai`, so that it is the only peer dependency.
import type { wrapLanguageModel } from 'ai';

export type Model = ReturnType<typeof wrapLanguageModel>;
export type ModelOfAnyVersion = Parameters<typeof wrapLanguageModel>[0]['model'];
export type CallOptions = Parameters<Model['doStream']>[0];
export type PromptMessage = CallOptions['prompt'][number];
export type PromptPart<Role extends PromptMessage['role']> = Extract<PromptMessage, { role: Role }>['content'][number];
export type ProviderMetadata = NonNullable<CallOptions['providerOptions']>;
export type StreamPart<Type extends string = string> =
  Awaited<ReturnType<Model['doStream']>>['stream'] extends ReadableStream<infer Part>
    ? Extract<Part, { type: Type }>
    : never;
