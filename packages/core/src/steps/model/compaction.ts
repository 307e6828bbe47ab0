import { isResultMessage } from '../../state/result-messages.ts';
import type { ModelTarget } from '../../contracts/agent-options.ts';
import { isSdkError, SdkError, toErrorInfo } from '../../base/errors.ts';
import { getText, type Message } from '../../contracts/messages.ts';
import { clipText } from '../../base/text.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import type { SessionScope } from '../../scope/session-scope.ts';
import { SUMMARY_HEADING, summarizeMessages, UnusableSummaryError } from './summary.ts';
import { BYTES_PER_TOKEN, type TokenMeter } from '../../scope/token-meter.ts';

const DEFAULT_WINDOW = 128_000;
const DEFAULT_OUTPUT_RESERVE = 8_192;
/** A context below this size fits every model's window, so the catalog is not loaded for it. */
const NEGLIGIBLE_TOKENS = 1_000;
const PREVIEW_CHARS = 400;
const MAX_FAILURES = 3;
/** A smaller relative change of the token scale is not logged, or almost every model call would add an event. */
const CALIBRATION_TOLERANCE = 0.03;
const PINNED_HEADING = '[Loaded earlier in this request, and still in force]';

/** Thresholds, as fractions of the token budget: the context window minus the tokens reserved for the answer. */
const TRIM_FROM = 0.6;
const SUMMARIZE_FROM = 0.8;
const ESSENTIALS_FROM = 0.95;
const RECENT_SHARE = 0.2;
const PINNED_SHARE = 0.15;
const RESULTS_SHARE = 0.25;
/**
 * Changing old messages invalidates the prompt cache, so a change must free at least this fraction of the token budget.
 */
const WORTHWHILE_SHARE = 0.1;

/** Sets the meter's scale from `inputTokens`, the provider's count for the last estimated request. */
export function calibrateMeter({ meter, log }: SessionScope, inputTokens: number | undefined): void {
  if (!inputTokens || meter.lastEstimate < NEGLIGIBLE_TOKENS) return;
  // A count below half of the estimate means that the server truncated the prompt, so the count does not measure the
  // tokenizer.
  if (inputTokens < meter.lastEstimate / 2) return;
  const scale = Math.min(3, Math.max(1, Math.ceil((inputTokens / meter.lastEstimate) * 100) / 100));
  if (Math.abs(scale / meter.scale - 1) > CALIBRATION_TOLERANCE)
    log.recordEvent('token_estimate_calibrated', { scale });
}

/** Compacts the context until it fits the budget of `target`. */
export async function fitContext(run: ActiveRequest, operation: Operation, target: ModelTarget): Promise<void> {
  const { options, models } = run.session.agent;
  if (options.compaction === false) return;
  if (getContextTokens(run) < NEGLIGIBLE_TOKENS && options.maxContextTokens === undefined) return;
  const { maxContextTokens } = await models.describeModel(target, operation.signal);
  const window = maxContextTokens ?? DEFAULT_WINDOW;
  const reserve = Math.min(options.maxOutputTokens ?? DEFAULT_OUTPUT_RESERVE, window / 4);
  const budget = Math.min(window - reserve, run.log.state.contextCeilings.get(target.model) ?? Infinity);
  await compactToBudget(run, operation, budget);

  const size = Math.round(getContextTokens(run));
  if (maxContextTokens !== undefined && size > maxContextTokens) {
    throw new SdkError(
      'COMPACTION_FAILED',
      `The prompt, the tools and the latest messages need about ${size} tokens, and the window of ` +
        `"${target.model}" is ${maxContextTokens}. Send a shorter input, or use a model with a larger context window.`,
      { failureClass: 'context_overflow' },
    );
  }
}

/** Compacts the context after the provider reported an overflow. Resolves true if it became smaller. */
export async function shrinkAfterOverflow(
  run: ActiveRequest,
  operation: Operation,
  { model }: ModelTarget,
): Promise<boolean> {
  if (run.session.agent.options.compaction === false) return false;
  const before = getContextTokens(run);
  await compactToBudget(run, operation, before * 0.7);
  if (getContextTokens(run) >= before) return false;
  run.log.recordEvent('context_ceiling_set', { model, maxTokens: Math.floor(before * 0.9) });
  return true;
}

