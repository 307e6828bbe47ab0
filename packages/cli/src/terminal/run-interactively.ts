import { type ISession, isSdkError } from '@longhaul/sdk';
import { readProjection } from '@longhaul/core/log';
import { EXIT, toFailure } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { getLocalActor } from '../sessions/local-actor.ts';
import { readSession } from '../sessions/read.ts';
import { onStopSignal, DEFAULT_DRAIN_SECONDS } from '../signals.ts';
import { formatCount, formatUsage } from '../text/format.ts';
import { promptForDecision } from './prompt-decision.ts';
import { getNextSteps, printStep } from './next-steps.ts';
import { type Style, applyStyle } from '../text/output.ts';
import { printStreamEvent } from './print-stream.ts';
import { PromptLine } from './prompt-line.ts';

const OUTCOME_STYLES: Partial<Record<string, Style>> = { succeeded: 'green', failed: 'red' };

/** Runs the session that `open` returns until it is idle or has an unanswered decision, then prints a summary. */
export async function runInteractively(
  invocation: Invocation,
  sessionId: string,
  open: () => Promise<ISession>,
): Promise<number> {
  let interrupted = false;
  try {
    interrupted = await driveSession(invocation, await open());
  } catch (error) {
    // These errors name SDK methods. The summary prints the equivalent commands instead.
    if (!isSdkError(error, 'DURABLE_SESSION_RECOVERY_REQUIRED') && !isSdkError(error, 'SESSION_HANDED_OFF'))
      throw error;
  }
  const code = await printSummary(invocation, sessionId);
  return interrupted ? EXIT.interrupted : code;
}

/** Resolves with true if the user interrupted the run. */
async function driveSession({ out, flags }: Invocation, session: ISession): Promise<boolean> {
  let interrupted = false;
  const exitController = new AbortController();
  const printError = (error: unknown): void => out.printDiagnostic(applyStyle('red', toFailure(error).message));
  const handleInterrupt = (): void => {
    if (interrupted) {
      prompt?.close();
      process.exit(EXIT.interrupted);
    }
    interrupted = true;
    out.printDiagnostic(applyStyle('yellow', 'Stopping. Press Ctrl-C again to exit immediately.'));
    session.abort().catch(printError);
    exitController.abort();
  };
  let steering: Promise<unknown> | undefined;
  const sendSteer = (line: string): void => void (steering = session.send(line, { priority: 'now' }).catch(printError));
  const isInteractive = process.stdin.isTTY && process.stdout.isTTY && !flags.json;
  const prompt = isInteractive ? new PromptLine(out, { onLine: sendSteer, onInterrupt: handleInterrupt }) : undefined;
  const stopListening = onStopSignal((signal) => {
    if (signal === 'SIGINT') return handleInterrupt();
    prompt?.close();
    session.suspendForHandoff({ timeoutMs: DEFAULT_DRAIN_SECONDS * 1_000 }).catch(printError);
    exitController.abort();
  });

  try {
    while (!exitController.signal.aborted) {
      const [decision] = session.getPendingDecisions();
      const { status, requestId, version } = session.getDurableProjection() ?? {};
      if (status === 'running' && !requestId && session.getPendingInputs().length === 0) {
        // Only background subagents are running. Wait for them, because closing the session would abort them.
        for await (const { type } of await session.subscribeDurableEvents({
          after: version,
          signal: exitController.signal,
        })) {
          if (type === 'event') break;
        }
      } else if (status === 'running') {
        for await (const event of session.stream()) {
          if (flags.json) out.printJson(event);
          else printStreamEvent(out, event);
        }
        await steering;
      } else {
        const answer = decision && prompt && (await promptForDecision(out, prompt, decision));
        if (!answer) break;
        await session.decide({ decisions: [answer] }, { actor: getLocalActor() });
      }
    }
    return interrupted;
  } finally {
    prompt?.close();
    await session.close().finally(stopListening);
  }
}

async function printSummary(invocation: Invocation, sessionId: string): Promise<number> {
  const { out, flags, reader } = invocation;
  const { statusView, log } = await readSession(reader, sessionId);
  const result = (await readProjection(log, 0)).lastResult;
  const waits = !['idle', 'running', 'failed'].includes(statusView.status);
  const next = getNextSteps(invocation, statusView);
  const status = waits || !result ? statusView.status : result.status;
  if (flags.json) {
    out.printJson({ type: 'summary', ...result, sessionId, status, next });
  } else {
    const outcome = [status, result?.stopReason].filter(Boolean).join(': ');
    const fields = [
      result ? formatCount(result.turns, 'turn') : [],
      formatUsage((result ?? statusView).usage),
      sessionId,
    ].flat();
    const style = OUTCOME_STYLES[status] ?? 'yellow';
    out.printDiagnostic(applyStyle(style, outcome), applyStyle('dim', ` · ${fields.join(' · ')}`));
    for (const step of next) printStep(out, step);
  }
  if (waits) return EXIT.waiting;
  return status === 'succeeded' ? EXIT.done : EXIT.failed;
}
