import { MIN_SECRET_CHARS } from './credentials.ts';
import { SdkError } from './errors.ts';

export const REDACTION_MASK = '[REDACTED]';
const GENERATED_ID = /^(?:[a-z]+_)+[\da-f]{20}(?:_result)?$/;
const BINARY_MEDIA = /^(?:image\/(?!svg)|application\/pdf)/;
const NO_SECRETS: readonly string[] = [];

/** Replaces known secrets with `[REDACTED]`. */
export interface SecretRedactor {
  /** Every variant that is replaced: each secret verbatim, JSON-escaped and URL-encoded. */
  secrets(): readonly string[];
  /** Returns `value` with every string redacted. Objects that contain no secret keep their identity. */
  redact<T>(value: T): T;
}

/** Creates a redactor. Pass a function for secrets that rotate. Empty and undefined entries are ignored. */
export function createSecretRedactor(
  secrets: readonly (string | undefined)[] | (() => readonly (string | undefined)[]),
): SecretRedactor {
  if (typeof secrets !== 'function' && !Array.isArray(secrets)) {
    throw new SdkError(
      'CONFIG_INVALID',
      `createSecretRedactor(): "secrets" must be an array or a function that returns one; received ${typeof secrets}.`,
    );
  }
  let previous: readonly (string | undefined)[] = [];
  let variants = NO_SECRETS;
  return createVariantRedactor(() => {
    const current = typeof secrets === 'function' ? secrets() : secrets;
    if (current.length !== previous.length || current.some((secret, index) => secret !== previous[index])) {
      previous = [...current];
      variants = sortLongestFirst(previous.flatMap(getVariants));
    }
    return variants;
  });
}

/** Creates a redactor for the secrets of `base` and for `logSecrets`, a set that may grow but never shrinks. */
export function createLogRedactor(logSecrets: ReadonlySet<string>, base?: SecretRedactor): SecretRedactor {
  let cache = { baseVariants: NO_SECRETS, size: 0, variants: NO_SECRETS };
  return createVariantRedactor(() => {
    const baseVariants = base?.secrets() ?? NO_SECRETS;
    const { size } = logSecrets;
    if (size === 0) return baseVariants;
    if (cache.baseVariants !== baseVariants || cache.size !== size) {
      const variants = sortLongestFirst([...baseVariants, ...[...logSecrets].flatMap(getVariants)]);
      cache = { baseVariants, size, variants };
    }
    return cache.variants;
  });
}

/** Returns the entries of `secrets` that occur in `value`, or `undefined` if there are none. */
export function findSecrets(value: unknown, secrets: readonly string[]): string[] | undefined {
  if (secrets.length === 0 || !containsSecret(value, secrets)) return undefined;
  return secrets.filter((secret) => containsSecret(value, [secret]));
}

export function redactText(text: string, secrets: readonly string[]): string {
  for (const secret of secrets) if (text.includes(secret)) text = text.replaceAll(secret, REDACTION_MASK);
  return text;
}

function createVariantRedactor(getCurrentVariants: () => readonly string[]): SecretRedactor {
  return {
    secrets: getCurrentVariants,
    redact<T>(value: T): T {
      const variants = getCurrentVariants();
      // Only strings are replaced, and by strings, so the type is preserved.
      return variants.length === 0 ? value : (redactValue(value, variants) as T);
    },
  };
}

function getVariants(secret: string | undefined): string[] {
  return secret ? [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())] : [];
}

/** A secret that contains a shorter one must be replaced first, or the rest of it would remain visible. */
function sortLongestFirst(variants: string[]): string[] {
  return [...new Set(variants)].sort((left, right) => right.length - left.length);
}

function redactValue(value: unknown, secrets: readonly string[]): unknown {
  if (!containsSecret(value, secrets)) return value;
  if (typeof value === 'string') return redactText(value, secrets);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => redactValue(item, secrets));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) =>
      isBinaryField(value, key) ? [key, item] : [redactText(key, secrets), redactValue(item, secrets)],
    ),
  );
}

function containsSecret(value: unknown, secrets: readonly string[]): boolean {
  if (typeof value === 'string') {
    for (const secret of secrets) {
      if (value.length >= secret.length && value.includes(secret) && !isAccidentalMatch(value, secret)) return true;
    }
  } else if (Array.isArray(value)) {
    for (const item of value) if (containsSecret(item, secrets)) return true;
  } else if (typeof value === 'object' && value !== null) {
    for (const key of Object.keys(value)) {
      if (isBinaryField(value, key)) continue;
      if (containsSecret(key, secrets) || containsSecret(Reflect.get(value, key), secrets)) return true;
    }
  }
  return false;
}

/** A short secret, such as a PIN, can occur in a random id. Masking it would corrupt the id and reveal the secret. */
function isAccidentalMatch(text: string, secret: string): boolean {
  return secret.length < MIN_SECRET_CHARS && GENERATED_ID.test(text);
}

/** Base64 media is not searched, because a mask inside it would corrupt the image or PDF. */
function isBinaryField(object: object, key: string): boolean {
  return key === 'data' && 'mediaType' in object && BINARY_MEDIA.test(String(object.mediaType));
}
