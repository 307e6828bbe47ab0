import type { JsonObject, JsonValue } from '@longhaul/sdk';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_LIMIT, parseIntegerFlag, UsageError } from '../flags.ts';
import type { Invocation } from '../invocation.ts';
import { findSessions } from '../sessions/list.ts';
import { OPERATOR_STATUSES } from '../sessions/status.ts';
import type { SessionRow } from '../sessions/types.ts';
import { STATUS_STYLES } from '../terminal/next-steps.ts';
import { abbreviateValue, formatAge } from '../text/format.ts';
import { applyStyle } from '../text/output.ts';

export async function printSessions({ out, flags, reader }: Invocation): Promise<number> {
  const limit = parseIntegerFlag(flags, 'limit') ?? (flags.json ? undefined : DEFAULT_LIMIT);
  const status = OPERATOR_STATUSES.find((known) => known === flags.status);
  if (flags.status !== status) {
    throw new UsageError(`--status must be one of ${OPERATOR_STATUSES.join(', ')}; received "${flags.status}".`);
  }
  const { search, attention, tenant: tenantId, 'agent-id': agentId } = flags;
  const metadata = flags.metadata && parseMetadata(flags.metadata);
  const query = { search, attention, status, tenantId, agentId, metadata, limit };
  const { sessions, hasMore } = out.redact(await findSessions(reader, query));
  if (flags.json) out.printJson(sessions);
  else if (sessions.length === 0) out.printDiagnostic(attention ? 'No session needs attention.' : 'No sessions.');
  else {
    out.printTable([
      ['SESSION', 'STATUS', 'AGENT', 'TENANT', 'UPDATED', 'TITLE'].map((title) => applyStyle('dim', title)),
      ...sessions.map((row) => [
        row.sessionId,
        applyStyle(STATUS_STYLES[row.status], row.status),
        row.agentId ?? '-',
        row.tenantId ?? '-',
        formatAge(row.updatedAt),
        abbreviateValue(row.title ?? row.firstMessage ?? '', 50),
        applyStyle('dim', describeRow(row)),
      ]),
    ]);
    if (hasMore) out.printDiagnostic(`These are the latest ${sessions.length}. Raise --limit for more.`);
  }
  return EXIT.done;
}

function describeRow({ match, error, attention, ownerId }: SessionRow): string {
  if (match) return abbreviateValue(match.excerpt);
  if (attention === 'unknown_outcome') return 'a call has an unknown outcome';
  return error?.message ?? (ownerId ? `on ${ownerId}` : '');
}

/** Parses `key=value` pairs. A value is JSON if it parses, and otherwise text. */
function parseMetadata(pairs: string[]): JsonObject {
  const parseValue = (text: string): JsonValue => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  };
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
      if (key === undefined) throw new UsageError(`--metadata must be key=value; received "${pair}".`);
      return [key, parseValue(value)];
    }),
  );
}
