// Formatting shared by the terminal output and the inspector.
import type { JsonValue, MessageContent, PendingDecision, Usage } from '@longhaul/sdk';
import { escapeHiddenCharacters } from './controls.ts';

export function formatCount(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1_000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1_000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min`;
  return ms < 172_800_000 ? `${Math.floor(ms / 3_600_000)} h` : `${Math.floor(ms / 86_400_000)} days`;
}

export function formatAge(at: number): string {
  const ms = Date.now() - at;
  return ms < 60_000 ? 'just now' : `${formatDuration(ms)} ago`;
}

/** Formats `at` in the local time zone. The sv-SE locale produces ISO 8601 dates. */
export function formatDateTime(at: number): string {
  return new Date(at).toLocaleString('sv-SE');
}

export function formatTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

export function formatDollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;
}

/** Unknown token counts and costs are labelled as unknown, never as zero. */
export function formatUsage({ totalTokens, costUsd, incomplete }: Usage): string {
  if (totalTokens === undefined) return 'no usage reported';
  const cost = costUsd === undefined ? 'cost unknown' : formatDollars(costUsd);
  return `${incomplete ? 'at least ' : ''}${formatCount(totalTokens, 'token')}, ${cost}`;
}

export function formatContent(content: MessageContent): string {
  if (typeof content === 'string') return content;
  return content.map((part) => (part.type === 'text' ? part.text : `[${part.type}]`)).join('\n');
}

/** Truncates `value` to one line of `maxChars`. Redact it first, because a truncated secret no longer matches. */
export function abbreviateValue(value: JsonValue, maxChars = 100): string {
  const whole = typeof value === 'string' ? value : JSON.stringify(value);
  const line = whole
    .slice(0, maxChars * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > maxChars || whole.length > maxChars * 4
    ? `${line.slice(0, maxChars - 1).toWellFormed()}…`
    : line;
}

/** Formats a call's arguments without truncation, one field per line. */
export function formatArgumentLines(input: JsonValue): string[] {
  return splitArguments(input).map(escapeHiddenCharacters);
}

function splitArguments(input: JsonValue): string[] {
  if (input === null || typeof input !== 'object' || Array.isArray(input)) return [JSON.stringify(input)];
  return Object.entries(input).flatMap(([name, value]) => {
    const key = JSON.stringify(name).slice(1, -1);
    if (typeof value !== 'string' || !value.includes('\n')) return `${key}: ${JSON.stringify(value)}`;
    return [`${key}:`, ...value.split('\n').map((line) => `  │ ${line}`)];
  });
}

export function abbreviateArguments(input: JsonValue): string {
  return abbreviateValue(formatArgumentLines(input).join(', '));
}

/** Returns the decision's `reason`, or an empty string if it is the default text. */
export function getCustomReason({ toolName, reason }: PendingDecision): string {
  return reason.startsWith(`${toolName} needs an `) ? '' : reason;
}