function getContextTokens({ session, log }: ActiveRequest): number {
  return session.meter.estimateRequestTokens({ ...session.toolRegistry.getPrompt(), messages: log.state.context });
}

async function compactToBudget(run: ActiveRequest, operation: Operation, budget: number): Promise<void> {
  const isOverShare = (share: number): boolean => getContextTokens(run) >= budget * share;
  if (!isOverShare(TRIM_FROM)) return;
  previewOldResults(run, budget);
  if (isOverShare(TRIM_FROM)) truncateLargeResults(run, budget);
  const isSummaryUnusable = isOverShare(SUMMARIZE_FROM) && !(await summarizeOldTurns(run, operation, budget));
  if (isSummaryUnusable || isOverShare(ESSENTIALS_FROM)) keepEssentials(run, budget);
}

const sumTokens = (meter: TokenMeter, messages: Message[]): number =>
  messages.reduce((sum, message) => sum + meter.estimateMessageTokens(message), 0);

/** Returns the index of the first recent message: the last round, and as many earlier ones as fit in `tokens`. */
function findRecentStart(meter: TokenMeter, context: readonly Message[], tokens: number): number {
  let start = context.length;
  let size = 0;
  for (let index = context.length - 1; index >= 0; index--) {
    // The index is in range.
    const message = context[index] as Message;
    size += meter.estimateMessageTokens(message);
    if (size > tokens && start < context.length) break;
    if (message.role !== 'tool') start = index;
  }
  return start;
}

function previewOldResults(run: ActiveRequest, budget: number): void {
  const {
    log,
    session: { meter },
  } = run;
  const pinnedIds = new Set(getPinnedResults(run).map(({ id }) => id));
  const { context } = log.state;
  const previewTokens = (PREVIEW_CHARS / BYTES_PER_TOKEN) * meter.scale;
  // The model has not seen the results of the last round yet, even if a steer follows them.
  const lastRoundStart = context.findLastIndex((message) => message.role === 'assistant');
  const old = context.slice(
    0,
    Math.min(Math.max(lastRoundStart, 0), findRecentStart(meter, context, budget * RECENT_SHARE)),
  );
  const large = old.filter(
    (message) =>
      isResultMessage(message) &&
      !pinnedIds.has(message.id) &&
      meter.estimateMessageTokens(message) > previewTokens * 4,
  );
  if (sumTokens(meter, large) - large.length * previewTokens < budget * WORTHWHILE_SHARE) return;
  log.recordEvent('context_compacted', {
    stage: 'preview',
    messageIds: large.map(({ id }) => id),
    keepChars: PREVIEW_CHARS,
  });
}

function truncateLargeResults(run: ActiveRequest, budget: number): void {
  const {
    log,
    session: { meter },
  } = run;
  const pinnedIds = new Set(getPinnedResults(run).map(({ id }) => id));
  const { context } = log.state;
  const lastRound = context.slice(context.findLastIndex((message) => message.role === 'assistant') + 1);
  const results = lastRound.filter((message) => isResultMessage(message));
  // If the results of the last round are large together, they share one allowance.
  const isShared = sumTokens(meter, results) > budget * RESULTS_SHARE * 2;
  const allowance = (budget * RESULTS_SHARE) / (isShared ? results.length : 1);
  const large = (isShared ? results : context).filter(
    (each) => isResultMessage(each) && !pinnedIds.has(each.id) && meter.estimateMessageTokens(each) > allowance * 1.2,
  );
  for (const message of large) {
    const chars =
      typeof message.content === 'string' ? message.content.length / meter.estimateMessageTokens(message) : 1;
    const keepChars = Math.max(PREVIEW_CHARS, Math.floor(allowance * chars));
    if (typeof message.content === 'string' && message.content.length < keepChars * 1.2) continue;
    log.recordEvent('context_compacted', { stage: 'truncate', messageIds: [message.id], keepChars });
  }
}

