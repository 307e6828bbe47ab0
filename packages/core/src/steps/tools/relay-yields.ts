import type { ToolYield } from '../../contracts/tool.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import { evaluateGuardrails } from '../../request/guardrails.ts';
import type { Operation } from '../../request/operation.ts';
import { omitDefaultEnvironment } from '../../scope/settings.ts';
import type { CallState } from '../../state/state.ts';
import { toToolYield } from './tool-yield.ts';

const YIELDS_PER_TICK = 256;

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.asyncIterator in value;
}

/** Emits or records each value that a generator tool yields, and returns the generator's return value. */
export async function relayYields(
  run: ActiveRequest,
  call: CallState,
  generator: AsyncIterable<unknown>,
  operation: Operation,
  execution?: { readonly isRepeatingOutput: boolean },
): Promise<unknown> {
  const { broadcaster, agent } = run.session;
  const { id, name } = call.part;
  // A durable tool yields its effects again each time that it runs.
  let loggedEffectCount = call.durable?.effectCount ?? 0;
  const iterator = generator[Symbol.asyncIterator]();
  try {
    for (let yieldCount = 1; ; yieldCount++) {
      // A generator that never awaits I/O would starve the timers, including its own timeout and the lease heartbeat.
      if (yieldCount % YIELDS_PER_TICK === 0) await new Promise<void>((resolve) => void agent.clock.defer(resolve));
      const step = await iterator.next();
      if (step.done) return step.value;
      operation.throwIfCancelled();
      const item = toToolYield(step.value);
      if (item.kind !== 'effect' && execution?.isRepeatingOutput) continue;
      if (run.hasGuardrail('tool_output') && (await isBlocked(run, call, item, operation))) continue;
      if (item.kind === 'message') {
        broadcaster.emitEvent({ type: 'tool_message', id, name, content: item.content });
      } else if (item.kind === 'progress') {
        const { kind: _kind, ...progress } = item;
        broadcaster.emitEvent({ type: 'tool_progress', id, name, progress });
      } else if (loggedEffectCount-- <= 0) {
        run.log.recordEvent(
          'tool_effect_applied',
          { effect: omitDefaultEnvironment(run.session, item.effect) },
          { toolAttemptId: id },
        );
        // The effect is committed now, so that its stream event precedes the events of later yields.
        await run.log.commitEvents();
      }
    }
  } finally {
    await iterator.return?.();
  }
}

/** Yielded messages and progress are tool output, so the `tool_output` guardrails apply to them too. */
async function isBlocked(run: ActiveRequest, call: CallState, item: ToolYield, operation: Operation): Promise<boolean> {
  const text = getYieldedText(run.session.agent.redactor.redact(item));
  if (text === undefined) return false;
  const tool = { id: call.part.id, name: call.part.name, input: call.input };
  const block = await evaluateGuardrails(run, 'tool_output', { text, tool }, operation.signal).catch(
    (error: unknown) => {
      run.endIfFatal(error);
      throw error;
    },
  );
  operation.throwIfCancelled();
  return block !== undefined;
}

function getYieldedText(item: ToolYield): string | undefined {
  if (item.kind === 'message') return typeof item.content === 'string' ? item.content : JSON.stringify(item.content);
  if (item.kind === 'progress')
    return [item.message, JSON.stringify(item.data)].filter(Boolean).join('\n') || undefined;
  return item.effect.type === 'newMessages' ? item.effect.messages.map(({ content }) => content).join('\n') : undefined;
}
