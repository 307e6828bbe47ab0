import {
  type ExecutionContext,
  NoEffectError,
  type ReconcileResult,
  type ToolDefinition,
  type ToolNotes,
  toolResult,
} from '@longhaul/core';
import * as v from 'valibot';
import { createStaleReadError, deleteStagedFiles, replaceFile } from './atomic-write.ts';
import { getFileAccess } from '../workspace/file-access.ts';
import { getCoverage, getSeenVersion, recordRead } from './read-history.ts';
import { expandPathRule } from '../workspace/path-rules.ts';
import { MAX_BUFFERED_BYTES, readWholeFile, statIfPresent, hashContent, type WholeFile } from '../base/open-file.ts';
import { hasFilesystem, resolveWorkspacePath, type WorkspaceResolver } from '../workspace/workspace.ts';

/** The tool-specific behavior of a file-changing tool. */
export interface FileChange<Input> {
  getPath(input: Input): string;
  /** How much of an existing file the model must have read, because the change discards content without quoting it. */
  requiredRead: 'none' | 'part' | 'all';
  applyChange(
    input: Input,
    path: string,
    current: Buffer | undefined,
    notes: ToolNotes,
  ): ChangeResult | Promise<ChangeResult>;
}

export interface ChangeResult {
  bytes: Buffer;
  report: string;
}

/** A write-ahead record, logged before the rename so that `reconcile()` can determine whether the rename happened. */
type Intent = {
  callId: string;
  before: string | null;
  after: string;
  report: string;
  isSeen: boolean;
  isFullySeen?: boolean;
};

type FileChangeBehavior<Input> = Pick<
  ToolDefinition<Input>,
  'kind' | 'source' | 'isAvailable' | 'checkAccess' | 'expandRule' | 'execute' | 'reconcile'
>;

/** Creates the behavior shared by file-changing tools: access check, stale-read check, atomic write and recovery. */
export function createFileChangeBehavior<Input>(
  resolveWorkspace: WorkspaceResolver,
  change: FileChange<Input>,
): FileChangeBehavior<Input> {
  const resolveTarget = async (input: Input, { context }: ExecutionContext): Promise<string> =>
    resolveWorkspacePath(await resolveWorkspace(context), change.getPath(input));
  return {
    kind: 'write',
    source: 'builtin',
    isAvailable: hasFilesystem,
    expandRule: expandPathRule,
    checkAccess: async (input, scope) =>
      getFileAccess(await resolveWorkspace(scope.context), change.getPath(input), 'change', scope),
    execute: async (input, call) => applyChange(change, input, await resolveTarget(input, call), call),
    reconcile: async (input, call) => reconcileChange(await resolveTarget(input, call), call),
  };
}

export function assertWritableSize(path: string, size: number): void {
  if (size > MAX_BUFFERED_BYTES)
    throw new NoEffectError(`${path} would have ${size} bytes, over the limit of ${MAX_BUFFERED_BYTES} bytes.`);
}

async function applyChange<Input>(
  change: FileChange<Input>,
  input: Input,
  path: string,
  { notes, signal, idempotencyKey: callId }: ExecutionContext,
): Promise<string> {
  const current = await readIfPresent(path);
  const before = current ? hashContent(current.bytes) : null;
  const seen = getSeenVersion(notes, path);
  if (current && seen !== undefined && seen !== before) throw createStaleReadError(path);
  if (current?.bytes.length && seen === undefined && change.requiredRead !== 'none') {
    throw new NoEffectError(`${path} exists and has not been read. Read it first, so that nothing in it is lost.`);
  }
  const coverage = before !== null && current?.bytes.length ? getCoverage(notes, path, before) : undefined;
  const isFullySeen = coverage?.isComplete ?? true;
  if (coverage && !isFullySeen && change.requiredRead === 'all') {
    throw new NoEffectError(
      `Read has shown only the first ${coverage.lineCount} lines of ${path} in full, so replacing the file would lose ` +
        `the rest. Use Edit, or continue to Read with offset ${coverage.lineCount + 1}. A notebook, or a file with a truncated line, can only be edited.`,
    );
  }
  const { bytes, report } = await change.applyChange(input, path, current?.bytes, notes);
  assertWritableSize(path, bytes.length);
  const isSeen = seen !== undefined || change.requiredRead !== 'none';
  const intent: Intent = { callId, before, after: hashContent(bytes), report, isSeen, isFullySeen };
  await replaceFile({
    path,
    bytes,
    previous: current?.stats,
    callId,
    async onStaged() {
      notes.set(`change:${path}`, intent);
      await notes.flush();
      signal.throwIfAborted();
    },
  });
  return recordChange(notes, path, intent);
}

async function reconcileChange(path: string, { notes, idempotencyKey }: ExecutionContext): Promise<ReconcileResult> {
  // Deleting the staged file makes the rename of a paused previous lease holder fail; fencing blocks a new intent.
  const wasStaged = await deleteStagedFiles(path, idempotencyKey);
  const intent = getIntent(notes, path, idempotencyKey);
  if (wasStaged || !intent) return { status: 'not_started' };
  const current = await readIfPresent(path);
  const version = current ? hashContent(current.bytes) : null;
  if (version === intent.after) return { status: 'completed', result: recordChange(notes, path, intent) };
  if (version === intent.before) return { status: 'not_started' };
  const content = `The process stopped during this call, and ${path} was modified afterwards. Read it to check whether the change was applied.`;
  return { status: 'completed', result: toolResult({ content, isError: true }) };
}

function getIntent(notes: ToolNotes, path: string, callId: string): Intent | undefined {
  const schema = v.object({
    callId: v.literal(callId),
    before: v.nullable(v.string()),
    after: v.string(),
    report: v.string(),
    isSeen: v.boolean(),
    isFullySeen: v.optional(v.boolean()),
  });
  const note = notes.get(`change:${path}`);
  return v.is(schema, note) ? note : undefined;
}

function recordChange(notes: ToolNotes, path: string, { after, isSeen, isFullySeen, report }: Intent): string {
  if (isSeen) recordRead(notes, path, after, isFullySeen ? { first: 1, last: 0, reachesEnd: true } : undefined);
  return report;
}

async function readIfPresent(path: string): Promise<WholeFile | undefined> {
  return (await statIfPresent(path)) && readWholeFile(path);
}
