import type { ToolOutcome } from '@longhaul/sdk';
import type { VNode } from 'preact';
import type { PageAction, SessionView } from '../../src/inspector/types.ts';
import { formatCount } from '../../src/text/format.ts';
import { Arguments } from '../components/arguments.tsx';
import { ActionButton, Card, Controls, Field } from '../components/card.tsx';
import { Text } from '../components/text.tsx';
import { useCommand } from '../state/commands.ts';
import { getSessionLink } from '../state/route.ts';
import { useDraft } from '../state/store.ts';

interface UnknownOutcomeCardProps {
  session: SessionView;
  attempt: SessionView['unknownOutcomes'][number];
  isOpen: boolean;
}

export function UnknownOutcomeCard({ session, attempt, isOpen }: UnknownOutcomeCardProps): VNode {
  const { toolName, stepName, toolAttemptId, input, canAskTool } = attempt;
  const [command, sendCommand] = useCommand(session.sessionId, toolAttemptId);
  const [note, setNote] = useDraft(`note ${session.sessionId} ${toolAttemptId}`, '');
  const sendOutcome = (outcome: ToolOutcome): void =>
    sendCommand(`Reconcile ${toolName} as ${outcome.status}`, { type: 'reconcile_tool', toolAttemptId, outcome });
  return (
    <Card
      tone="danger"
      isClosed={!isOpen}
      title={
        <>
          Did{' '}
          <code>
            <Text value={stepName ? `${toolName} › ${stepName}` : toolName} />
          </code>{' '}
          happen?
        </>
      }
    >
      <p>
        The process stopped during this call
        {attempt.sessionId !== session.sessionId && (
          <>
            {' '}
            of <a href={getSessionLink(attempt.sessionId)}>a subagent</a>
          </>
        )}
        , so its outcome is unknown. Look it up by its idempotency key, <code class="key-text">{toolAttemptId}</code>.
      </p>
      <Arguments value={input} />
      {session.parentSessionId === undefined && (
        <Controls
          command={command}
          closedText={!isOpen && <b>This call no longer waits for an outcome.</b>}
          isRepeatable={command?.action.type === 'resume'}
        >
          <Field label="Its result or error, for the model" value={note} onChange={setNote} />
          <ActionButton
            variant="primary"
            onPress={() =>
              sendOutcome({ status: 'completed', result: note || 'An operator confirmed that it completed.' })
            }
          >
            It happened
          </ActionButton>
          <ActionButton onPress={() => sendOutcome({ status: 'failed', error: note ? { message: note } : undefined })}>
            It failed
          </ActionButton>
          <ActionButton onPress={() => sendOutcome({ status: 'cancelled', reason: note || undefined })}>
            It never ran
          </ActionButton>
          {canAskTool && (
            <ActionButton onPress={() => sendCommand(`Ask ${toolName}`, { type: 'resume' })}>Ask the tool</ActionButton>
          )}
        </Controls>
      )}
    </Card>
  );
}

interface Condition {
  tone: 'warning' | 'danger';
  title: string;
  text?: string;
  action?: { label: string; command: PageAction };
}

/** Returns the condition that blocks `session`, other than a decision, a wait or an unknown outcome. */
function findCondition(session: SessionView): Condition | undefined {
  const { status, outcome, error, canResume, pendingCommands, runError } = session;
  const resume = canResume ? { label: 'Resume', command: { type: 'resume' as const } } : undefined;
  if (session.unknownOutcomes.length > 0) return undefined;
  if (session.hasEndedWithUnknownOutcome && status !== 'failed') {
    const text = 'The request ended before the result was known. The conversation marks the call as unknown.';
    return { tone: 'danger', title: 'A call may or may not have happened', text };
  }
  if (status === 'failed' && outcome) {
    const retry = { label: 'Retry', command: { type: 'retry' as const, requestId: outcome.requestId } };
    return {
      tone: 'danger',
      title: `The request failed${session.hasEndedWithUnknownOutcome ? ', and a call may or may not have happened' : ''}`,
      text: outcome.detail,
      action: session.canRetry ? retry : undefined,
    };
  }
  if (status === 'blocked') {
    const action = resume ?? { label: 'Unblock', command: { type: 'unblock' as const } };
    return { tone: 'danger', title: 'The request is blocked', text: runError ?? error?.message, action };
  }
  if (status === 'stalled') {
    const queueText = pendingCommands ? `Its inbox holds ${formatCount(pendingCommands, 'command')}. ` : '';
    const advice = canResume
      ? 'It can continue from where it stopped.'
      : 'It continues when a worker for its agent claims it.';
    const action = session.version > 0 ? resume : undefined;
    return {
      tone: runError ? 'danger' : 'warning',
      title: 'No process is running it',
      text: runError ?? queueText + advice,
      action,
    };
  }
  if (status === 'idle' && outcome?.status === 'stopped')
    return { tone: 'warning', title: 'The request stopped early', text: outcome.detail };
  return undefined;
}

export function ConditionCard({ session }: { session: SessionView }): VNode | null {
  const condition = findCondition(session);
  const [command, sendCommand] = useCommand(session.sessionId, `${condition?.action?.label} ${session.version}`);
  if (!condition) return null;
  const { tone, title, text, action } = condition;
  return (
    <Card tone={tone} title={title}>
      <p class="prose">
        <Text value={text ?? ''} />
      </p>
      {action && session.parentSessionId === undefined && (
        <Controls key={JSON.stringify(action)} command={command} isRepeatable>
          <ActionButton variant="primary" onPress={() => sendCommand(action.label, action.command)}>
            {action.label}
          </ActionButton>
        </Controls>
      )}
    </Card>
  );
}
