import { redactText, type SecretRedactor } from './redactor.ts';

/** Redacts streamed text by buffering any suffix that could be the start of a secret. */
export class RedactingStream {
  readonly #secrets: readonly string[];
  #buffered = '';

  constructor(redactor: SecretRedactor) {
    this.#secrets = redactor.secrets();
  }

  /** Appends `delta`, and returns the redacted text that is safe to emit. */
  push(delta: string): string {
    if (this.#secrets.length === 0) return delta;
    const text = this.#buffered + delta;
    let safeEnd = text.length;
    for (const secret of this.#secrets) safeEnd = Math.min(safeEnd, findPartialSecretIndex(text, secret));
    // A complete secret that straddles `safeEnd` is buffered whole, or its first part would be emitted.
    for (let hasMoved = safeEnd < text.length; hasMoved; ) {
      hasMoved = false;
      for (const secret of this.#secrets) {
        const index = text.indexOf(secret, safeEnd - secret.length + 1);
        if (index === -1 || index >= safeEnd) continue;
        safeEnd = index;
        hasMoved = true;
      }
    }
    this.#buffered = text.slice(safeEnd);
    return redactText(text.slice(0, safeEnd), this.#secrets);
  }
}

/** Returns the index at which a prefix of `secret` ends `text`, or `text.length` if there is none. */
function findPartialSecretIndex(text: string, secret: string): number {
  const first = secret.charAt(0);
  for (
    let index = text.indexOf(first, text.length - secret.length + 1);
    index !== -1;
    index = text.indexOf(first, index + 1)
  ) {
    if (secret.startsWith(text.slice(index))) return index;
  }
  return text.length;
}
