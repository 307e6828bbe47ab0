const LONG_DIGIT_RUN = /\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const INTEGER_LITERAL = /^-?\d+(?:\.0+)?$/;

/** Returns the first integer literal in valid JSON `text` that is outside ±(2^53 - 1), which `JSON.parse` may round. */
export function findInexactInteger(text: string): string | undefined {
  if (!LONG_DIGIT_RUN.test(text)) return undefined;
  for (const [token] of text.matchAll(STRING_OR_NUMBER)) {
    if (INTEGER_LITERAL.test(token) && !Number.isSafeInteger(Number(token))) return token;
  }
  return undefined;
}
