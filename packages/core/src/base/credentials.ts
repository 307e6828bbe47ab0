import { unescape } from 'node:querystring';

/** A shorter value is probably a placeholder or a common word, and masking it would corrupt ordinary text. */
export const MIN_SECRET_CHARS = 12;

const WITHIN_NAME = /secret|passw|passphrase|credential|signature|(?:key|token|auth|cookie|dsn|jwt)s?(?![a-z])/;
const WHOLE_WORD = /(?:^|_)(?:authorization|authentication|pass|pwd|pat|sig|headers?|connection_?string)(?:_|$)/;
const ANYWHERE = /key|token|auth|cookie|dsn|header/i;

/** True if `name` contains a credential word. False for look-alikes such as `GIT_AUTHOR_NAME` and `KEYBOARD`. */
export function isCredentialName(name: string): boolean {
  // `PWD` is the shell's working directory, not a password.
  if (name === 'PWD') return false;
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
  return WITHIN_NAME.test(words) || WHOLE_WORD.test(words);
}

/** A looser `isCredentialName` for redaction, where a false positive only masks text and a false negative leaks. */
export function mayNameCredential(name: string): boolean {
  return ANYWHERE.test(name) || isCredentialName(name);
}

/** Returns `value` if `name` may denote a credential, and the credentials of a URL in `value`. */
export function findSettingCredentials([name, value]: [string, string]): string[] {
  return [...(mayNameCredential(name) ? getTokenVariants(value) : []), ...findUrlCredentials(value)];
}

/** Returns the credentials in `environment` that are at least `MIN_SECRET_CHARS` long. */
export function findEnvironmentSecrets(environment: Record<string, string> | undefined): string[] {
  const credentials = Object.entries(environment ?? {}).flatMap(findSettingCredentials);
  return credentials.filter((credential) => credential.length >= MIN_SECRET_CHARS);
}

/** Returns `value` and, if it has the form `Bearer <token>`, the token alone. */
export function getTokenVariants(value: string): string[] {
  const token = /\b(?:bearer|basic|token) +([^\s"]+)/i.exec(value)?.[1];
  return token === undefined ? [value] : [value, token];
}

/** Returns the password and secret parameters of a URL or connection string, even one that `URL` cannot parse. */
export function findUrlCredentials(text: string): string[] {
  // Some drivers take a password with `@`, or with `?` and `#`, or with spaces, unescaped.
  const password = /:\/\/[^/\s:@]*:([^/?#]+|[^/@]+)@/.exec(text)?.[1];
  const parameters = [
    ...(URL.canParse(text) ? new URL(text).searchParams : []),
    ...Array.from(text.matchAll(/[?&;]([\w-]+)=([^&;#\s]+)/g), ([, name = '', value]) => [name, value] as const),
  ];
  const secret = parameters.map(([name, value]) => (mayNameCredential(name) ? value : undefined));
  return [password, ...secret].flatMap((found) => (found ? [found, unescape(found)] : []));
}
