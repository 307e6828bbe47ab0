import type { VNode } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { Badge, Text } from '../components/text.tsx';
import { accessStore, useQuery } from '../state/api.ts';
import { routeStore } from '../state/route.ts';
import { useStore } from '../state/store.ts';
import { toggleTheme } from '../state/theme.ts';
import { InboxScreen } from './inbox.tsx';
import { OverviewScreen } from './overview.tsx';
import { SchedulesScreen } from './schedules.tsx';
import { SessionList } from './session-list.tsx';
import { SessionScreen } from './session.tsx';
import { StatusBar } from './status-bar.tsx';

const SCREENS = [
  { id: 'sessions', label: 'Sessions', Screen: undefined },
  { id: 'approvals', label: 'Approvals', Screen: InboxScreen },
  { id: 'schedules', label: 'Schedules', Screen: SchedulesScreen },
  { id: 'overview', label: 'Overview', Screen: OverviewScreen },
] as const;

export function App(): VNode {
  const { screen, sessionId, from } = useStore(routeStore);
  const { id: currentId, label, Screen } = SCREENS.find(({ id }) => id === screen) ?? SCREENS[0];
  useEffect(() => void (document.title = `${sessionId ?? label} · Longhaul`), [sessionId, label]);
  return (
    <>
      <TopBar currentId={currentId} />
      <div class="workspace" data-layout={Screen ? 'page' : sessionId ? 'session' : 'list'}>
        {!Screen && <SessionList selectedId={sessionId} />}
        <main key={`${currentId} ${sessionId}`} tabIndex={Screen && 0}>
          {Screen ? (
            <Screen />
          ) : sessionId ? (
            <SessionScreen sessionId={sessionId} from={from} />
          ) : (
            <div class="empty welcome">
              <h1>Select a session</h1>
              <p>Or search for a message, an order number, an idempotency key, a title, a tenant or metadata.</p>
            </div>
          )}
        </main>
      </div>
      <StatusBar />
    </>
  );
}

function TopBar({ currentId }: { currentId: string }): VNode {
  const { data: access } = useQuery('access', {}, { intervalMs: 10_000 });
  useLayoutEffect(() => accessStore.setValue(access), [access]);
  return (
    <header class="top-bar">
      <a class="brand" href="#/sessions">
        <img src="?file=icon.svg" alt="" width="22" height="22" />
        Longhaul
      </a>
      <nav aria-label="Screens">
        {SCREENS.map(({ id, label }) => (
          <a key={id} href={`#/${id}`} aria-current={id === currentId ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <p class="account truncate">
        {access && (
          <Text value={[access.actor.name ?? access.actor.id, access.tenantId ?? 'all tenants'].join(' · ')} />
        )}{' '}
        {access?.role === 'viewer' && <Badge status="read-only" />}
      </p>
      <button type="button" class="quiet theme" aria-label="Switch between light and dark" onClick={toggleTheme} />
    </header>
  );
}
