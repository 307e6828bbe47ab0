import type { DecisionResolution, JsonValue } from '@longhaul/sdk';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { DecisionView, LateMessage, SessionLabel } from '../../src/inspector/types.ts';
import { abbreviateArguments, getCustomReason } from '../../src/text/format.ts';
import { Arguments } from '../components/arguments.tsx';
import { ActionButton, Card, Controls, Field } from '../components/card.tsx';
import { RelativeTime, SessionLink, Text, Time } from '../components/text.tsx';
import { useIsOperator, useQuery } from '../state/api.ts';
import { isPending, useCommand } from '../state/commands.ts';
import { useDraft } from '../state/store.ts';
import { type AnswerDraft, parseQuestions, QuestionForm, toAnswers } from './question-form.tsx';

interface DecisionCardProps {
  decision: DecisionView;
  isOpen: boolean;
  session?: SessionLabel;
  /** Set on a subagent's page, which has no controls. */
  isReadOnly?: boolean;
}

export function DecisionCard({ decision, isOpen, session, isReadOnly }: DecisionCardProps): VNode {
  const { sessionId, approvalId, kind, toolName, input, path = [], requestedAt, expiresAt, lateMessages } = decision;
  const [command, sendCommand] = useCommand(sessionId, approvalId);
  const [note, setNote] = useDraft(`note ${sessionId} ${approvalId}`, '');
  const [draft, setDraft] = useDraft<AnswerDraft>(`answers ${sessionId} ${approvalId}`, {});
  const [problem, setProblem] = useState('');
  const isOperator = useIsOperator() && !isReadOnly;
  const isApproval = kind === 'approval';
  const questions = kind === 'question' ? parseQuestions(input) : undefined;
  const expectsJson = decision.answerSchema !== undefined && decision.answerSchema.type !== 'string';
  const takesText = !isApproval && !questions;

  const sendDecision = (label: string, outcome: 'allow_once' | 'reject_once', answer?: JsonValue): void => {
    const reason = (takesText && answer !== undefined) || !note ? undefined : note;
    const seenInputIds = lateMessages.map(({ inputId }) => inputId);
    setProblem('');
    sendCommand(`${label} ${toolName}`, { type: 'decide', approvalId, outcome, reason, answer, seenInputIds });
  };
  const sendAnswer = (): void => {
    try {
      const answer = questions ? toAnswers(questions, draft) : expectsJson ? JSON.parse(note) : note || undefined;
      if (answer === undefined) setProblem('Answer every question first.');
      else sendDecision('Answer', 'allow_once', answer);
    } catch {
      setProblem('The answer must be JSON.');
    }
  };

  const closedText = !isOpen ? <ClosedText decision={decision} /> : describeLock(decision, isPending(command));
  const reason = getCustomReason(decision);
  return (
    <Card
      tone="warning"
      isClosed={!isOpen}
      title={
        <>
          {isApproval ? 'Approval for ' : 'Question from '}
          <code>
            <Text value={[...path.map(({ agent }) => agent), toolName].join(' › ')} />
          </code>
        </>
      }
      subtitle={
        <>
          {session && <SessionLink session={session} />}
          <span>
            Requested <RelativeTime at={requestedAt} />
          </span>
          <span>
            {expiresAt === undefined ? (
              'No expiry'
            ) : (
              <>
                Expires <RelativeTime at={expiresAt} />
              </>
            )}
          </span>
        </>
      }
    >
      <div class="decision">
        <div>
          {reason && (
            <p>
              <Text value={reason} />
            </p>
          )}
          {questions ? (
            <QuestionForm
              name={`${sessionId} ${approvalId}`}
              {...{ questions, draft, isDisabled: !isOperator || Boolean(closedText) }}
              onChange={setDraft}
            />
          ) : (
            <Arguments value={input} />
          )}
          {expectsJson && <Arguments value={{ answerSchema: decision.answerSchema ?? null }} />}
          {!isReadOnly && (
            <Controls command={command} closedText={closedText} problem={problem}>
              <Field
                label={takesText ? `Your answer${expectsJson ? ', as JSON' : ''}` : 'Reason (optional)'}
                value={note}
                onChange={setNote}
              />
              <ActionButton
                variant="primary"
                key={lateMessages.length}
                onPress={isApproval ? () => sendDecision('Approve', 'allow_once') : sendAnswer}
              >
                {isApproval ? 'Approve' : 'Answer'}
              </ActionButton>
              <ActionButton onPress={() => sendDecision('Deny', 'reject_once')}>Deny</ActionButton>
            </Controls>
          )}
        </div>
        <LateMessages messages={lateMessages} />
      </div>
    </Card>
  );
}

/** Returns the reason that an open decision cannot be answered, or `undefined` if it can be. */
function describeLock({ expiresAt, queuedAnswer }: DecisionView, isOwnAnswerPending: boolean): string | undefined {
  if (expiresAt !== undefined && expiresAt <= Date.now()) return 'Expired.';
  if (!queuedAnswer || isOwnAnswerPending) return undefined;
  return `An answer from ${queuedAnswer.actor?.name ?? queuedAnswer.actor?.id ?? 'another client'} is queued.`;
}

function LateMessages({ messages }: { messages: LateMessage[] }): VNode {
  return (
    <div class="late-messages" data-empty={messages.length === 0} aria-live="polite">
      <h3>Messages since this call</h3>
      {messages.length === 0 && <p>No new message.</p>}
      {messages.map(({ inputId, text, at }) => (
        <blockquote key={inputId}>
          <p dir="auto">
            <Text value={text} />
          </p>
          <small>{at === undefined ? 'Queued' : <Time at={at} />}</small>
        </blockquote>
      ))}
    </div>
  );
}

function ClosedText({ decision: { sessionId, approvalId, kind } }: { decision: DecisionView }): VNode {
  const isFinal = useRef(false);
  const { data, error } = useQuery(
    'decision',
    { sessionId, approvalId },
    { intervalMs: isFinal.current ? Infinity : 2_000 },
  );
  isFinal.current ||= data?.isOpen === false || error?.status === 404;
  if (data?.resolution) return <ResolutionText resolution={data.resolution} isApproval={kind === 'approval'} />;
  return <b>{data?.isOpen === false ? 'Withdrawn without an answer.' : 'No longer listed as open.'}</b>;
}

export function ResolutionText({
  resolution,
  isApproval,
}: {
  resolution: DecisionResolution;
  isApproval: boolean;
}): VNode {
  const { outcome, actor, reason, answer, modifiedArguments } = resolution;
  const verb =
    outcome === 'expired' ? 'Expired' : outcome.startsWith('reject') ? 'Denied' : isApproval ? 'Approved' : 'Answered';
  const details = [
    outcome.endsWith('_for_run') && 'for the whole request',
    modifiedArguments !== undefined && `with edited arguments (${abbreviateArguments(modifiedArguments)})`,
  ];
  const text = reason ?? (answer === undefined ? undefined : formatAnswer(answer));
  return (
    <span class="resolution" data-status={verb.toLowerCase()}>
      <b>
        <Text value={[verb, actor && `by ${actor.name ?? actor.id}`, ...details].filter(Boolean).join(' ')} />
      </b>
      <Text value={text ? `: ${text}` : '.'} />
    </span>
  );
}

function formatAnswer(answer: JsonValue): string {
  if (typeof answer === 'string') return answer;
  if (Array.isArray(answer)) return answer.map(formatAnswer).join(', ');
  const isFormAnswer = answer instanceof Object && 'question' in answer && answer.answer !== undefined;
  return isFormAnswer ? formatAnswer(answer.answer ?? null) : JSON.stringify(answer);
}
