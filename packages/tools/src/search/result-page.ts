const MAX_PAGE_CHARS = 40_000;

/** The maximum of `offset + limit` for a search. */
export const MAX_RESULTS = 10_000;

export interface Row {
  path: string;
  /** The text after the path: a line number and line, or a match count. */
  detail: string;
}

/** Builds one page of results in path order from unordered rows, in memory proportional to `offset + limit`. */
export class ResultPage {
  readonly #accepts: (path: string) => boolean;
  readonly #offset: number;
  /** The exclusive index of the page's last row. */
  readonly end: number;
  #rows: Row[] = [];
  #lastPath: string | undefined;
  #total = 0;

  constructor(accepts: (path: string) => boolean, offset: number, limit: number) {
    this.#accepts = accepts;
    this.#offset = offset;
    this.end = Math.min(offset + limit, MAX_RESULTS);
  }

  addMatch(path: string, detail = ''): void {
    // Rows from `#lastPath` on sort after the page, and `#total` already exceeds `end`.
    if (this.#lastPath !== undefined && path >= this.#lastPath) return;
    if (!this.#accepts(path)) return;
    this.#total++;
    if (this.#rows.push({ path, detail }) >= 2 * this.end) this.#lastPath = this.#sortAndTruncate().at(-1)?.path;
  }

  /** Returns the page as text, or `undefined` if the search had no results. */
  renderPage(formatPath: (path: string) => string): string | undefined {
    if (this.#total === 0) return undefined;
    const lines: string[] = [];
    let chars = 0;
    for (const { path, detail } of this.#sortAndTruncate().slice(this.#offset)) {
      const line = formatPath(path) + detail;
      chars += line.length;
      if (chars > MAX_PAGE_CHARS) break;
      lines.push(line);
    }
    const next = this.#offset + lines.length;
    if (next >= this.#total) return lines.join('\n') || `[Offset ${this.#offset} is past the last result.]`;
    const paging = next < MAX_RESULTS ? `, or continue with offset ${next}` : '';
    return [...lines, `[More results follow. Narrow the search${paging}.]`].join('\n');
  }

  #sortAndTruncate(): Row[] {
    // The sort is stable, so the lines of one file stay in order.
    this.#rows = this.#rows.sort((a, b) => (a.path < b.path ? -1 : a.path > b.path ? 1 : 0)).slice(0, this.end);
    return this.#rows;
  }
}
