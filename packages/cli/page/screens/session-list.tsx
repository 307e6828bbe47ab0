import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { ListView } from '../../src/inspector/types.ts';
import { OPERATOR_STATUSES } from '../../src/sessions/status.ts';
import type { SessionRow } from '../../src/sessions/types.ts';
import { formatCount, formatDateTime } from '../../src/text/format.ts';
import { Badge, Placeholder, Text } from '../components/text.tsx';
import { useQuery } from '../state/api.ts';
import { getSessionLink } from '../state/route.ts';
import { useDraft } from '../state/store.ts';

const PAGE_SIZE = 50;
const MAX_ROWS = 2_000;
/** A search result opens this many events before its match. */
const MATCH_CONTEXT_EVENTS = 12;

export function SessionList({ selectedId }: { selectedId?: string }): VNode {
  const [search, setSearch] = useDraft('search', '');
  const [chosenFilter, setFilter] = useDraft<string | null>('filter', null);
  const filter = chosenFilter ?? 'attention';
  const isSearching = search.trim() !== '';
  const chooseFilter = (next: string): void => {
    setFilter(next);
    setSearch('');
  };
  const chooseFirstFilter = ({ sessions }: ListView): void => setFilter(sessions.length > 0 ? 'attention' : '');
  const handleSearchKey = ({ key, currentTarget }: { key: string; currentTarget: HTMLElement }): void => {
    if (key === 'Enter') document.querySelector<HTMLElement>('.session-row')?.click();
    if (key === 'Enter' || key === 'Escape') currentTarget.blur();
  };
  return (
    <nav class="session-list" aria-label="Session list">
      <input
        id="search"
        type="search"
        aria-label="Search sessions"
        placeholder="Search text, order, key, tenant…"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={handleSearchKey}
      />
      <div class="filters">
        <div class="segmented" role="group" aria-label="Filter">
          {Object.entries({ attention: 'Needs attention', '': 'All' }).map(([value, label]) => (
            <button
              key={value}
              type="button"
              aria-pressed={!isSearching && filter === value}
              onClick={() => chooseFilter(value)}
            >
              {label}
            </button>
          ))}
        </div>
        <select
          aria-label="Status"
          value={isSearching || filter === 'attention' ? '' : filter}
          onChange={(event) => chooseFilter(event.currentTarget.value)}
        >
          <option value="">Status</option>
          {OPERATOR_STATUSES.map((status) => (
            <option key={status}>{status}</option>
          ))}
        </select>
      </div>
      <Results
        key={isSearching ? `search ${search}` : filter}
        {...{ search: search.trim(), filter, selectedId }}
        onLoad={chosenFilter === null && !isSearching ? chooseFirstFilter : undefined}
      />
    </nav>
  );
}

interface ResultsProps {
  search: string;
  filter: string;
  selectedId?: string;
  onLoad?(list: ListView): void;
}

/** Updates rows in place. While `isInUse` is true, only the user can add, remove or reorder rows, to prevent a misclick. */
function Results({ search, filter, selectedId, onLoad }: ResultsProps): VNode {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const options = search ? { delayMs: 150, intervalMs: 30_000 } : { intervalMs: 2_000 };
  const {
    data: list,
    error,
    isCurrent,
  } = useQuery('sessions', search ? { search, limit } : { filter, limit }, options);
  useEffect(() => list && onLoad?.(list), [list]);
  const container = useRef<HTMLDivElement>(null);
  const shown = useRef({ rows: [] as SessionRow[], limit: 0 });
  const [, setRefreshCount] = useState(0);
  if (!list) return <Placeholder error={error} />;

  const latestById = new Map(list.sessions.map((row) => [row.sessionId, row]));
  const hasLoadedMore = isCurrent && shown.current.limit !== limit;
  if (hasLoadedMore || !isInUse(container.current))
    shown.current = { rows: list.sessions, limit: isCurrent ? limit : 0 };
  const rows = shown.current.rows.map((row) => latestById.get(row.sessionId) ?? row);
  const isOutdated = rows.map(getRowId).join('\n') !== list.sessions.map(getRowId).join('\n');
  const showChanges = (): void => {
    shown.current.rows = list.sessions;
    setRefreshCount((count) => count + 1);
  };
  const emptyText = search
    ? 'No session matches.'
    : filter === 'attention'
      ? 'Nothing needs attention.'
      : 'No sessions.';
  return (
    <>
      <p class="list-status" role="status">
        <span>
          {formatCount(list.sessions.length, search ? 'result' : 'session').replace(' ', list.hasMore ? '+ ' : ' ')}
          {search && ', in every status'}
        </span>
        {isOutdated && (
          <button type="button" class="quiet" onClick={showChanges}>
            Show changes
          </button>
        )}
      </p>
      <div class="rows" ref={container}>
        {list.sessions.length + rows.length === 0 && <p class="empty">{emptyText}</p>}
        {rows.map((row) => (
          <RowLink
            key={row.sessionId}
            row={row}
            isSelected={row.sessionId === selectedId}
            isListed={latestById.has(row.sessionId)}
          />
        ))}
        {list.hasMore && limit < MAX_ROWS && (
          <button type="button" class="quiet" onClick={() => setLimit(Math.min(MAX_ROWS, limit * 2))}>
            Show more
          </button>
        )}
      </div>
    </>
  );
}

/** A touch screen has no hover, so a list that has rows is always in use there. */
function isInUse(element: HTMLElement | null): boolean {
  if (!element?.querySelector('a')) return false;
  const selection = getSelection();
  const hasSelection = selection?.isCollapsed === false && element.contains(selection.anchorNode);
  return (
    hasSelection ||
    element.scrollTop > 0 ||
    element.matches(':hover, :has(:focus-visible)') ||
    matchMedia('(any-pointer: coarse)').matches
  );
}

const getRowId = ({ sessionId }: SessionRow): string => sessionId;

export function RowLink({
  row,
  isSelected,
  isListed = true,
}: {
  row: SessionRow;
  isSelected?: boolean;
  isListed?: boolean;
}): VNode {
  const { sessionId, title = row.firstMessage, tenantId, agentId, parentSessionId, match } = row;
  const status = row.status === 'idle' && row.attention === 'unknown_outcome' ? 'unknown' : row.status;
  const from = match && match.sequence > MATCH_CONTEXT_EVENTS * 2 ? match.sequence - MATCH_CONTEXT_EVENTS : undefined;
  return (
    <a class="session-row" href={getSessionLink(sessionId, from)} aria-current={isSelected ? 'page' : undefined}>
      <b class="truncate">
        <Text value={title || sessionId} />
      </b>
      <Badge status={isListed ? status : 'changed'}>
        {isListed && status === 'unknown' ? 'unknown outcome' : undefined}
      </Badge>
      <span class="truncate">
        <Text
          value={[parentSessionId ? `subagent of ${parentSessionId}` : title && sessionId, tenantId ?? agentId]
            .filter(Boolean)
            .join(' · ')}
        />
      </span>
      <time dateTime={new Date(row.updatedAt).toISOString()}>{formatDateTime(row.updatedAt).slice(0, -3)}</time>
      {match && (
        <q class="truncate">
          <Text value={match.excerpt} />
        </q>
      )}
    </a>
  );
}
