import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Bar, HistoryPage, SessionView } from '../../src/inspector/types.ts';
import { formatDollars } from '../../src/text/format.ts';
import { type Column, ColumnChart } from '../components/charts.tsx';
import { formatNumber, Placeholder } from '../components/text.tsx';
import { useQuery } from '../state/api.ts';
import { Conversation } from './conversation.tsx';
import { Timeline } from './timeline.tsx';

/** `from` is absent for the last page. `opensAt` is the end of the page that is scrolled into view. */
interface Position {
  from?: number;
  opensAt: 'start' | 'end';
}

export function History({ session, initialFrom }: { session: SessionView; initialFrom?: number }): VNode {
  const { sessionId, version, status } = session;
  const [position, setPosition] = useState<Position>({ from: initialFrom, opensAt: initialFrom ? 'start' : 'end' });
  // The start of the last page is fixed by its first response, so that new events never push earlier ones out.
  const [pinned, setPinned] = useState<{ position: Position; from: number }>();
  const from = position.from ?? (pinned?.position === position ? pinned.from : undefined);
  const {
    data: page,
    error,
    isCurrent,
  } = useQuery('history', { sessionId, from }, { revision: `${version} ${status}` });
  useLayoutEffect(() => {
    if (page && isCurrent && pinned?.position !== position) setPinned({ position, from: page.from });
  });
  const content = useMemo(
    () => page && { conversation: <Conversation entries={page.entries} />, timeline: <Timeline rows={page.rows} /> },
    [page],
  );
  if (!page || !content) return <Placeholder error={error} />;

  const shownPosition = pinned?.position ?? position;
  return (
    <div class="history">
      <Panel
        title="Conversation"
        position={shownPosition}
        page={page}
        header={<Pager page={page} onMove={setPosition} />}
      >
        {content.conversation}
      </Panel>
      <Panel title="Timeline" position={shownPosition} page={page}>
        {content.timeline}
      </Panel>
      <div class="panel turn-charts">
        <ColumnChart
          title="Tokens per turn"
          columns={toColumns(page, ({ inputTokens, outputTokens, cacheReadTokens }) => ({
            cached: cacheReadTokens || undefined,
            input: inputTokens === undefined ? undefined : inputTokens - (cacheReadTokens ?? 0),
            output: outputTokens,
          }))}
          formatValue={formatNumber}
          emptyText="No usage was reported."
        />
        <ColumnChart
          title="Cost per turn"
          columns={toColumns(page, ({ costUsd }) => ({ cost: costUsd }))}
          formatValue={formatDollars}
          emptyText="No cost is known."
        />
      </div>
    </div>
  );
}

function toColumns({ bars, earlierFrom }: HistoryPage, getValues: (bar: Bar) => Column['values']): Column[] {
  return bars.map((bar) => {
    const turns = bar.first === bar.last ? `Turn ${bar.first}` : `Mean of turns ${bar.first}–${bar.last}`;
    return { label: earlierFrom ? `${turns} of page` : turns, values: getValues(bar) };
  });
}

function Pager({ page, onMove }: { page: HistoryPage; onMove(position: Position): void }): VNode | null {
  const { earlierFrom, laterFrom } = page;
  if (!earlierFrom && !laterFrom) return null;
  const moves: [string, boolean, Position][] = [
    ['First', !earlierFrom, { from: 1, opensAt: 'start' }],
    ['Earlier', !earlierFrom, { from: earlierFrom, opensAt: 'end' }],
    ['Later', !laterFrom, { from: laterFrom, opensAt: 'start' }],
    ['Latest', !laterFrom, { opensAt: 'end' }],
  ];
  return (
    <div class="pager">
      {moves.map(([label, isDisabled, position]) => (
        <button key={label} type="button" class="quiet" disabled={isDisabled} onClick={() => onMove(position)}>
          {label}
        </button>
      ))}
    </div>
  );
}

interface PanelProps {
  title: string;
  position: Position;
  page: HistoryPage;
  header?: ComponentChildren;
  children: ComponentChildren;
}

/** A scroll area that follows new content only while it is at its end, and the user is not reading or selecting in it. */
function Panel({ title, position, page, header, children }: PanelProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const element = scroller.current;
  // Measured during the render, which is before the new content is in the document.
  const wasAtEnd = element !== null && element.scrollHeight - element.scrollTop - element.clientHeight < 4;
  useLayoutEffect(() => {
    const selection = getSelection();
    const hasSelection = selection?.isCollapsed === false && element?.contains(selection.anchorNode);
    if (wasAtEnd && !hasSelection && !element.matches(':hover, :focus-within'))
      element.scrollTop = element.scrollHeight;
  }, [page]);
  useLayoutEffect(() => scroller.current?.scrollTo({ top: position.opensAt === 'end' ? 1e9 : 0 }), [position]);
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {header}
      </header>
      <div class="scroll" ref={scroller} tabIndex={0}>
        {children}
        {page.laterFrom && <p class="empty">The session continues on a later page.</p>}
      </div>
    </section>
  );
}
