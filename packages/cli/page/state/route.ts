import { Store } from './store.ts';

export interface Route {
  screen: string;
  sessionId?: string;
  /** The sequence at which to open the session's history. */
  from?: number;
}

function parseRoute(): Route {
  const [path = '', query] = location.hash.split('?');
  const [, screen, encodedId] = path.split('/');
  const sessionId = new URLSearchParams(`id=${encodedId ?? ''}`).get('id') || undefined;
  return { screen: screen || 'sessions', sessionId, from: Number(new URLSearchParams(query).get('from')) || undefined };
}

export const routeStore = new Store(parseRoute());
addEventListener('hashchange', () => routeStore.setValue(parseRoute()));

export function getSessionLink(sessionId: string, from?: number): string {
  return `#/sessions/${encodeURIComponent(sessionId)}${from ? `?from=${from}` : ''}`;
}
