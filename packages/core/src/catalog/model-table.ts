import type { ModelCapabilities, ModelPrice, ThinkingEffort } from '../contracts/provider.ts';
import type { BuiltinProviderType } from '../contracts/provider-options.ts';
import { type ModelName, parseModelName } from './model-name.ts';

/** What is known about a model. If a field is absent, the request is sent as the caller gave it. */
export interface ModelFacts {
  /** The efforts that the model accepts, lowest first. Empty if it does not reason; without `none` if it always does. */
  efforts?: readonly ThinkingEffort[];
  reasonsByDefault?: boolean;
  /** When the model rejects a `temperature`. */
  rejectsTemperature?: 'always' | 'while_reasoning';
  rejectsForcedToolChoice?: boolean;
  /** When the model rejects a native output format. */
  rejectsOutputFormat?: 'always' | 'with_tools' | 'on_bedrock';

  /** Messages API: whether thinking takes a token budget, an effort or either. */
  thinkingControl?: 'budget' | 'either' | 'effort';
  /** Messages API: the `thinking.type` that turns thinking off. Default `disabled`. */
  thinkingOffType?: string;
  /** Messages API: the `max_tokens` to send if the caller sets none. */
  defaultMaxTokens?: number;
  /** Messages API: whether a tool may set `eager_input_streaming`. */
  streamsToolInput?: boolean;
  /** Messages API: whether Bedrock serves the model with the current API version. */
  hasCurrentBedrockApi?: boolean;
  /** Responses API: the model caches the system prompt only as a leading `input` message. */
  needsSystemPromptInInput?: boolean;
  /** Chat: OpenAI accepts tools only with effort `none`. */
  rejectsChatToolsWhileReasoning?: boolean;
  /** Chat: the prompt is cached only up to a `cache_control` marker. */
  needsCacheMarkers?: boolean;
  /** Chat: a user message may not follow a tool message. */
  needsAssistantAfterTool?: boolean;

  /** The catalog entry of a model that the installed price list lacks. */
  listing?: { id: string; maxContextTokens: number; price: ModelPrice; isPriceEstimated?: true };
  /** What the model's conformance fixture shows. A test derives these rows from the fixtures. */
  toolCallStrictness?: ModelCapabilities['toolCallStrictness'];
}

/** A row applies if each condition that it has is met. */
interface Condition {
  family: ModelName['family'];
  variant?: RegExp;
  minVersion?: number;
  maxVersion?: number;
  providerType?: BuiltinProviderType;
}

const ALL_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;
const NONE_TO_MAX = ALL_EFFORTS.filter((effort) => effort !== 'minimal');
const NONE_TO_XHIGH = NONE_TO_MAX.slice(0, -1);
const LOW_TO_MAX = NONE_TO_MAX.slice(1);
const MINIMAL_TO_HIGH = ALL_EFFORTS.slice(1, 5);
const ALWAYS_THINKS = { efforts: LOW_TO_MAX, rejectsForcedToolChoice: true };

