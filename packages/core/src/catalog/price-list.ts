import type { ModelInfo, ModelPrice } from '../contracts/provider.ts';
import { calcPrice, findProvider, type ModelPrice as ListedPrice, type Provider } from '@pydantic/genai-prices';
import type { BuiltinProviderType, ModelOverride } from '../contracts/provider-options.ts';

/** Identifies whose prices apply. */
export interface CatalogTarget {
  id: string;
  type: BuiltinProviderType;
  platform: 'bedrock' | 'vertex' | undefined;
  baseUrl: string;
  /** A vendor in the price list, for a target that has no `baseUrl`. */
  vendorId?: string;
  models?: Record<string, ModelOverride>;
}

export type Listing = Omit<ModelInfo, 'id' | 'provider' | 'capabilities'>;

const VENDOR_IDS = {
  anthropic: 'anthropic',
  openai: 'openai',
  'azure-openai': 'azure',
  gemini: 'google',
  deepseek: 'deepseek',
};
const RATE_KEYS = {
  cacheRead: 'cache_read_mtok',
  cacheWrite: 'cache_write_mtok',
  cacheWrite1h: 'cache_write_1h_mtok',
};
const NON_CHAT_MODEL = /embed|tts|whisper|transcribe|moderation|realtime|audio|image|live|dall-e|sora/;
/** The list's dated and time-of-day prices change on the hour or the half hour. */
const PRICE_PERIOD_MS = 30 * 60_000;

function findVendor({ type, baseUrl, platform, vendorId }: CatalogTarget): Provider | undefined {
  if (platform === 'bedrock') return findProvider({ providerId: 'aws' });
  if (vendorId) return findProvider({ providerId: vendorId });
  return findProvider(type === 'openai-compatible' ? { providerApiUrl: baseUrl } : { providerId: VENDOR_IDS[type] });
}

export function findListing(endpoint: CatalogTarget, model: string): Listing | undefined {
  const vendor = findVendor(endpoint);
  const now = Date.now();
  const match = vendor && calcPrice({}, model, { providerId: vendor.id, timestamp: new Date(now) });
  if (!match) return undefined;
  const dependsOnTime = Array.isArray(match.model.prices);
  return {
    name: match.model.name,
    maxContextTokens: match.model.context_window,
    price: toModelPrice(match.model_price),
    validUntil: dependsOnTime ? (Math.floor(now / PRICE_PERIOD_MS) + 1) * PRICE_PERIOD_MS : undefined,
  };
}

export function getListedIds(endpoint: CatalogTarget): string[] {
  const own = findVendor(endpoint)?.models ?? [];
  // Azure's entry has only the prices that differ from OpenAI's. Google's and AWS's include other vendors' models.
  const inherited = endpoint.type === 'azure-openai' ? (findProvider({ providerId: 'openai' })?.models ?? []) : [];
  return [...own, ...inherited]
    .filter(({ id, deprecated }) => !deprecated && !NON_CHAT_MODEL.test(id))
    .filter(({ id }) => endpoint.type !== 'gemini' || id.startsWith('gem'))
    .filter(({ id }) => endpoint.type !== 'anthropic' || id.includes('claude'))
    .map(({ id }) => id);
}

function toModelPrice(listed: ListedPrice): ModelPrice | undefined {
  const base = getRatesAbove(listed, -1);
  const tiers = [listed.input_mtok, listed.output_mtok].flatMap((rate) => (typeof rate === 'object' ? rate.tiers : []));
  const thresholds = [...new Set(tiers.map(({ start }) => start))].sort((left, right) => left - right);
  if (!base || thresholds.length === 0) return base;
  return {
    ...base,
    tiers: thresholds.map((threshold) => ({
      ...base,
      ...getRatesAbove(listed, threshold),
      aboveInputTokens: threshold,
    })),
  };
}

function getRatesAbove(listed: ListedPrice, inputTokens: number): ModelPrice | undefined {
  const getRate = (key: string): number | undefined => {
    const rate = listed[key];
    if (typeof rate !== 'object') return rate;
    return rate.tiers.findLast(({ start }) => start <= inputTokens)?.price ?? rate.base;
  };
  const [input, output] = [getRate('input_mtok'), getRate('output_mtok')];
  if (input === undefined || output === undefined) return undefined;
  const cacheRates = Object.entries(RATE_KEYS).map(([name, key]) => [name, getRate(key)] as const);
  return { input, output, ...Object.fromEntries(cacheRates.filter(([, rate]) => rate !== undefined)) };
}
