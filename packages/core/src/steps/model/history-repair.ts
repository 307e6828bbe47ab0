import { isSdkError, SdkError } from '../../base/errors.ts';
import type { ModelTarget } from '../../contracts/agent-options.ts';
import type { ExcludedPart } from '../../contracts/excluded-content.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { Operation } from '../../request/operation.ts';
import { shrinkAfterOverflow } from './compaction.ts';
import { findRefusedParts, getCurrentInputs, isMedia, listPartsByPriority } from './find-refused-parts.ts';
import { getRefusalDetails, type RefusalDetails, RefusedResponseError } from './refusal.ts';

/**
 * The limit on repairs that exclude the parts named in an error. It matters only if a server names one part per error.
 */
const MAX_NAMED_REPAIRS = 20;

/**
 * Repairs the context of one turn until the provider accepts it. Tries compaction and the removal of media or reasoning
 * first, and then searches for the refused parts by bisection.
 */
export class HistoryRepair {
  readonly #run: ActiveRequest;
  readonly #operation: Operation;
  readonly #usedRemedies = new Set<'overflow' | 'reasoning' | 'search'>();
  #namedRepairCount = 0;
  #sizeRepairCount = 0;

  constructor(run: ActiveRequest, operation: Operation) {
    this.#run = run;
    this.#operation = operation;
  }

  get hasSearched(): boolean {
    return this.#usedRemedies.has('search');
  }

  /** Resolves true if the call should be made again. Throws `INPUT_REFUSED` if the current input is the cause. */
  async repairRequest(error: unknown, target: ModelTarget): Promise<boolean> {
    if (isSdkError(error) && error.failureClass === 'context_overflow') return this.#compactOnce(target);
    const refusal = getRefusalDetails(error);
    if (!refusal) return false;
    if (this.#excludeNamedParts(refusal)) return true;
    if (refusal.refused === 'reasoning' && this.#removeReasoning()) return true;
    if (refusal.refused === 'size' && (this.#excludeOldestMedia(refusal) || (await this.#compactOnce(target))))
      return true;
    if (!this.#claimRemedy('search')) return false;

    const parts = await findRefusedParts(this.#run, this.#operation, target, refusal);
    const isInputRefused = parts?.some(this.#createInputPredicate()) ?? false;
    // The model's own refusal of the current input is a valid answer, which the repeated call delivers.
    if (error instanceof RefusedResponseError && (!parts || isInputRefused)) return true;
    if (parts?.length) this.#recordExclusion(parts, refusal, isInputRefused);
    return parts !== undefined;
  }

  #claimRemedy(remedy: 'overflow' | 'reasoning' | 'search'): boolean {
    return !this.#usedRemedies.has(remedy) && Boolean(this.#usedRemedies.add(remedy));
  }

  async #compactOnce(target: ModelTarget): Promise<boolean> {
    return this.#claimRemedy('overflow') && shrinkAfterOverflow(this.#run, this.#operation, target);
  }

  #removeReasoning(): boolean {
    const hasReasoning = listPartsByPriority(this.#run).some(({ type }) => type === 'reasoning');
    if (!hasReasoning || !this.#claimRemedy('reasoning')) return false;
    this.#run.log.recordEvent('context_compacted', { stage: 'reasoning' });
    return true;
  }

  /**
   * Excludes the media parts in `refusal.refusedParts`. The request continues if the input keeps another attachment.
   */
  #excludeNamedParts(refusal: RefusalDetails): boolean {
    const { refusedParts = [] } = refusal;
    const media = refusedParts.length > 0 ? listPartsByPriority(this.#run).filter(isMedia) : [];
    const named = media.filter((part) =>
      refusedParts.some(({ messageId, partIndex }) => messageId === part.messageId && partIndex === part.partIndex),
    );
    if (named.length === 0 || this.#namedRepairCount++ >= MAX_NAMED_REPAIRS) return false;
    const attachments = media.filter(this.#createInputPredicate());
    this.#recordExclusion(named, refusal, attachments.length > 0 && attachments.every((part) => named.includes(part)));
    return true;
  }

  /**
   * Excludes the oldest media parts, twice as many on each call. Keeps the current input's media and the newest other
   * media part.
   */
  #excludeOldestMedia(refusal: RefusalDetails): boolean {
    const isInput = this.#createInputPredicate();
    const older = listPartsByPriority(this.#run)
      .filter((part) => isMedia(part) && !isInput(part))
      .slice(1);
    if (older.length === 0) return false;
    this.#recordExclusion(older.slice(-(2 ** this.#sizeRepairCount++)), refusal, false);
    return true;
  }

  #createInputPredicate(): (part: ExcludedPart) => boolean {
    const inputIds = new Set(getCurrentInputs(this.#run).map(({ id }) => id));
    return ({ messageId }) => inputIds.has(messageId);
  }

  /** A refused input is excluded too, so that it cannot fail the session's later requests. */
  #recordExclusion(parts: ExcludedPart[], { message: reason }: RefusalDetails, isInputRefused: boolean): void {
    const refusedTypes = new Set(parts.filter(this.#createInputPredicate()).map(({ type }) => type));
    this.#run.log.recordEvent('content_excluded', { parts, reason });
    if (!isInputRefused) return;
    throw new SdkError(
      'INPUT_REFUSED',
      `The provider refused the ${[...refusedTypes].join(' and ')} of this request's input, which later requests will omit. ${reason}`,
      { failureClass: 'permanent' },
    );
  }
}
