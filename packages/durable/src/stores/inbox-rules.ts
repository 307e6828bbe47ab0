import { type DurableEvent, SdkError, type SessionSummary, type SessionTarget } from '@longhaul/core';
import { assertSessionId, parseTenantId } from '@longhaul/core/internal';
import { assertSameTenant } from '@longhaul/core/log';
import type { QueuedCommand } from '../ports/work-queue.ts';

export const MAX_PENDING_COMMANDS = 1_000;
const MAX_COMMAND_BYTES = 32 * 1024 * 1024;

/** The state that determines whether a session's inbox accepts a command. */
export interface InboxState {
  agentId?: string;
  tenantId?: string;
  parentSessionId?: string;
  /** True if the session has a log or a pending command. */
  exists: boolean;
  head: number;
  /** The number of pending commands, excluding a duplicate of the one being posted. */
  pendingCount: number;
}

export function encodeCommand(target: SessionTarget, command: QueuedCommand): string {
  assertSessionId(target.sessionId);
  const body = JSON.stringify({ ...command, tenantId: parseTenantId(target) });
  const bytes = Buffer.byteLength(body);
  if (bytes <= MAX_COMMAND_BYTES) return body;
  throw new SdkError(
    'INPUT_TOO_LARGE',
    `The command is ${bytes} bytes, over the limit of 32 MiB. Split it into several commands.`,
  );
}

export function decodeCommand(sessionId: string, body: string): QueuedCommand {
  try {
    // The session validates the command when it applies it.
    return JSON.parse(body) as QueuedCommand;
  } catch (cause) {
    const message = `A command in the inbox of session "${sessionId}" is not valid JSON. Delete it from the store.`;
    throw new SdkError('DURABLE_LOG_INVALID', message, { cause });
  }
}

export function mayCreateSession(target: SessionTarget, command: QueuedCommand): boolean {
  if (command.type === 'signal') return true;
  return (command.type === 'input' || command.type === 'import') && target.agentId !== undefined;
}

/**
 * Returns false while a session has received no command other than signals. Such a session has no agent, so no worker
 * claims it.
 */
export function isStarted({ head, agentId }: Pick<InboxState, 'head' | 'agentId'>): boolean {
  return head > 0 || agentId !== undefined;
}

/**
 * The summary fields that are set by the commands of a session that has not started. They replace the summary until the
 * session has a log.
 */
export type InboxSummary = Pick<SessionSummary, 'agentId' | 'tenantId' | 'labels'>;

export function getInboxSummary(target: SessionTarget, command: QueuedCommand, earlier?: InboxSummary): InboxSummary {
  const agentId = command.type === 'signal' ? undefined : target.agentId;
  const tenantId = earlier?.tenantId ?? target.tenantId;
  const { title, metadata } = command.type === 'input' || command.type === 'import' ? command : {};
  return { agentId, tenantId, labels: (title ?? metadata) === undefined ? undefined : { title, metadata } };
}

export function assertPostable(state: InboxState, target: SessionTarget, command: QueuedCommand): void {
  const subject = `Session "${target.sessionId}"`;
  // The tenant is checked first, because the other error messages would disclose details of another tenant's session.
  if (isStarted(state) || state.tenantId !== undefined)
    assertSameTenant(target.sessionId, state.tenantId, target.tenantId);
  if (!state.exists && !mayCreateSession(target, command)) {
    throw new SdkError('SESSION_NOT_FOUND', `${subject} does not exist. To start it, send an input with an "agentId".`);
  }
  if (state.parentSessionId !== undefined) {
    throw new SdkError(
      'INPUT_INVALID',
      `${subject} is a subagent. Set "sessionId" to its parent session "${state.parentSessionId}".`,
    );
  }
  // Only a worker starts an input from the inbox, and workers find sessions by agent id. Other commands are applied by
  // whichever process holds the lease.
  if (command.type === 'input' && state.agentId === undefined && target.agentId === undefined) {
    throw new SdkError(
      'INPUT_INVALID',
      `${subject} was not run by an agent with an id, so "agentId" is required; received undefined.`,
    );
  }
  if (state.agentId !== undefined && state.agentId !== (target.agentId ?? state.agentId)) {
    throw new SdkError(
      'INPUT_INVALID',
      `${subject} belongs to agent "${state.agentId}", not "${target.agentId}". Correct or omit "agentId".`,
    );
  }
  // A full inbox still accepts decisions, aborts, and the input that starts its session.
  const isBounded = command.type === 'signal' || (command.type === 'input' && isStarted(state));
  if (isBounded && state.pendingCount >= MAX_PENDING_COMMANDS) {
    throw new SdkError(
      command.type === 'signal' ? 'SIGNAL_QUEUE_FULL' : 'SESSION_INPUT_QUEUE_FULL',
      `${subject} has ${MAX_PENDING_COMMANDS} commands waiting, which is the fixed limit of an inbox. Check that a worker runs its agent.`,
    );
  }
}

/** Returns the ids of the commands that an append of `events` removes from the inbox. */
export function getCommandIds(events: readonly DurableEvent[]): string[] {
  return events.flatMap((event) => event.commandId ?? []);
}

/** True for a command that concerns an existing request, and so is claimed before new work. */
export function isAnswer({ type }: QueuedCommand): boolean {
  return type !== 'input' && type !== 'import';
}
