import { styleText } from 'node:util';
import { escapeControls } from './controls.ts';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** The style is separate from the text, so that every escape sequence in the text can be escaped. */
export type Span = string | { style: Style; text: string };

export function applyStyle(style: Style, text: string): Span {
  return { style, text };
}

/** Writes all of the command's output, with secrets redacted and control characters escaped. */
export class Output {
  redact: <T>(value: T) => T = (value) => value;
  /** Receives all terminal output while a prompt is displayed. */
  redirectOutput: ((text: string) => void) | undefined;
  #midLine = false;

  /** Writes `text` to standard output without adding a newline. */
  printText(text: string): void {
    if (text === '') return;
    this.#writeText(process.stdout, escapeControls(this.redact(text)));
    this.#midLine = !text.endsWith('\n');
  }

  /** Writes one line to standard output. */
  printLine(...spans: Span[]): void {
    this.#writeLine(process.stdout, spans);
  }

  /** Writes one progress or error line to standard error. */
  printDiagnostic(...spans: Span[]): void {
    this.#writeLine(process.stderr, spans);
  }

  /** `escapeControls` writes valid JSON escapes, so the output parses to the same value. */
  printJson(value: unknown): void {
    this.#writeText(process.stdout, `${escapeControls(JSON.stringify(this.redact(value)))}\n`);
  }

  /** Writes `rows` with aligned columns. */
  printTable(rows: Span[][]): void {
    const getSpanLength = (span: Span): number => (typeof span === 'string' ? span : span.text).length;
    const widths: number[] = [];
    for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, getSpanLength(cell))));
    for (const row of rows) {
      const last = row.findLastIndex((cell) => getSpanLength(cell) > 0);
      const getPadding = (cell: Span, at: number): string => ' '.repeat((widths[at] ?? 0) - getSpanLength(cell) + 2);
      this.printLine(
        ...row.slice(0, last + 1).flatMap((cell, at) => (at < last ? [cell, getPadding(cell, at)] : [cell])),
      );
    }
  }

  #writeLine(stream: NodeJS.WriteStream, spans: Span[]): void {
    if (this.#midLine) this.printText('\n');
    const coloured = stream.isTTY && stream.hasColors();
    const pieces = spans.map((span) => {
      const text = escapeControls(this.redact(typeof span === 'string' ? span : span.text)).replaceAll('\n', '\\n');
      return coloured && typeof span !== 'string' ? styleText(span.style, text, { validateStream: false }) : text;
    });
    this.#writeText(stream, `${pieces.join('')}\n`);
  }

  #writeText(stream: NodeJS.WriteStream, text: string): void {
    if (this.redirectOutput && stream.isTTY) this.redirectOutput(text);
    else stream.write(text);
  }
}
