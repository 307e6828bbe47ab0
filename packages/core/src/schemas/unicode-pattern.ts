const ESCAPE = String.raw`\\(?:[pP]\{[^}]+\}|u\{[\da-fA-F]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[A-Za-z]|k<[^>]+>|.)`;
const PATTERN_TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|[{}\]]`, 'gsu');
const CLASS_TOKEN = new RegExp(`${ESCAPE}|.`, 'gsu');
const VALID_ESCAPE = /^\\(?:[dDsSwWbBfnrtv\d^$\\.*+?()[\]{}|/]|..+)$/su;
const CLASS_ESCAPE = /^\\(?:[dDsSwW]|[pP]\{.*)$/;
/** Anchors of Python, Java and Go, which JavaScript would read as letters. */
const FOREIGN_ANCHORS = new Map([
  ['\\A', '^'],
  ['\\Z', '$'],
  ['\\z', '$'],
]);

/**
 * Returns a pattern that is valid under the `u` flag, which the validator always sets. It rewrites the syntax that is
 * valid only without the flag, such as `\-` and an unescaped brace. Throws if the result is still invalid.
 */
export function toUnicodePattern(pattern: string): string {
  try {
    RegExp(pattern, 'u');
    return pattern;
  } catch {
    const rewritten = pattern.replace(PATTERN_TOKEN, rewriteToken);
    RegExp(rewritten, 'u');
    return rewritten;
  }
}

function rewriteToken(token: string): string {
  if (token.startsWith('\\')) return FOREIGN_ANCHORS.get(token) ?? rewriteEscape(token);
  if (token.startsWith('[')) return rewriteCharacterClass(token);
  return token.length === 1 ? `\\${token}` : token;
}

function rewriteEscape(escape: string): string {
  return VALID_ESCAPE.test(escape) ? escape : `\\u{${escape.codePointAt(1)?.toString(16)}}`;
}

function rewriteCharacterClass(characterClass: string): string {
  const tokens: string[] = characterClass.match(CLASS_TOKEN) ?? [];
  const isClassEscape = (index: number): boolean => CLASS_ESCAPE.test(tokens[index] ?? '');
  const rewritten = tokens.map((token, index) => {
    // In `[\w-.]`, the hyphen is a literal and not a range.
    if (token === '-' && (isClassEscape(index - 1) || isClassEscape(index + 1))) return '\\-';
    return token.startsWith('\\') ? rewriteEscape(token) : token;
  });
  return rewritten.join('');
}
