import type { ComponentChildren, VNode } from 'preact';
import type { Usage } from '@longhaul/sdk';
import { HIDDEN_CHARACTERS } from '../../src/text/controls.ts';
import { formatAge, formatDateTime, formatDollars, formatDuration } from '../../src/text/format.ts';
import type { SessionLabel } from '../../src/inspector/types.ts';
import type { ApiError } from '../state/api.ts';
import { getSessionLink } from '../state/route.ts';
import { Store, useStore } from '../state/store.ts';

const TAG_OFFSET = 0xe0000;
const clockStore = new Store(0);
setInterval(() => clockStore.setValue(Date.now()), 10_000);

/** Displays text from a session, with a visible mark for each run of characters that have no glyph. */
export function Text({ value }: { value: string }): VNode {
  const parts = value.split(HIDDEN_CHARACTERS);
  return <>{parts.map((part, index) => (index % 2 ? <mark class="hidden">{describeHidden(part)}</mark> : part))}</>;
}

export function hasHiddenCharacters(text: string): boolean {
  return text.search(HIDDEN_CHARACTERS) !== -1;
}

function describeHidden(run: string): string {
  const codePoints = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  // Tag characters mirror ASCII, and a model can read them.
  if (codePoints.every((point) => point >= TAG_OFFSET + 0x20 && point <= TAG_OFFSET + 0x7e))
    return `tag characters: ${String.fromCodePoint(...codePoints.map((point) => point - TAG_OFFSET))}`;
  return codePoints.map((point) => `U+${point.toString(16).toUpperCase().padStart(4, '0')}`).join(' ');
}

export function Time({ at }: { at: number }): VNode {
  return <time dateTime={new Date(at).toISOString()}>{formatDateTime(at)}</time>;
}

/** Displays `at` relative to the current time, and then its date and time. */
export function RelativeTime({ at }: { at: number }): VNode {
  useStore(clockStore);
  const remainingMs = at - Date.now();
  return (
    <span>
      {remainingMs > 5_000 ? `in ${formatDuration(remainingMs)}` : formatAge(at)} (<Time at={at} />)
    </span>
  );
}

export function Badge({ status, children }: { status: string; children?: ComponentChildren }): VNode {
  return (
    <span class="badge" data-status={status}>
      {children ?? status}
    </span>
  );
}

export function SessionLink({ session }: { session: SessionLabel }): VNode {
  const { sessionId, title, tenantId } = session;
  return (
    <span class="session-link">
      <a href={getSessionLink(sessionId)}>
        <Text value={title ?? sessionId} />
      </a>
      <Text value={[title && sessionId, tenantId].map((part) => (part ? ` · ${part}` : '')).join('')} />
    </span>
  );
}

/** Displays a loading state or `error` for data that has not loaded. */
export function Placeholder({ error }: { error?: ApiError }): VNode {
  return (
    <p class="empty" role={error ? 'alert' : undefined}>
      {error?.message ?? 'Loading…'}
    </p>
  );
}

export function formatNumber(amount: number): string {
  return Math.round(amount).toLocaleString('en-US');
}

export function formatCost({ costUsd, totalTokens, incomplete }: Usage): string {
  if (costUsd === undefined) return totalTokens === undefined ? '–' : 'unknown';
  return `${incomplete ? '≥ ' : ''}${formatDollars(costUsd)}`;
}
