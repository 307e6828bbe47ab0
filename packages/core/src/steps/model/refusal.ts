import { isSdkError } from '../../base/errors.ts';
import { ProviderError, type ProviderErrorOptions } from '../../contracts/provider.ts';

/** HTTP statuses with which a server may be refusing the content of a request, whatever the wording of its error. */
const CONTENT_STATUSES: ReadonlySet<number | undefined> = new Set([400, 415, 422, 451]);

export type RefusalDetails = Pick<ProviderErrorOptions, 'status' | 'refused' | 'refusedParts'> & { message: string };

/** Thrown for a response that finished as `refusal`, so that a fallback or a repair can answer instead. */
export class RefusedResponseError extends ProviderError {
  constructor(model: string, finishDetail: string | undefined) {
    super(`Model "${model}" refused to answer${finishDetail ? `: ${finishDetail}` : '.'}`, {
      failureClass: 'permanent',
      refused: 'content',
    });
  }
}

/** Returns the details of `error` if the content of the request may have caused it. */
export function getRefusalDetails(error: unknown): RefusalDetails | undefined {
  if (!isSdkError(error, 'PROVIDER_ERROR')) return undefined;
  // Read structurally, since the error may come from another copy of this package.
  const details: RefusalDetails = error;
  const { status, refused = status === 413 ? 'size' : undefined, refusedParts, message } = details;
  const isUnexplained = error.failureClass === 'permanent' || error.failureClass === 'unknown';
  const mayBeContent = refused
    ? refused !== 'configuration'
    : (isUnexplained && CONTENT_STATUSES.has(status)) || status === 500;
  return mayBeContent ? { status, refused, refusedParts, message } : undefined;
}
