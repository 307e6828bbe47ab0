import type { SessionStreamEvent } from '@longhaul/sdk';
import { abbreviateValue, abbreviateArguments, formatContent, formatDuration } from '../text/format.ts';
import { type Output, applyStyle } from '../text/output.ts';

/** Prints a running request: the model's text on standard output, and the rest on standard error. */
export function printStreamEvent(out: Output, event: SessionStreamEvent): void {
  switch (event.type) {
    case 'content':
      return out.printText(event.delta);
    case 'tool_use':
      return out.printDiagnostic(
        applyStyle('cyan', `● ${event.name} `),
        applyStyle('dim', abbreviateArguments(event.input)),
      );
    case 'tool_progress': {
      const { message = '', completed, total } = event.progress;
      const fraction = completed === undefined ? '' : `${[completed, total ?? []].flat().join('/')} `;
      return out.printDiagnostic(applyStyle('dim', `  … ${event.name} ${fraction}${abbreviateValue(message)}`));
    }
    case 'tool_message':
      return out.printDiagnostic(applyStyle('dim', `  … ${event.name} ${abbreviateValue(event.content)}`));
    case 'tool_result':
      return out.printDiagnostic(
        event.isError ? applyStyle('red', `  ✗ ${event.name} `) : applyStyle('green', `  ✓ ${event.name} `),
        applyStyle('dim', abbreviateValue(formatContent(event.output))),
      );
    case 'input_applied':
      return out.printDiagnostic(applyStyle('dim', '↳ steered'));
    case 'steer_rejected':
      return out.printDiagnostic(applyStyle('yellow', event.message));
    case 'model_retry':
      return out.printDiagnostic(
        applyStyle('yellow', `↻ ${event.failureClass}: trying ${event.model} in ${formatDuration(event.delayMs)}`),
      );
    case 'error':
      return event.code === 'ABORTED' ? undefined : out.printDiagnostic(applyStyle('red', event.message));
    default:
  }
}
