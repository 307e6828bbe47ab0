import * as v from 'valibot';
import { parseOptions } from '../base/parse-options.ts';
import type { DurableEventData } from '../contracts/durable-events.ts';
import { runHostCallback } from '../scope/hooks.ts';
import { getRequestLimits } from '../scope/limits.ts';
import { getCurrentContext } from '../scope/settings.ts';
import type { ActiveRequest } from './active-request.ts';
import type { Operation } from './operation.ts';

const stopDecision = v.variant('action', [
  v.object({ action: v.literal('continue') }),
  v.object({ action: v.literal('stop'), reason: v.optional(v.string()) }),
]);

/** Returns the reason to stop before the next turn: `maxTurns` is reached, or a `turnPolicy.stop` asks for it. */
export async function findStopReason(
  run: ActiveRequest,
  operation: Operation,
): Promise<DurableEventData['request_stopped'] | undefined> {
  const { session, state, log } = run;
  const { maxTurns } = getRequestLimits(session, state);
  // `maxTurns` applies separately to the reply to each message that arrives during a wait.
  const turnCount = state.replies ? Math.min(...state.replies.map(({ turns }) => turns)) : state.turns;
  if (turnCount >= maxTurns) return { stopReason: 'turn_limit', stopDetail: `The limit is ${maxTurns} turns.` };

  for (const stop of [session.agent.options.turnPolicy?.stop, run.policy.stop]) {
    if (!stop) continue;
    const boundary = {
      sessionId: log.state.sessionId,
      requestId: state.id,
      turn: state.turns + 1,
      toolCalls: state.calls.length + state.subagentCalls,
      usage: { ...state.usage },
      metadata: structuredClone(getCurrentContext(session).metadata ?? {}),
    };
    const answer = await runHostCallback(session, 'turnPolicy.stop', operation.signal, () => stop(boundary));
    const decision = parseOptions(stopDecision, answer, 'The result of turnPolicy.stop', 'HOOK_FAILED');
    if (decision.action === 'stop') {
      return { stopReason: 'host_policy', stopDetail: decision.reason };
    }
  }
  return undefined;
}