/** Returns the messages to replace (`old`), and the user messages among them to keep verbatim (`pinned`). */
function chooseCut(
  { log, session: { meter } }: ActiveRequest,
  budget: number,
  recentShare: number,
): { old: Message[]; pinned: Message[] } {
  const old = log.state.context.slice(0, findRecentStart(meter, log.state.context, budget * recentShare));
  const userMessages = old.filter((message) => message.role === 'user' && !message.synthetic);
  const current = userMessages.filter(({ id }) => id === log.state.request?.input.id);
  const pinned: Message[] = [];
  let remainingTokens = budget * PINNED_SHARE;
  for (const message of new Set([...current, ...userMessages.slice(0, 1), ...userMessages.reverse()])) {
    // The current input is kept unless it takes more than half of the budget.
    if (meter.estimateMessageTokens(message) > (current.includes(message) ? budget / 2 : remainingTokens)) continue;
    remainingTokens -= meter.estimateMessageTokens(message);
    pinned.push(message);
  }
  return { old, pinned };
}

/** Returns the results of this request's calls to tools with `pinsResult`, such as a loaded Skill. */
function getPinnedResults({ state, session }: ActiveRequest): Message[] {
  return state.calls.flatMap(({ part, result, error }) =>
    result && !error && session.toolRegistry.findTool(part.name)?.pinsResult ? result : [],
  );
}

/** Appends to `text` the pinned results that are not in the context after its first `count` messages. */
function appendPinnedResults(run: ActiveRequest, text: string, count: number): string {
  const remainingIds = new Set(run.log.state.context.slice(count).map(({ id }) => id));
  const removed = getPinnedResults(run).filter(({ id }) => !remainingIds.has(id));
  return [text, ...new Set(removed.map(({ content }) => `${PINNED_HEADING}\n${getText(content)}`))].join('\n\n');
}

/** Resolves false if the model refuses to summarise, or keeps returning an unusable summary. */
async function summarizeOldTurns(run: ActiveRequest, operation: Operation, budget: number): Promise<boolean> {
  const { log, session, state } = run;
  const { old, pinned } = chooseCut(run, budget, RECENT_SHARE);
  const freed = sumTokens(session.meter, old) - sumTokens(session.meter, pinned);
  if (freed < budget * WORTHWHILE_SHARE * 2) return true;
  for (;;) {
    try {
      // Each failure halves the chunk size, in case the chunk size caused the failure.
      const size = {
        chunkTokens: budget / 2 ** (1 + state.compactionFailures),
        summaryTokens: budget * WORTHWHILE_SHARE,
      };
      const text = appendPinnedResults(run, await summarizeMessages(run, operation, old, size), old.length);
      log.recordEvent('context_compacted', {
        stage: 'summary',
        count: old.length,
        keepIds: pinned.map(({ id }) => id),
        text,
      });
      return true;
    } catch (cause) {
      if (operation.reason || !isSdkError(cause) || cause.code === 'RUN_LIMIT_EXCEEDED' || log.failure) throw cause;
      log.recordEvent('compaction_failed', { error: toErrorInfo(cause) });
      const isUnusable = cause instanceof UnusableSummaryError;
      if (isUnusable && (cause.isRefusal || state.compactionFailures >= MAX_FAILURES)) return false;
      if (state.compactionFailures < MAX_FAILURES) continue;
      const message = `The history could not be summarised in ${MAX_FAILURES} tries, and is kept as it was. ${cause.message}`;
      throw new SdkError('COMPACTION_FAILED', message, {
        failureClass: cause.failureClass,
        retryAfterMs: cause.retryAfterMs,
      });
    }
  }
}

function keepEssentials(run: ActiveRequest, budget: number): void {
  const { meter } = run.session;
  const { old, pinned } = chooseCut(run, budget, 0);
  const summary = old.findLast(
    ({ role, content }) => role === 'user' && typeof content === 'string' && content.startsWith(SUMMARY_HEADING),
  );
  const note = '[Some earlier messages were removed to fit the context window.]';
  const kept =
    typeof summary?.content === 'string'
      ? clipText(summary.content.split(PINNED_HEADING)[0] ?? '', budget * WORTHWHILE_SHARE * 2)
      : undefined;
  const text = appendPinnedResults(run, kept ? `${kept}\n\n${note}` : note, old.length);
  const freed = sumTokens(meter, old) - sumTokens(meter, pinned) - (text.length / BYTES_PER_TOKEN) * meter.scale;
  // History is kept if dropping it would free under 2% of `budget`, or if the remaining context still would not fit.
  if (freed < budget * 0.02 || getContextTokens(run) - freed > budget * 1.3) return;
  run.log.recordEvent('context_compacted', {
    stage: 'essentials',
    count: old.length,
    keepIds: pinned.map(({ id }) => id),
    text,
  });
}
