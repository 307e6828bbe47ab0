import * as v from 'valibot';
import { SdkError } from '../base/errors.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { defineTool } from '../definition/define-tool.ts';
import { cancelCall } from '../log/end-request.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import type { Subagents } from '../subagents/subagents.ts';

/** Creates the tool with which the model cancels a deferred call. */
export function createWithdrawTool({ log }: SessionScope, subagents: Subagents): ToolDefinition {
  return defineTool({
    name: 'WithdrawCall',
    description: 'Cancels an earlier tool call that is still pending. Use it only if that call is no longer needed.',
    parameters: v.object({ callId: v.pipe(v.string(), v.description('The id in the pending result of the call')) }),
    kind: 'readonly',
    isConcurrencySafe: false,
    source: 'builtin',
    async execute({ callId }) {
      const call = log.state.request?.deferredCalls.get(callId);
      if (!call) throw new SdkError('TOOL_INPUT_INVALID', `"callId" is "${callId}", which is not a pending call.`);
      await subagents.stopForCall(call);
      if (call.status !== 'settled') cancelCall(log, call, 'You withdrew it.');
      return `Call ${callId} is no longer pending.`;
    },
  });
}
