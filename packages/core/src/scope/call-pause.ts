import type { DurableEventData } from '../contracts/durable-events.ts';

/** Rejects the execution of a call that must wait. The call runs again once the wait is over. Tool code never sees it. */
export class CallPause extends Error {
  readonly data: DurableEventData['tool_paused'];

  constructor(data: DurableEventData['tool_paused']) {
    super('The tool call is paused.');
    this.data = data;
  }
}
