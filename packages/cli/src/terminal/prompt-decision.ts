import type { PendingDecision, RunDecision } from '@longhaul/sdk';
import { describeDecision, printStep } from './next-steps.ts';
import type { Output } from '../text/output.ts';
import type { PromptLine } from './prompt-line.ts';

/** Prompts the user for one decision. Resolves with undefined if the user cancels the prompt. */
export async function promptForDecision(
  out: Output,
  prompt: PromptLine,
  decision: PendingDecision,
): Promise<RunDecision | undefined> {
  const { approvalId, kind } = decision;
  printStep(out, describeDecision(decision));
  for (;;) {
    const question =
      kind === 'approval' ? 'Allow? [y]es, [a]lways in this request, [n]o, or say why not: ' : 'Answer: ';
    const reply = (await prompt.askQuestion(question))?.trim();
    if (reply === undefined) return undefined;
    if (reply === '') continue;
    if (kind !== 'approval') return { approvalId, outcome: 'allow_once', answer: reply };
    if (/^y(es)?$/i.test(reply)) return { approvalId, outcome: 'allow_once' };
    if (/^a(lways)?$/i.test(reply)) return { approvalId, outcome: 'allow_for_run' };
    return { approvalId, outcome: 'reject_once', reason: /^no?$/i.test(reply) ? undefined : reply };
  }
}
