import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { SessionSummary, SessionTarget } from '@longhaul/core';
import type { QueuedCommand } from '../ports/work-queue.ts';
import {
  assertPostable,
  decodeCommand,
  getInboxSummary,
  type InboxSummary,
  isAnswer,
  isStarted,
} from '../stores/inbox-rules.ts';
import { DIRECTORY_MODE, ignoreMissingFile, syncEntries, writeFileDurably } from './files.ts';

// An inbox is a directory beside the log, with one file for each command, named `{position}-{input or answer}-{digest of commandId}`.
// A file has two lines: the `InboxSummary` as JSON, and the command. Writers hold the session lock.
const COMMAND_FILE_NAME = /^\d{12}-(input|answer)-[\da-f]{64}$/;

export function getInboxPath(logPath: string): string {
  return `${logPath}.inbox`;
}

/** Returns the paths of the pending commands, in the order in which they were posted. */
export function listCommandFiles(logPath: string): string[] {
  const inboxPath = getInboxPath(logPath);
  // Most sessions have no inbox, and `existsSync` is far cheaper than an ENOENT error.
  const names = existsSync(inboxPath) ? (ignoreMissingFile(() => readdirSync(inboxPath)) ?? []) : [];
  const commandNames = names.filter((name) => COMMAND_FILE_NAME.test(name));
  return commandNames.sort().map((name) => join(inboxPath, name));
}

function hashCommandId(commandId: string): string {
  return createHash('sha256').update(commandId).digest('hex');
}

function readLines(path: string | undefined): string[] {
  return (path && ignoreMissingFile(() => readFileSync(path, 'utf8').split('\n'))) || [];
}

export function readInboxSummary(commandFiles: readonly string[]): InboxSummary | undefined {
  const [header = 'null'] = readLines(commandFiles.at(-1));
  // `addCommandFile` wrote the line.
  return (JSON.parse(header) as InboxSummary | null) ?? undefined;
}

export function readCommandFiles(sessionId: string, logPath: string): QueuedCommand[] {
  return listCommandFiles(logPath).flatMap((path) => {
    const [, body] = readLines(path);
    return body === undefined ? [] : decodeCommand(sessionId, body);
  });
}

export function containsAnswer(commandFiles: readonly string[]): boolean {
  return commandFiles.some((path) => basename(path).includes('-answer-'));
}

/** Changes the agent of a session that has only an inbox. The last file determines it, so a crash leaves no partial change. */
export async function reassignCommandFiles(logPath: string, { from, to }: { from: string; to: string }): Promise<void> {
  const files = listCommandFiles(logPath);
  const summary = readInboxSummary(files);
  if (summary?.agentId !== from) return;
  for (const path of files)
    await writeFileDurably(path, `${JSON.stringify({ ...summary, agentId: to })}\n${readLines(path)[1]}\n`);
  await syncEntries(getInboxPath(logPath));
}

export interface CommandPost {
  target: SessionTarget;
  command: QueuedCommand;
  body: string;
}

/** Checks `post` against the session's `summary`, which is undefined if it has no log, and stores it durably. */
export async function addCommandFile(
  logPath: string,
  summary: SessionSummary | undefined,
  { target, command, body }: CommandPost,
): Promise<void> {
  const files = listCommandFiles(logPath);
  const digest = hashCommandId(command.commandId);
  const pendingCount = files.filter((path) => !path.endsWith(digest)).length;
  const inboxSummary = summary?.agentId === undefined ? readInboxSummary(files) : undefined;
  const agentId = summary?.agentId ?? inboxSummary?.agentId;
  const exists = summary !== undefined || files.length > 0;
  // `assertPostable` only compares `head` with 0, so 1 represents every non-empty log.
  const state = { ...(summary ?? inboxSummary), agentId, exists, head: summary ? 1 : 0, pendingCount };
  assertPostable(state, target, command);
  const inboxPath = getInboxPath(logPath);
  if (pendingCount === files.length) {
    const position = Number(files.at(-1)?.slice(inboxPath.length + 1, inboxPath.length + 13) ?? 0) + 1;
    const path = join(
      inboxPath,
      `${String(position).padStart(12, '0')}-${isAnswer(command) ? 'answer' : 'input'}-${digest}`,
    );
    mkdirSync(inboxPath, { recursive: true, mode: DIRECTORY_MODE });
    const header = isStarted(state)
      ? { ...inboxSummary, agentId: agentId ?? target.agentId }
      : getInboxSummary(target, command, inboxSummary);
    await writeFileDurably(path, `${JSON.stringify(header)}\n${body}\n`);
  }
  // The directories are synced even for a duplicate command, whose first sender may have crashed before this sync.
  await Promise.all([syncEntries(inboxPath), syncEntries(dirname(inboxPath))]);
}

/**
 * Deletes command files without a sync: a command that reappears after a power failure is already in the log, and is
 * discarded as a duplicate.
 */
export function removeCommandFiles(logPath: string, commandIds: readonly string[]): void {
  const files = commandIds.length > 0 ? listCommandFiles(logPath) : [];
  if (files.length === 0) return;
  const digests = new Set(commandIds.map(hashCommandId));
  const matches = files.filter((path) => digests.has(path.slice(-64)));
  if (matches.length === files.length) removeInbox(logPath);
  else for (const path of matches) rmSync(path, { force: true });
}

export function removeInbox(logPath: string): void {
  rmSync(getInboxPath(logPath), { recursive: true, force: true });
}
