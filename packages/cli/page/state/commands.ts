import type { CommandRequest, CommandStatus, PageAction } from '../../src/inspector/types.ts';
import { postRoute, toApiError } from './api.ts';
import { readStoredValue, Store, useStore, writeStoredValue } from './store.ts';

const POLL_INTERVAL_MS = 1_000;
const MAX_FINISHED_COMMANDS = 20;

/** A command that this tab sent. An `unconfirmed` one got no answer, and may or may not have been applied. */
export interface TrackedCommand extends CommandRequest {
  /** The id of the control that sent this command. The control's next command replaces this entry. */
  controlId: string;
  label: string;
  status: CommandStatus['status'] | 'sending' | 'unconfirmed';
  detail?: string;
}

/** The commands that this tab sent, newest first. */
export const commandStore = new Store(readStoredValue<TrackedCommand[]>('commands', []));

export function isPending(command: TrackedCommand | undefined): boolean {
  return command?.status === 'sending' || command?.status === 'queued';
}

function saveCommand(command: TrackedCommand): void {
  const others = commandStore.getValue().filter(({ controlId }) => controlId !== command.controlId);
  const index = Math.max(
    0,
    commandStore.getValue().findIndex(({ commandId }) => commandId === command.commandId),
  );
  const commands = others
    .toSpliced(index, 0, command)
    .filter((each, at) => at < MAX_FINISHED_COMMANDS || isPending(each));
  commandStore.setValue(commands);
  writeStoredValue('commands', commands);
}

/** Sends `command`, and repeats it while it is queued. The server applies a `commandId` once. */
async function deliverCommand(command: TrackedCommand): Promise<void> {
  const { sessionId, commandId, action } = command;
  const result = await postRoute('command', { sessionId, commandId, action }).catch((cause: unknown) => {
    const { isOutage, message: detail, status } = toApiError(cause);
    if (!isOutage || status === 403) return { status: 'refused' as const, detail };
    return { status: command.status === 'queued' ? ('queued' as const) : ('unconfirmed' as const), detail };
  });
  const updated = { ...command, detail: undefined, ...result };
  saveCommand(updated);
  if (updated.status === 'queued') setTimeout(() => void deliverCommand(updated), POLL_INTERVAL_MS);
}

/** Sends a new command, or an unconfirmed one again. */
export function startCommand(command: Omit<TrackedCommand, 'status'>): void {
  const started = { ...command, status: 'sending' as const, detail: undefined };
  saveCommand(started);
  void deliverCommand(started);
}

/** Continues to follow the commands that were pending when the page was last unloaded. */
export function resumeCommands(): void {
  for (const command of commandStore.getValue()) {
    if (command.status === 'queued') void deliverCommand(command);
    else if (command.status === 'sending')
      saveCommand({ ...command, status: 'unconfirmed', detail: 'The page was reloaded.' });
  }
}

/** Returns the latest command of one control, and the function that sends another. */
export function useCommand(
  sessionId: string,
  controlKey: string,
): [TrackedCommand | undefined, (label: string, action: PageAction) => void] {
  const controlId = `${sessionId} ${controlKey}`;
  const findCommand = (commands: TrackedCommand[]): TrackedCommand | undefined =>
    commands.find((command) => command.controlId === controlId);
  const sendCommand = (label: string, action: PageAction): void => {
    const previous = findCommand(commandStore.getValue());
    if (isPending(previous)) return;
    const isRepeat = previous?.status === 'unconfirmed' && JSON.stringify(previous.action) === JSON.stringify(action);
    // `crypto.randomUUID` is missing on a page that is served without TLS.
    const commandId = isRepeat
      ? previous.commandId
      : `inspector_${crypto.getRandomValues(new Uint32Array(4)).join('-')}`;
    startCommand({ sessionId, commandId, action, controlId, label });
  };
  return [findCommand(useStore(commandStore)), sendCommand];
}
