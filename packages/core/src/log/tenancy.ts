import { stringify } from 'safe-stable-stringify';
import { SdkError } from '../base/errors.ts';
import { toStorableCopy } from '../base/json-serialization.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { LogReader } from '../contracts/journal.ts';
import { parseAttributes, type SessionAttributes, type SessionLabels } from '../contracts/tenancy.ts';
import type { SessionState } from '../state/state.ts';
import type { SessionLog } from './session-log.ts';

/** Throws `SESSION_NOT_FOUND` if the caller names a tenant other than the session's. The message omits the session's tenant. */
export function assertSameTenant(sessionId: string, ownerId: string | undefined, tenantId: string | undefined): void {
  if (tenantId === undefined || tenantId === ownerId) return;
  throw new SdkError('SESSION_NOT_FOUND', `There is no session "${sessionId}" with "tenantId" "${tenantId}".`);
}

/** Throws `SESSION_NOT_FOUND` if the session exists, and `tenantId` is set and is not its tenant. */
export function assertTenant({ sessionId, identity }: SessionState, tenantId: string | undefined): void {
  if (identity) assertSameTenant(sessionId, identity.tenantId, tenantId);
}

/** Like `assertTenant`, from the log's first event, so it needs no lease. */
export async function assertStoredTenant(
  reader: LogReader,
  sessionId: string,
  tenantId: string | undefined,
): Promise<void> {
  if (tenantId === undefined) return;
  for await (const [event] of reader.readPages(sessionId, { until: 1 })) {
    if (event?.type === 'session_created') assertSameTenant(sessionId, event.data.tenantId, tenantId);
  }
}

/** Returns the command that determines a new session's attributes. A signal in `commands` sets only `tenantId`. */
export function findInboxAttributes(commands: readonly SessionCommand[]): SessionAttributes | undefined {
  const signal = commands.find(({ type, tenantId }) => type === 'signal' && tenantId !== undefined);
  const command = commands.find(({ type }) => type !== 'signal');
  return signal ? { ...command, tenantId: signal.tenantId } : command;
}

/** Returns the attributes that a fork or a subagent inherits from the session. */
export function getAttributes({ identity, labels: { title, metadata } }: SessionState): SessionAttributes {
  return { tenantId: identity?.tenantId, title, metadata };
}

/** Returns the labels after `update`, or undefined if it changes nothing. Throws if the merged metadata is too large. */
export function planLabels({ labels }: SessionState, update: SessionLabels): SessionLabels | undefined {
  if (update.title === undefined && update.metadata === undefined) return undefined;
  const subject = "The session's merged labels";
  const title = update.title ?? labels.title;
  const metadata = update.metadata
    ? { ...labels.metadata, ...toStorableCopy(update.metadata, subject) }
    : labels.metadata;
  if (title === labels.title && stringify(metadata) === stringify(labels.metadata)) return undefined;
  return parseAttributes({ title, metadata }, subject);
}

export function recordLabels(log: SessionLog, update: SessionLabels): void {
  const labels = planLabels(log.state, update);
  if (labels) log.recordEvent('session_labeled', labels);
}
