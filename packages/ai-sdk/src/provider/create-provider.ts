import { type ModelProvider, SdkError } from '@longhaul/core';
import { getErrorMessage, MIN_SECRET_CHARS, parseOptions } from '@longhaul/core/internal';
import { wrapLanguageModel } from 'ai';
import { callModel } from './call-model.ts';
import { describeAiSdkModel } from './describe-model.ts';
import type { Model, ModelOfAnyVersion } from './model-types.ts';
import { type AiSdkProviderOptions, optionsSchema } from './options.ts';

/** An AI SDK provider or registry, a function from a model name to a model, or one model. */
export type AiSdkModelSource =
  { languageModel(modelId: never): ModelOfAnyVersion } | ((modelId: string) => ModelOfAnyVersion) | ModelOfAnyVersion;

/** The environment variables from which AI SDK providers read credentials. */
const CREDENTIAL_VARIABLE = /_(?:API_KEY|AUTH_TOKEN|OIDC_TOKEN)$|^AWS_(?:SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN)/;

/** Adapts an AI SDK provider or model. Longhaul, not the AI SDK, retries calls and runs tools. */
export function createAiSdkProvider(source: AiSdkModelSource, options: AiSdkProviderOptions = {}): ModelProvider {
  const parsed = parseOptions(optionsSchema, options, 'createAiSdkProvider()');
  const resolveModel = createModelResolver(source);
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    CREDENTIAL_VARIABLE.test(name) && value.length >= MIN_SECRET_CHARS ? value : [],
  );
  const config = { ...parsed, id: parsed.id ?? ('doStream' in source ? source.provider : 'ai-sdk'), secrets };
  const reportedWarnings = new Set<string>();

  function getModel(modelId: string): Model {
    try {
      // Without middleware, this only upgrades a v2 or v3 model to the v4 specification.
      return wrapLanguageModel({ model: resolveModel(modelId), middleware: [] });
    } catch (cause) {
      const message = `Provider "${config.id}" cannot supply model "${modelId}": ${getErrorMessage(cause)}`;
      throw new SdkError('CONFIG_INVALID', message, { cause });
    }
  }

  return {
    id: config.id,
    retry: config.retry,
    secrets: () => secrets,
    describeModel: async (modelId) => describeAiSdkModel(getModel(modelId), modelId, config),
    async generate(request, context) {
      const reportWarning = (warning: string): void => {
        const message = `Model "${request.model}": ${warning}`;
        if (!reportedWarnings.has(message)) context.logger.warn(message, { sessionId: request.sessionId });
        reportedWarnings.add(message);
      };
      return callModel({ model: getModel(request.model), config, request, context, reportWarning });
    },
  };
}

function createModelResolver(source: AiSdkModelSource): (modelId: string) => ModelOfAnyVersion {
  const isObject = typeof source === 'function' || (typeof source === 'object' && source !== null);
  // A provider's type lists its known model ids, and the provider validates the id at run time.
  if (isObject && 'languageModel' in source) return (modelId) => source.languageModel(modelId as never);
  if (typeof source === 'function') return source;
  if (!isObject || typeof source.doStream !== 'function') {
    throw new SdkError(
      'CONFIG_INVALID',
      `createAiSdkProvider(): "source" must be an AI SDK provider or language model; received ${typeof source}.`,
    );
  }
  return (modelId) => {
    if (modelId === source.modelId) return source;
    throw new Error(
      `"source" is a single model, so it has only "${source.modelId}"; received "${modelId}". Set "model" to "${source.modelId}", or pass the AI SDK provider.`,
    );
  };
}
