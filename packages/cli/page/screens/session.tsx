import type { VNode } from 'preact';
import type { SessionView } from '../../src/inspector/types.ts';
import { abbreviateValue } from '../../src/text/format.ts';
import { Card } from '../components/card.tsx';
import { Badge, formatCost, formatNumber, Placeholder, RelativeTime, Text } from '../components/text.tsx';
import { AbortControl } from '../session/abort-control.tsx';
import { DecisionCard } from '../session/decision-card.tsx';
import { History } from '../session/history.tsx';
import { ConditionCard, UnknownOutcomeCard } from '../session/recovery-cards.tsx';
import { getWaitKey, WaitCard } from '../session/wait-card.tsx';
import { useQuery } from '../state/api.ts';
import { getSessionLink } from '../state/route.ts';
import { useStableList } from '../state/stable-list.ts';

export function SessionScreen({ sessionId, from }: { sessionId: string; from?: number }): VNode {
  const { data: session, error } = useQuery('session', { sessionId }, { intervalMs: 500 });
  return (
    <div class="page">
      <a class="back" href="#/sessions">
        ← Sessions
      </a>
      {session ? (
        <>
          <Summary session={session} />
          <Cards session={session} />
          <ConditionCard session={session} />
          <Queue session={session} />
          <History key={from} session={session} initialFrom={from} />
        </>
      ) : (
        <Placeholder error={error} />
      )}
    </div>
  );
}

function Summary({ session }: { session: SessionView }): VNode {
  const { sessionId, title, status, outcome, agentId, tenantId, ownerId, parentSessionId, totals, usage } = session;
  const fields = { Session: title && sessionId, Agent: agentId, Tenant: tenantId };
  const figures = {
    Requests: formatNumber(totals.requests),
    Turns: formatNumber(totals.turns),
    'Tool calls': formatNumber(totals.toolCalls),
    Tokens: usage.totalTokens === undefined ? '–' : formatNumber(usage.totalTokens),
    Cost: formatCost(usage),
  };
  return (
    <header class="summary">
      <div class="summary-title">
        <h1>
          <Text value={title ?? sessionId} />
        </h1>
        <Badge status={status === 'idle' && outcome ? outcome.status : status} />
        <AbortControl session={session} />
      </div>
      <div class="summary-facts">
        <p class="meta">
          {[...Object.entries(fields), ...Object.entries(session.metadata ?? {})].map(([name, value]) =>
            value === undefined ? null : (
              <span>
                <Text value={name} />{' '}
                <b>
                  <Text value={abbreviateValue(value, 200)} />
                </b>
              </span>
            ),
          )}
          {parentSessionId && (
            <span>
              A subagent of <a href={getSessionLink(parentSessionId)}>{parentSessionId}</a>, which takes its commands
            </span>
          )}
        </p>
        <p class="meta activity">
          <span class="truncate">
            Updated <RelativeTime at={session.updatedAt} />
            {ownerId && ` on ${ownerId}`}
          </span>
        </p>
      </div>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </header>
  );
}

/** Displays the session's cards. A closed card keeps its index, and a new card is appended. */
function Cards({ session }: { session: SessionView }): VNode {
  const isReadOnly = session.parentSessionId !== undefined;
  const cards = [
    ...session.unknownOutcomes.map((attempt) => ({
      key: `unknown ${attempt.toolAttemptId}`,
      renderCard: (isOpen: boolean) => <UnknownOutcomeCard {...{ session, attempt, isOpen }} />,
    })),
    ...session.decisions.map((decision) => ({
      key: `decision ${decision.approvalId}`,
      renderCard: (isOpen: boolean) => <DecisionCard {...{ decision, isOpen, isReadOnly }} />,
    })),
    ...session.waits.map((wait) => ({
      key: getWaitKey(wait),
      renderCard: (isOpen: boolean) => <WaitCard {...{ session, wait, isOpen }} />,
    })),
  ];
  return (
    <>
      {useStableList(cards, ({ key }) => key).map(({ key, item, isPresent }) => (
        <div key={key}>{item.renderCard(isPresent)}</div>
      ))}
    </>
  );
}

/** Lists the queued messages and commands, except for the messages that a decision's card already displays. */
function Queue({ session }: { session: SessionView }): VNode | null {
  const shownIds = new Set(session.decisions.flatMap(({ lateMessages }) => lateMessages.map(({ inputId }) => inputId)));
  const queue = session.queue.filter(({ id }) => !shownIds.has(id));
  if (queue.length === 0) return null;
  return (
    <Card tone="info" title="Queued, not applied yet">
      {queue.map(({ id, label, text }) => (
        <p key={id} class="prose">
          <b>{label}</b> <Text value={text} />
        </p>
      ))}
    </Card>
  );
}
