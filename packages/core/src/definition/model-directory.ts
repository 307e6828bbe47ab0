import { raceSignal, runWithDeadline } from '../base/async.ts';
import type { Clock } from '../base/clock.ts';
import { getErrorMessage, isSdkError, SdkError } from '../base/errors.ts';
import { pickPresent } from '../base/json.ts';
import type { AgentOptions, ModelTarget } from '../contracts/agent-options.ts';
import type { ModelInfo, ModelPrice, ModelProvider } from '../contracts/provider.ts';
import type { Usage } from '../contracts/usage.ts';

const DESCRIBE_TIMEOUT_MS = 10_000;
/** How long a `describeModel` that timed out is not called again, so that it cannot delay every turn. */
const TIMEOUT_CACHE_MS = 60_000;
/** Each request can name a model, so the cache of one provider is bounded. */
const MAX_CACHED_MODELS = 1_000;

/** The outcome of one `describeModel` call. After a failure, `info` holds only the agent's overrides. */
interface Description {
  info: ModelInfo;
  failure?: unknown;
}

interface CacheEntry {
  loading: Promise<Description>;
  loaded?: Description;
  /** When the cache entry expires, on the monotonic clock. */
  expiresAt: number;
}

/** Caches each provider's description of a model, merged with the agent's overrides. */
export class ModelDirectory {
  readonly #options: AgentOptions;
  readonly #clock: Clock;
  readonly #entries = new WeakMap<ModelProvider, Map<string, CacheEntry>>();

  constructor(options: AgentOptions, clock: Clock) {
    this.#options = options;
    this.#clock = clock;
  }

  /** Never rejects: if `describeModel` fails, or `signal` aborts first, the provider's fields are absent. */
  async describeModel(target: ModelTarget, signal?: AbortSignal): Promise<ModelInfo> {
    return (await this.#getDescription(target, signal)).info;
  }

  /** Returns the provider's models, with the target's model first. */
  async listModels(target: ModelTarget): Promise<ModelInfo[]> {
    const { tokenBudget } = this.#options;
    const others = ((await target.provider.listModels?.()) ?? []).filter(({ id }) => id !== target.model);
    const current = await this.describeModel(target);
    return [current, ...others.map((info) => ({ ...info, price: tokenBudget?.prices?.[info.id] ?? info.price }))];
  }

  async assertPriced(target: ModelTarget, signal?: AbortSignal): Promise<void> {
    const { info, failure } = await this.#getDescription(target, signal);
    if (info.price) return;
    signal?.throwIfAborted();
    const problem = `maxCostUsd is set, but the price of model "${target.model}" is not known`;
    if (failure === undefined) throw new SdkError('CONFIG_INVALID', `${problem}. Set its price in tokenBudget.prices.`);
    throw new SdkError('PROVIDER_ERROR', `${problem}, because describeModel() failed: ${getErrorMessage(failure)}`, {
      failureClass: 'transient',
      cause: failure,
    });
  }

  /** Returns `reported` with its total, its cost and the model's context window added, where those are known. */
  async completeUsage(
    target: ModelTarget,
    reported: Usage,
    signal?: AbortSignal,
    contextTokens?: number,
  ): Promise<Usage> {
    const { price, maxContextTokens } = (await this.#getDescription(target, signal)).info;
    const usage: Usage = pickPresent(reported, Number.isFinite);
    if (typeof reported.providerRequestId === 'string') usage.providerRequestId = reported.providerRequestId;
    const { inputTokens = 0, outputTokens = 0 } = usage;
    if (usage.inputTokens === undefined || usage.outputTokens === undefined) usage.incomplete = true;
    if (usage.inputTokens !== undefined || usage.outputTokens !== undefined) {
      usage.totalTokens = inputTokens + outputTokens;
      if (price) usage.costUsd ??= computeCost(usage, price, contextTokens ?? inputTokens);
    }
    if (maxContextTokens !== undefined) usage.maxContextTokens = maxContextTokens;
    return usage;
  }

  #getDescription(target: ModelTarget, signal: AbortSignal | undefined): Description | Promise<Description> {
    const { loaded, loading } = this.#getEntry(target);
    if (loaded || !signal) return loaded ?? loading;
    return raceSignal(loading, signal).catch((failure: unknown) => ({ info: this.#applyOverrides(target), failure }));
  }

  #getEntry(target: ModelTarget): CacheEntry {
    const models = this.#entries.get(target.provider) ?? new Map<string, CacheEntry>();
    const cached = models.get(target.model);
    if (cached && !this.#hasExpired(cached)) return cached;
    const loading = this.#loadDescription(target).then((description) => {
      const { failure } = description;
      if (failure !== undefined)
        entry.expiresAt = this.#clock.monotonic() + (isSdkError(failure, 'HOOK_TIMEOUT') ? TIMEOUT_CACHE_MS : 0);
      return (entry.loaded = description);
    });
    const entry: CacheEntry = { loading, expiresAt: Infinity };
    if (models.size >= MAX_CACHED_MODELS) models.clear();
    this.#entries.set(target.provider, models.set(target.model, entry));
    return entry;
  }

  #hasExpired({ expiresAt, loaded }: CacheEntry): boolean {
    if (expiresAt !== Infinity) return this.#clock.monotonic() >= expiresAt;
    const validUntil = loaded?.info.validUntil;
    return validUntil !== undefined && this.#clock.now() >= validUntil;
  }

  async #loadDescription(target: ModelTarget): Promise<Description> {
    const { provider, model } = target;
    if (!provider.describeModel) return { info: this.#applyOverrides(target) };
    const createTimeoutError = (): Error =>
      new SdkError(
        'HOOK_TIMEOUT',
        `describeModel("${model}") timed out after ${DESCRIBE_TIMEOUT_MS} ms, a fixed timeout.`,
      );
    try {
      const deadline = { clock: this.#clock, timeoutMs: DESCRIBE_TIMEOUT_MS, createTimeoutError };
      return {
        info: this.#applyOverrides(target, await runWithDeadline(deadline, () => provider.describeModel?.(model))),
      };
    } catch (failure) {
      return { info: this.#applyOverrides(target), failure: failure ?? null };
    }
  }

  #applyOverrides({ provider, model }: ModelTarget, info?: ModelInfo): ModelInfo {
    const { maxContextTokens, tokenBudget } = this.#options;
    return {
      ...info,
      id: model,
      provider: provider.id,
      maxContextTokens: maxContextTokens ?? info?.maxContextTokens,
      price: tokenBudget?.prices?.[model] ?? info?.price,
      ...(info?.isPriceEstimated && tokenBudget?.prices?.[model] && { isPriceEstimated: undefined }),
    };
  }
}

/** `promptTokens` selects the price tier. It is below `usage.inputTokens` if the server made several model calls. */
function computeCost(usage: Usage, price: ModelPrice, promptTokens: number): number {
  const {
    inputTokens = 0,
    outputTokens = 0,
    cacheReadTokens = 0,
    cacheWriteTokens = 0,
    cacheWrite1hTokens = 0,
  } = usage;
  const rates = price.tiers?.findLast((tier) => promptTokens > tier.aboveInputTokens) ?? price;
  const { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = input * 2 } = rates;
  const writeCost = Math.max(0, cacheWriteTokens - cacheWrite1hTokens) * cacheWrite + cacheWrite1hTokens * cacheWrite1h;
  const uncached = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  return (uncached * input + cacheReadTokens * cacheRead + writeCost + outputTokens * output) / 1e6;
}
