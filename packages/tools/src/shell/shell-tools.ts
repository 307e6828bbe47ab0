import {
  defineTool,
  type ExecutionContext,
  NoEffectError,
  type ToolDefinition,
  type ToolResult,
  toolResult,
} from '@longhaul/core';
import { createDeferred, onAbort } from '@longhaul/core/internal';
import * as v from 'valibot';
import { statIfPresent } from '../base/open-file.ts';
import { hasFilesystem, resolveWorkspacePath, type WorkspaceResolver } from '../workspace/workspace.ts';
import { describeParameter, createCountParameter } from '../base/parameter-schemas.ts';
import { createChildEnvironment } from './child-environment.ts';
import { getCommandSubjects, expandCommandRule } from './command-subjects.ts';
import type { Sandbox } from './sandbox.ts';
import type { SessionShells } from './session-shells.ts';
import type { Shell } from './shell.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 86_400_000;
// Linux takes at most 128 KiB as one argument.
const MAX_COMMAND_BYTES = 120_000;

export function createBashTool(
  resolveWorkspace: WorkspaceResolver,
  shells: SessionShells,
  sandbox?: Sandbox,
): ToolDefinition {
  return defineTool({
    name: 'Bash',
    description:
      'Runs a command in a new bash shell, in the working folder and with no input. Nothing such as cd or export ' +
      'carries over to the next call. Returns stdout and stderr together, cut in the middle when long. Prefer Read, ' +
      `Edit, Glob and Grep for files.${sandbox ? ' It is sandboxed: write only in the workspace and $TMPDIR.' : ''}`,
    parameters: v.object({
      command: v.pipe(v.string(), v.minLength(1), v.maxBytes(MAX_COMMAND_BYTES), v.excludes('\0')),
      description: v.optional(describeParameter(v.string(), 'What it does, in a few words, for whoever approves it.')),
      timeout: createCountParameter(
        `Milliseconds until a foreground command is killed. Default ${DEFAULT_TIMEOUT_MS}.`,
        1,
      ),
      run_in_background: v.optional(
        describeParameter(v.boolean(), 'Return at once, with an id for BashOutput and KillShell.'),
      ),
    }),
    kind: 'execute',
    source: 'builtin',
    runsShellCommands: true,
    interruptBehavior: 'cancel',
    isAvailable: hasFilesystem,
    expandRule: expandCommandRule,
    async checkAccess({ command }, { context }) {
      const workspace = await resolveWorkspace(context);
      await resolveWorkspacePath(workspace, workspace.cwd);
      return { subjects: await getCommandSubjects(command) };
    },
    async execute({ command, timeout = DEFAULT_TIMEOUT_MS, run_in_background }, call) {
      const workspace = await resolveWorkspace(call.context);
      const cwd = await resolveWorkspacePath(workspace, workspace.cwd);
      if (!(await statIfPresent(cwd))?.isDirectory())
        throw new NoEffectError(`The working directory ${cwd} does not exist.`);
      const wrapper = (await sandbox?.(workspace)) ?? [];
      call.signal.throwIfAborted();
      const { id, shell } = shells.startShell(call, {
        command,
        wrapper,
        cwd,
        env: createChildEnvironment(call.context.environment),
      });
      if (!run_in_background) return runInForeground({ id, shell, shells }, Math.min(timeout, MAX_TIMEOUT_MS), call);
      shells.moveToBackground(call.sessionId, id);
      return toolResult({ content: `Started ${id}. Read it with BashOutput.`, display: { shellId: id } });
    },
  });
}

export function createBashOutputTool(shells: SessionShells): ToolDefinition {
  return defineTool({
    name: 'BashOutput',
    description: 'Returns what a background shell has printed since the last look, and whether it is still running.',
    parameters: v.object({
      bash_id: describeParameter(v.string(), 'The id that Bash gave.'),
      offset: createCountParameter('Instead, show the output uncut from this byte, a page at a time.'),
    }),
    kind: 'execute',
    sideEffect: 'idempotent',
    source: 'builtin',
    isAvailable: hasFilesystem,
    execute({ bash_id, offset }, { sessionId }) {
      const shell = shells.getShell(sessionId, bash_id);
      if (offset !== undefined) return shell.output.readPage(offset);
      return formatOutput(bash_id, shell, shell.isRunning ? 'Still running' : shell.outcome?.description).content;
    },
  });
}

export function createKillShellTool(shells: SessionShells): ToolDefinition {
  return defineTool({
    name: 'KillShell',
    description: 'Stops a background shell and everything that it started.',
    parameters: v.object({ shell_id: describeParameter(v.string(), 'The id that Bash gave.') }),
    kind: 'execute',
    sideEffect: 'idempotent',
    source: 'builtin',
    isAvailable: hasFilesystem,
    async execute({ shell_id }, { sessionId }) {
      const shell = shells.getShell(sessionId, shell_id);
      const status = shell.isRunning ? `Stopped ${shell_id}` : `${shell_id} had already ended`;
      await shell.killProcess();
      return formatOutput(shell_id, shell, status).content;
    },
  });
}

async function runInForeground(
  { id, shell, shells }: { id: string; shell: Shell; shells: SessionShells },
  timeoutMs: number,
  { sessionId, signal }: ExecutionContext,
): Promise<ToolResult> {
  const stopped = createDeferred<true>();
  const timer = setTimeout(() => stopped.resolve(true), timeoutMs);
  const detach = onAbort(signal, () => stopped.resolve(true));
  const wasStopped = await Promise.race([shell.waitForCompletion(), stopped.promise]);
  clearTimeout(timer);
  detach();
  if (wasStopped) await shell.killProcess();
  signal.throwIfAborted();

  const { exitCode = null, description } = shell.outcome ?? {};
  const failure = exitCode === 0 ? undefined : description;
  const status = wasStopped ? `Timed out after ${timeoutMs} ms and was killed` : failure;
  const backgroundNotice = shell.isRunning
    ? `It left processes running, as ${id}. Stop them with KillShell`
    : undefined;
  const { content, isTruncated } = formatOutput(id, shell, status, backgroundNotice);
  if (shell.isRunning) shells.moveToBackground(sessionId, id);
  else if (!isTruncated) shells.deleteShell(sessionId, id);
  return toolResult({ content, display: { exitCode }, isError: status !== undefined });
}

function formatOutput(
  id: string,
  shell: Shell,
  ...statuses: (string | undefined)[]
): { content: string; isTruncated: boolean } {
  const { text, truncatedOffset } = shell.output.readNewOutput(!shell.isRunning);
  const isTruncated = truncatedOffset !== undefined;
  const cut = isTruncated
    ? `Some output was cut. BashOutput with bash_id "${id}" and offset ${truncatedOffset} shows it`
    : undefined;
  const notes = [cut, ...statuses].filter(Boolean).map((note) => `[${note}.]`);
  return { content: [text.trimEnd() || '[No output.]', ...notes].join('\n'), isTruncated };
}
