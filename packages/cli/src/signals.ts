/** Less than the 30 seconds that most process supervisors wait before sending SIGKILL. */
export const DEFAULT_DRAIN_SECONDS = 25;

/** Listens for SIGINT and SIGTERM until the returned function is called. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  process.on('SIGINT', listener).on('SIGTERM', listener);
  return () => void process.off('SIGINT', listener).off('SIGTERM', listener);
}

/** Resolves at the first SIGINT or SIGTERM. A second signal terminates the process. */
export function waitForStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stopListening = onStopSignal(() => {
      stopListening();
      resolve();
    });
  });
}
