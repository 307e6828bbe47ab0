import type { SessionLog } from '../log/session-log.ts';

/** Loads the events of every request that can still change, because a trace covers its request from the start. */
export async function loadUnfinishedRequestEvents({ state, history }: SessionLog): Promise<void> {
  const { request, lastRequest, requests, queue, activeSubagents } = state;
  const status = lastRequest?.outcome?.status;
  const unfinished = [
    request ?? (status === 'stopped' || status === 'failed' ? lastRequest : undefined),
    ...Array.from(activeSubagents.values(), ({ requestId }) => requests.get(requestId)),
  ];
  const inputs = [...queue, ...unfinished.flatMap((each) => each?.input ?? [])];
  await history.loadEvents(Math.min(state.sequence, ...inputs.map(({ sequence }) => sequence - 1)));
}
