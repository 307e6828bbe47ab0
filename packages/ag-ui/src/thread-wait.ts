/** A tool call that waits for a timer, a signal or an approval that this client cannot provide. */
export interface ThreadWait {
  kind: 'approval' | 'timer' | 'signal';
  toolCallId: string;
  toolName: string;
  /** When a timer fires or a wait times out, in epoch milliseconds. */
  wakeAt?: number;
}
