import type { PendingDecision } from '@longhaul/sdk';
import type { Invocation } from '../invocation.ts';
import type { OperatorStatus, SessionStatusView } from '../sessions/types.ts';
import { formatArgumentLines, formatCount, getCustomReason } from '../text/format.ts';
import { type Style, type Output, applyStyle } from '../text/output.ts';

export const STATUS_STYLES: Record<OperatorStatus, Style> = {
  idle: 'dim',
  running: 'green',
  suspended: 'yellow',
  waiting: 'yellow',
  stalled: 'red',
  blocked: 'red',
  failed: 'red',
  damaged: 'red',
};

/** A condition that stops a session, and the commands that resolve it. */
export interface NextStep {
  problem: string;
  details: string[];
  commands: string[];
}

export function getNextSteps(invocation: Invocation, stored: SessionStatusView): NextStep[] {
  // Redact before splitting arguments into lines, or a multi-line secret would not match.
  const statusView = invocation.out.redact(stored);
  const { sessionId, status, parentSessionId, error } = statusView;
  if (parentSessionId !== undefined) {
    const commands = [invocation.formatCommandLine(['show', parentSessionId])];
    return status === 'idle'
      ? []
      : [{ problem: 'Run commands for a subagent on its parent session.', details: [], commands }];
  }
  const formatCommand = (verb: string, ...words: string[]): string =>
    invocation.formatCommandLine([verb, sessionId, ...words], { withAgent: verb !== 'abort' });

  const unknown = statusView.unknownOutcomes.map(({ toolName, toolAttemptId, input }) => ({
    problem: `${toolName} was started, and may or may not have happened. Look it up by its key, ${toolAttemptId}.`,
    details: formatArgumentLines(input),
    commands: [['--completed', 'its result'], ['--failed', 'its error'], ['--not-run']].map((outcome) =>
      formatCommand('reconcile', '--call', toolAttemptId, ...outcome),
    ),
  }));
  const decisions = statusView.pendingDecisions.map((decision) => {
    const only = ['--only', decision.approvalId];
    const answer = decision.kind === 'approval' ? [] : ['--answer', 'your answer'];
    const commands = [formatCommand('approve', ...only, ...answer), formatCommand('deny', ...only)];
    return { ...describeDecision(decision), commands };
  });
  if (unknown.length + decisions.length > 0) return [...unknown, ...decisions];
  if (status === 'stalled' && statusView.pendingCommands) {
    const problem = `No worker has claimed the session. Its inbox has ${formatCount(statusView.pendingCommands, 'command')}.`;
    return [{ problem, details: [], commands: [`${invocation.formatCommandLine(['worker'])} --agent <module>`] }];
  }
  if (status === 'failed') return [{ problem: 'The request failed.', details: [], commands: [formatCommand('retry')] }];
  if (status !== 'stalled' && status !== 'blocked') return [];

  const resume = formatCommand('resume') + (invocation.hasAgent ? '' : ' --agent <module>');
  const worker = invocation.reader.kind === 'postgres' ? ' A worker for its agent will resume it.' : '';
  const [problem = '', ...details] = (error?.message ?? `No process is running it.${worker}`).split('\n');
  return [{ problem, details, commands: [resume, formatCommand('abort')] }];
}

export function describeDecision(decision: PendingDecision): Omit<NextStep, 'commands'> {
  const { kind, toolName, path = [], input } = decision;
  const callPath = [...path.map(({ agent }) => agent), toolName].join(' › ');
  const problem = `${callPath} waits for ${kind === 'approval' ? 'approval' : 'an answer'}. ${getCustomReason(decision)}`;
  return { problem: problem.trim(), details: formatArgumentLines(input) };
}

export function printStep(
  out: Output,
  { problem, details, commands = [] }: Omit<NextStep, 'commands'> & Partial<NextStep>,
): void {
  out.printLine();
  out.printLine(applyStyle('yellow', problem));
  for (const detail of details) out.printLine('    ', detail);
  for (const command of commands) out.printLine('  ', applyStyle('cyan', command));
}
