import { type ExecutionContext, NoEffectError } from '@longhaul/core';
import { Shell, type ShellCommand } from './shell.ts';

const MAX_RUNNING = 32;
const MAX_FINISHED = 16;

interface Entry {
  shell: Shell;
  isBackground: boolean;
}

/** Tracks shells by session id. A session cannot access another session's shells. */
export class SessionShells {
  readonly #sessions = new Map<string, Map<string, Entry>>();

  startShell({ sessionId, notes }: ExecutionContext, command: ShellCommand): { id: string; shell: Shell } {
    const entries = this.#sessions.get(sessionId) ?? new Map<string, Entry>();
    this.#sessions.set(sessionId, entries);
    const finished = [...entries].filter(([, { shell }]) => !shell.isRunning);
    if (entries.size - finished.length >= MAX_RUNNING) {
      throw new NoEffectError(
        `${MAX_RUNNING} shells are already running, which is the limit for one session. Stop one with KillShell.`,
      );
    }
    for (const [id] of finished.slice(0, -MAX_FINISHED)) this.deleteShell(sessionId, id);
    // The counter is stored in the log, so that shell ids are not reused after a restart.
    const count = Number(notes.get('shells') ?? 0) + 1;
    notes.set('shells', count);
    const id = `shell_${count}`;
    const shell = new Shell(command);
    entries.set(id, { shell, isBackground: false });
    return { id, shell };
  }

  /** Marks a shell as running after its tool call has returned. */
  moveToBackground(sessionId: string, id: string): void {
    const entry = this.#sessions.get(sessionId)?.get(id);
    if (entry) entry.isBackground = true;
  }

  getShell(sessionId: string, id: string): Shell {
    const entry = this.#sessions.get(sessionId)?.get(id);
    if (entry) return entry.shell;
    throw new NoEffectError(`There is no shell "${id}". Shells end when a session is closed, restarted or moved.`);
  }

  /** Deletes a finished shell and its buffered output. */
  deleteShell(sessionId: string, id: string): void {
    const entries = this.#sessions.get(sessionId);
    entries?.get(id)?.shell.output.dispose();
    entries?.delete(id);
  }

  listBackgroundIds(sessionId: string): string[] {
    const entries = [...(this.#sessions.get(sessionId) ?? [])];
    return entries.filter(([, { shell, isBackground }]) => isBackground && shell.isRunning).map(([id]) => id);
  }

  async release(sessionId: string): Promise<void> {
    const shells = [...(this.#sessions.get(sessionId)?.values() ?? [])].map(({ shell }) => shell);
    this.#sessions.delete(sessionId);
    await Promise.all(shells.map((shell) => shell.killProcess()));
    for (const shell of shells) shell.output.dispose();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#sessions.keys()].map((sessionId) => this.release(sessionId)));
  }
}
