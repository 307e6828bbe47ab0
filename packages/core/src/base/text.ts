/** Returns the start and end of `text`, about `keepChars` in total, around a marker. Never splits a surrogate pair. */
export function clipText(text: string, keepChars: number): string {
  if (text.length <= keepChars) return text;
  const headEnd = alignToCodePoint(text, Math.ceil(keepChars * 0.75));
  const tailStart = alignToCodePoint(text, text.length - Math.floor(keepChars * 0.25));
  return `${text.slice(0, headEnd)}\n[… ${tailStart - headEnd} characters cut …]\n${text.slice(tailStart)}`;
}

/** Returns `index`, or `index - 1` if it is inside a surrogate pair. */
export function alignToCodePoint(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
