/** Sends `signal` to the process group that `pid` leads. Windows has no process groups, so there only `pid` gets it. */
export function signalProcessGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, signal);
  } catch {
    // Every process of the group has already exited.
  }
}

/** Sends SIGTERM to the process group of `pid`, then SIGKILL once `waitForExit`, which must have a timeout, resolves. */
export async function terminateProcessGroup(pid: number, waitForExit: () => Promise<unknown>): Promise<void> {
  signalProcessGroup(pid, 'SIGTERM');
  await waitForExit();
  // SIGKILL is sent even if the group leader has exited, because its descendants may still be running.
  signalProcessGroup(pid, 'SIGKILL');
}
