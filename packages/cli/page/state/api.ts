import { useEffect, useState } from 'preact/hooks';
import type { Access, ReadRoutes, WriteRoutes } from '../../src/inspector/types.ts';
import { Store, useStore } from './store.ts';

const REQUEST_TIMEOUT_MS = 10_000;
const RETRY_INTERVAL_MS = 1_000;

/** `status` is 0 if no response arrived. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** True if the failure concerns the server, the store or the sign-in, and not what was requested. */
  get isOutage(): boolean {
    return ![400, 404, 413, 415, 422].includes(this.status);
  }
}

type Parameters = Record<string, string | number | undefined>;

export const accessStore = new Store<Access | undefined>(undefined);
/** Maps each query to the outage error of its latest request. */
export const outageStore = new Store<ReadonlyMap<string, { message: string; since: number }>>(new Map());
const refreshStore = new Store(0);

export function useIsOperator(): boolean {
  return useStore(accessStore)?.role === 'operator';
}

/** Makes every mounted query fetch now. */
export function refreshQueries(): void {
  refreshStore.setValue(refreshStore.getValue() + 1);
}
addEventListener('visibilitychange', () => document.hidden || refreshQueries());

function buildUrl(api: string, parameters: Parameters = {}): string {
  const entries = Object.entries({ api, ...parameters }).filter(([, value]) => value !== undefined && value !== '');
  return `?${new URLSearchParams(entries.map(([name, value]) => [name, String(value)]))}`;
}

async function fetchJson<Value>(url: string, init?: RequestInit): Promise<Value> {
  const signal = AbortSignal.any([AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...(init?.signal ? [init.signal] : [])]);
  const response = await fetch(url, { ...init, signal, redirect: 'manual' }).catch(() => {
    throw new ApiError(0, `The inspector does not respond: the request failed or exceeded ${REQUEST_TIMEOUT_MS} ms.`);
  });
  const body = await response.json().catch(() => undefined);
  if (response.ok && body !== undefined) return body;
  const isSignedOut = response.type === 'opaqueredirect' || response.status === 401 || response.status === 403;
  const fallback = isSignedOut
    ? 'You are not signed in. Reload the page.'
    : `The server answered HTTP ${response.status}.`;
  throw new ApiError(response.status, body?.error?.message ?? fallback);
}

export function postRoute<Name extends keyof WriteRoutes>(
  name: Name,
  body: WriteRoutes[Name]['body'],
): Promise<WriteRoutes[Name]['response']> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return fetchJson<WriteRoutes[Name]['response']>(buildUrl(name), init).finally(refreshQueries);
}

export function toApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError(0, String(error));
}

function reportOutage(url: string, error?: ApiError): void {
  const outages = new Map(outageStore.getValue());
  if (error?.isOutage) outages.set(url, { message: error.message, since: outages.get(url)?.since ?? Date.now() });
  else if (!outages.delete(url)) return;
  outageStore.setValue(outages);
}

export interface Query<Value> {
  /** The latest response. It is kept during an outage, and while changed parameters are loading. */
  data?: Value;
  error?: ApiError;
  /** False while `data` belongs to earlier parameters. */
  isCurrent: boolean;
}

/** Fetches a route, and again each `intervalMs` while the tab is visible. One request is in flight at a time. */
export function useQuery<Name extends keyof ReadRoutes>(
  name: Name,
  parameters: Parameters = {},
  {
    intervalMs = Infinity,
    delayMs = 0,
    revision = '',
  }: { intervalMs?: number; delayMs?: number; revision?: string } = {},
): Query<ReadRoutes[Name]> {
  const url = buildUrl(name, parameters);
  const [state, setState] = useState<{ url?: string; data?: ReadRoutes[Name]; error?: ApiError }>({});
  const [staleStore] = useState(() => new Store(revision));
  useEffect(() => (staleStore.getValue() === revision ? undefined : staleStore.setValue(revision)), [revision]);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let isFetching = false;
    let isStale = false;
    const fetchNow = async (): Promise<void> => {
      isStale = isFetching;
      if (isFetching) return;
      clearTimeout(timer);
      isFetching = true;
      const startedAt = performance.now();
      const result = await fetchJson<ReadRoutes[Name]>(url, { signal }).then(
        (data) => ({ data, error: undefined }),
        (error: unknown) => ({ data: undefined, error: toApiError(error) }),
      );
      isFetching = false;
      if (signal.aborted) return;
      const { error } = result;
      reportOutage(url, error);
      setState((previous) => (error?.isOutage ? { ...previous, error } : { url, ...result }));
      // A slow route is polled less often, so that open tabs cannot saturate the store.
      const waitMs = error?.isOutage ? RETRY_INTERVAL_MS : Math.max(intervalMs, 4 * (performance.now() - startedAt));
      if (isStale) void fetchNow();
      else if (waitMs < Infinity) timer = setTimeout(() => document.hidden || void fetchNow(), waitMs);
    };
    let timer = setTimeout(() => void fetchNow(), delayMs);
    const removeListeners = [refreshStore, staleStore].map((store) => store.addListener(() => void fetchNow()));
    return () => {
      controller.abort();
      clearTimeout(timer);
      for (const removeListener of removeListeners) removeListener();
      reportOutage(url);
    };
  }, [url, intervalMs]);
  return { data: state.data, error: state.error, isCurrent: state.url === url };
}
