import type { DurableEventData } from '../contracts/durable-events.ts';
import { getOpenCalls } from '../state/queries.ts';
import type { SessionLog } from './session-log.ts';

/** Records an event that resets the discovered tools. A tool with an open call is kept, so that the call can run. */
export function recordPromptChange<Type extends 'definition_adopted' | 'session_resolved'>(
  log: SessionLog,
  type: Type,
  data: DurableEventData[Type],
): void {
  const { state } = log;
  const pendingNames = new Set(getOpenCalls(state).map(({ part }) => part.name));
  const tools = [...state.advertised.values()].filter(({ name }) => pendingNames.has(name));
  log.recordEvent(type, data);
  if (tools.length > 0) log.recordEvent('prompt_extended', { tools });
}
