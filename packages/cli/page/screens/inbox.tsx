import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { InboxView } from '../../src/inspector/types.ts';
import { abbreviateArguments } from '../../src/text/format.ts';
import { formatNumber, Placeholder, SessionLink, Text, Time } from '../components/text.tsx';
import { DecisionCard, ResolutionText } from '../session/decision-card.tsx';
import { useQuery } from '../state/api.ts';
import { useStableList } from '../state/stable-list.ts';

const PAGE_SIZE = 20;

export function InboxScreen(): VNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const { data, error } = useQuery('inbox', { limit }, { intervalMs: 1_000 });
  return (
    <div class="page narrow">
      <header>
        <h1>Approvals and questions</h1>
        <p class="meta">{data ? `${formatNumber(data.openCount)} open, oldest first` : '\u00a0'}</p>
      </header>
      {data ? <OpenDecisions inbox={data} /> : <Placeholder error={error} />}
      {data && data.openCount > data.decisions.length && (
        <button type="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more
        </button>
      )}
      {data && <ClosedDecisions />}
    </div>
  );
}

function OpenDecisions({ inbox }: { inbox: InboxView }): VNode {
  const entries = useStableList(inbox.decisions, ({ sessionId, approvalId }) => `${sessionId} ${approvalId}`);
  return (
    <>
      {entries.length === 0 && <p class="panel empty">Nothing waits for an answer.</p>}
      {entries.map(({ key, item, isPresent }) => (
        <DecisionCard key={key} decision={item} session={item.session} isOpen={isPresent} />
      ))}
    </>
  );
}

function ClosedDecisions(): VNode {
  const { data, error } = useQuery('decided', {}, { intervalMs: 5_000 });
  return (
    <section class="panel" aria-label="Recently decided">
      <header>
        <h2>Recently decided</h2>
        <small>From the 100 latest sessions</small>
      </header>
      {!data && <Placeholder error={error} />}
      {data?.length === 0 && <p class="empty">No recent decisions.</p>}
      <ul class="records">
        {data?.map(({ key, at, session, request, resolution }) => (
          <li key={`${session.sessionId} ${key}`}>
            <p>
              <ResolutionText resolution={resolution} isApproval={(request?.kind ?? 'approval') === 'approval'} />
            </p>
            <p class="truncate">
              <code>{request?.toolName}</code>{' '}
              <Text value={request?.kind === 'approval' ? abbreviateArguments(request.input ?? {}) : ''} />
            </p>
            <p class="meta">
              <SessionLink session={session} />
              <Time at={at} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}
