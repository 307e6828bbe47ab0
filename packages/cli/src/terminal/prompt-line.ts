import { clearScreenDown, createInterface, type Interface, moveCursor } from 'node:readline';
import type { Output } from '../text/output.ts';

const STEER_PROMPT = '› ';

export interface PromptHandlers {
  /** Receives a line that is entered while no question is open. */
  onLine(line: string): void;
  onInterrupt(): void;
}

/** An input prompt that stays below the output printed while it is open. */
export class PromptLine {
  readonly #out: Output;
  readonly #readline: Interface;
  #prompt = STEER_PROMPT;
  /** Text that has no newline yet. It is drawn as part of the prompt, above the user's input. */
  #partialLine = '';
  #answer: ((line: string | undefined) => void) | undefined;
  /** True if the user's Enter key ended the partial line, so the next newline in the output is skipped. */
  #lineEnded = false;
  #closed = false;

  constructor(out: Output, { onLine, onInterrupt }: PromptHandlers) {
    this.#out = out;
    this.#readline = createInterface({ input: process.stdin, output: process.stdout, terminal: true })
      .on('line', (line) => {
        // Enter moved the partial line out of the prompt, so it must not be redrawn.
        this.#lineEnded ||= this.#partialLine !== '';
        this.#partialLine = '';
        this.#readline.setPrompt('');
        if (!this.#resolveQuestion(line) && line.trim() !== '') onLine(line);
        this.#printText('');
      })
      .on('SIGINT', () => {
        if (!this.#resolveQuestion(undefined)) onInterrupt();
      })
      .on('close', () => {
        this.#erasePrompt();
        process.stdout.write(this.#partialLine);
        this.#closed = true;
        this.#out.redirectOutput = undefined;
        this.#resolveQuestion(undefined);
      });
    out.redirectOutput = (text) => this.#printText(text);
    this.#printText('');
  }

  /** The next line typed, or undefined after Ctrl-C or Ctrl-D. */
  askQuestion(prompt: string): Promise<string | undefined> {
    if (this.#closed) return Promise.resolve(undefined);
    // Clear the input, so that a partly typed steering message cannot become the answer to this question.
    this.#readline.write(null, { ctrl: true, name: 'e' });
    this.#readline.write(null, { ctrl: true, name: 'u' });
    this.#prompt = prompt;
    this.#printText('');
    return new Promise((resolve) => (this.#answer = resolve));
  }

  close(): void {
    if (!this.#closed) this.#readline.close();
  }

  #resolveQuestion(line: string | undefined): boolean {
    const answer = this.#answer;
    this.#answer = undefined;
    this.#prompt = STEER_PROMPT;
    answer?.(line);
    return answer !== undefined;
  }

  #printText(text: string): void {
    if (this.#closed) return;
    const pending = this.#partialLine + (this.#lineEnded ? text.replace(/^\n/, '') : text);
    if (text) this.#lineEnded = false;
    let cut = pending.lastIndexOf('\n') + 1;
    let finished = pending.slice(0, cut);
    // Wrap the partial line, because a prompt taller than the screen cannot be redrawn.
    for (const width = process.stdout.columns || 80; pending.length - cut >= width; ) {
      const space = pending.lastIndexOf(' ', cut + width - 1);
      const end = space > cut ? space + 1 : cut + width;
      finished += `${pending.slice(cut, end)}\n`;
      cut = end;
    }
    this.#partialLine = pending.slice(cut);
    // Before redrawing, readline moves the cursor up by the prompt's previous height, so add that many blank rows.
    if (finished) {
      const rows = this.#erasePrompt();
      process.stdout.write(finished + '\n'.repeat(rows));
    }
    this.#readline.setPrompt(this.#partialLine ? `${this.#partialLine}\n${this.#prompt}` : this.#prompt);
    this.#readline.prompt(true);
  }

  /** Removes the prompt from the screen, and returns the number of rows that were above the cursor. */
  #erasePrompt(): number {
    const { rows, cols } = this.#readline.getCursorPos();
    moveCursor(process.stdout, -cols, -rows);
    clearScreenDown(process.stdout);
    return rows;
  }
}
