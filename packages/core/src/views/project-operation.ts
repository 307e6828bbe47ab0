import type { DurableEvent } from '../contracts/durable-events.ts';
import type { StreamEventBody } from '../contracts/stream-events.ts';
import type { CallState } from '../state/state.ts';

/**
 * Returns the stream events for an event about a step or a wait of `call`. Decisions and subagents have separate stream
 * events.
 */
export function describeOperation({ part, durable }: CallState, { type, data }: DurableEvent): StreamEventBody[] {
  const toolCallId = part.id;
  if (type === 'signal_rejected') return [{ type, toolCallId, name: data.name, problem: data.problem }];
  const operation = 'operationId' in data ? durable?.operations.get(data.operationId ?? '') : undefined;
  if (!operation) return [];
  const { id: operationId, kind, name = '' } = operation;
  const fields = { toolCallId, operationId };
  if (type === 'step_started') return [{ type: 'step_start', name, ...fields }];
  if (type === 'step_completed') return [{ type: 'step_end', name, ...fields }];
  if (type === 'step_failed') return [{ type: 'step_end', name, ...fields, error: data.error, retryAt: data.retryAt }];
  if (kind !== 'timer' && kind !== 'signal') return [];
  if (type === 'wait_started') return [{ type: 'wait_start', ...data, kind, toolCallId, toolName: part.name }];
  const signalOutcome = 'signalId' in data ? 'received' : 'timed_out';
  return [{ type: 'wait_end', outcome: kind === 'timer' ? 'elapsed' : signalOutcome, ...fields }];
}