/** Later rows override earlier ones, so a version that is newer than the table follows the newest rows. */
const MODEL_TABLE: readonly (readonly [Condition, ModelFacts])[] = [
  [{ family: 'claude' }, { efforts: NONE_TO_MAX, thinkingControl: 'budget', needsCacheMarkers: true }],
  [{ family: 'claude' }, { defaultMaxTokens: 4_096, rejectsTemperature: 'while_reasoning' }],
  [{ family: 'claude', minVersion: 3.5 }, { defaultMaxTokens: 8_192 }],
  [{ family: 'claude', minVersion: 3.7 }, { defaultMaxTokens: 32_000 }],
  [{ family: 'claude', maxVersion: 4.4 }, { rejectsOutputFormat: 'always' }],
  [
    { family: 'claude', minVersion: 4.5 },
    { defaultMaxTokens: 64_000, streamsToolInput: true },
  ],
  [{ family: 'claude', minVersion: 4.6 }, { thinkingControl: 'either' }],
  [{ family: 'claude', minVersion: 4.6, maxVersion: 4.6 }, { efforts: ['none', 'low', 'medium', 'high', 'max'] }],
  [
    { family: 'claude', minVersion: 4.7 },
    { thinkingControl: 'effort', rejectsTemperature: 'always' },
  ],
  [{ family: 'claude', minVersion: 4.7 }, { hasCurrentBedrockApi: true }],
  [{ family: 'claude', variant: /fable|mythos/ }, { efforts: LOW_TO_MAX }],
  [{ family: 'claude', variant: /fable/ }, { rejectsOutputFormat: 'on_bedrock' }],
  [{ family: 'claude', variant: /fable|mythos|opus/, minVersion: 5.1 }, ALWAYS_THINKS],
  [{ family: 'claude', variant: /sonnet/, minVersion: 5.5 }, { thinkingOffType: 'between_tools' }],
  [{ family: 'claude', variant: /sonnet/, minVersion: 5.5 }, { rejectsForcedToolChoice: true }],
  [{ family: 'claude', minVersion: 5.6 }, ALWAYS_THINKS],

  [{ family: 'o' }, { efforts: ['low', 'medium', 'high'], rejectsTemperature: 'always' }],
  [{ family: 'gpt' }, { efforts: [], rejectsTemperature: 'while_reasoning' }],
  [{ family: 'gpt', minVersion: 5 }, { efforts: MINIMAL_TO_HIGH }],
  [{ family: 'gpt', minVersion: 5.1 }, { efforts: ['none', 'low', 'medium', 'high'] }],
  [{ family: 'gpt', minVersion: 5.2 }, { efforts: NONE_TO_XHIGH }],
  [{ family: 'gpt', minVersion: 5.4 }, { rejectsChatToolsWhileReasoning: true }],
  [{ family: 'gpt', minVersion: 5.5 }, { reasonsByDefault: true }],
  [{ family: 'gpt', minVersion: 5.6 }, { efforts: NONE_TO_MAX }],
  [{ family: 'gpt', minVersion: 6.2 }, { needsSystemPromptInInput: true }],
  [{ family: 'gpt', variant: /^codex/, maxVersion: 5.1 }, { efforts: NONE_TO_XHIGH.slice(1) }],
  [{ family: 'gpt', variant: /^chat/, minVersion: 5 }, { efforts: [] }],
  [{ family: 'gpt', variant: /^chat/, minVersion: 5.1 }, { efforts: ['medium'] }],
  [{ family: 'gpt', variant: /^pro/, minVersion: 5 }, { efforts: ['high'] }],
  [{ family: 'gpt', variant: /^pro/, minVersion: 5.2 }, { efforts: ['medium', 'high', 'xhigh'] }],
  [{ family: 'gpt', variant: /^astra/ }, { efforts: LOW_TO_MAX }],
  [{ family: 'gpt', variant: /^(?:sol|terra)/, minVersion: 6.1 }, { efforts: LOW_TO_MAX }],

  [{ family: 'gemini', maxVersion: 2.9 }, { rejectsOutputFormat: 'with_tools' }],
  [{ family: 'gemini', variant: /^pro/, minVersion: 2.5 }, { efforts: MINIMAL_TO_HIGH }],
  [{ family: 'gemini', minVersion: 3 }, { efforts: MINIMAL_TO_HIGH }],
  [{ family: 'mistral' }, { needsAssistantAfterTool: true }],

  // Rates are input, output and cache reads. An estimated price is that of the model's predecessor.
  createListingRow('claude-fable-5-2', [8, 40, 0.2]),
  createListingRow('claude-mythos-5-2', [8, 40, 0.2]),
  createListingRow('claude-opus-5-6', [4, 20, 0.2], 'estimated'),
  createListingRow('claude-sonnet-5-6', [2, 10, 0.1], 'estimated'),
  createListingRow('gpt-6.1-terra', [1, 5, 0.05]),
  createListingRow('gpt-6.2-sol', [2, 10, 0.1]),
  createListingRow('gpt-6.2-astra', [8, 40, 0.4]),
  createListingRow('gpt-6.3-astra', [8, 40, 0.4], 'estimated'),

  [matchModel('claude-haiku-5-5', 'anthropic'), { toolCallStrictness: 'strict' }],
  [matchModel('claude-sonnet-5-5', 'anthropic'), { toolCallStrictness: 'strict' }],
  [matchModel('gpt-6-luna', 'openai'), { toolCallStrictness: 'strict' }],
  [matchModel('gemini-3.5-flash', 'gemini'), { toolCallStrictness: 'lenient' }],
  [matchModel('deepseek-flash', 'deepseek'), { toolCallStrictness: 'strict' }],
];

export function getModelFacts(model: string, providerType: BuiltinProviderType): ModelFacts {
  const name = parseModelName(model);
  const facts: ModelFacts = {};
  if (!name) return facts;
  for (const [condition, rowFacts] of MODEL_TABLE) {
    const { family, variant, minVersion = 0, maxVersion = Infinity } = condition;
    if (family !== name.family || name.version < minVersion || name.version > maxVersion) continue;
    if ((condition.providerType ?? providerType) !== providerType || variant?.test(name.variant) === false) continue;
    Object.assign(facts, rowFacts);
  }
  return facts;
}

/** Returns the ids of the models that have a `listing`. */
export function getListingIds(): string[] {
  return MODEL_TABLE.flatMap(([, { listing }]) => listing?.id ?? []);
}

/** Returns the rank of an effort in ascending order. `none` is 0. */
export function getEffortRank(effort: ThinkingEffort): number {
  return ALL_EFFORTS.indexOf(effort);
}

function matchModel(id: string, providerType?: BuiltinProviderType): Condition {
  const name = parseModelName(id);
  if (!name) throw new TypeError(`Model id "${id}" has no known family.`);
  const { family, variant, version } = name;
  return { family, variant: new RegExp(`^${variant}$`), minVersion: version, maxVersion: version, providerType };
}

/** Anthropic and OpenAI bill a cache write at 1.25 times the input rate. OpenAI has a long-context tier. */
function createListingRow(
  id: string,
  [input, output, cacheRead]: [number, number, number],
  accuracy?: 'estimated',
): [Condition, ModelFacts] {
  const condition = matchModel(id);
  const price: ModelPrice = { input, output, cacheRead, cacheWrite: input * 1.25 };
  if (condition.family === 'gpt') {
    const rates = { input: input * 2, output: output * 1.5, cacheRead: cacheRead * 2, cacheWrite: input * 2.5 };
    price.tiers = [{ ...rates, aboveInputTokens: 272_000 }];
  }
  const maxContextTokens = condition.family === 'gpt' ? 1_050_000 : 1_000_000;
  return [condition, { listing: { id, maxContextTokens, price, isPriceEstimated: accuracy && true } }];
}
