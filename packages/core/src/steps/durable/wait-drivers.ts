import { getExpiry } from '../../scope/team-approvals.ts';
import { getErrorMessage, SdkError } from '../../base/errors.ts';
import { copyJson, type JsonValue } from '../../base/json.ts';
import type { DurableEventData } from '../../contracts/durable-events.ts';
import type { ApprovalResult, SignalResult, SubagentResult } from '../../contracts/durable-tool.ts';
import type { Parsed } from '../../contracts/schema.ts';
import type { CallWait } from '../../contracts/waits.ts';
import type { CompiledSchema } from '../../schemas/compile-schema.ts';
import { parseOutput } from '../../definition/parse-output.ts';
import { getSubagentId } from '../../state/queries.ts';
import { findSignal } from '../../state/waits.ts';
import { type DurableCall, getOperationWait, type OperationDriver, type OperationHandle } from './operation-driver.ts';

type DecisionRequest = Pick<DurableEventData['permission_requested'], 'kind' | 'reason' | 'answerSchema'>;

/** The logged result of a decision wait. */
export type DecisionResult = ApprovalResult & { answer?: JsonValue };

/** Records `wait_started` and returns true, unless an earlier execution has recorded the event. */
function startWait({ run, call }: DurableCall, handle: OperationHandle, wait: CallWait): boolean {
  if (handle.getState()) return false;
  run.log.recordEvent('wait_started', { operationId: handle.id, ...wait }, { toolAttemptId: call.part.id });
  return true;
}

function endWait(
  { run, call }: DurableCall,
  { id }: OperationHandle,
  data: { signalId?: string; result?: JsonValue } = {},
): void {
  run.log.recordEvent('wait_ended', { operationId: id, ...data }, { toolAttemptId: call.part.id });
}

function getDeadline({ run }: DurableCall, timeoutMs: number | undefined): number | undefined {
  return timeoutMs === undefined ? undefined : Math.ceil(run.log.clock.now() + timeoutMs);
}

/** Parses a copy of `value`. A schema that throws rejects the value, so that one payload cannot fail the call. */
export async function parseWithSchema(schema: CompiledSchema | undefined, value: JsonValue): Promise<Parsed<unknown>> {
  try {
    return schema ? await schema.parse(copyJson(value)) : { ok: true, value: copyJson(value) };
  } catch (error) {
    return { ok: false, problem: getErrorMessage(error) };
  }
}

export function createTimerDriver(
  durableCall: DurableCall,
  time: { durationMs: number } | { until: number },
): OperationDriver<void> {
  return {
    startOperation(handle) {
      const wakeAt = 'until' in time ? Math.ceil(time.until) : getDeadline(durableCall, time.durationMs);
      startWait(durableCall, handle, { kind: 'timer', wakeAt });
    },
    advanceOperation: (handle) => endWait(durableCall, handle),
    toResult() {},
  };
}

export function createSignalDriver(
  durableCall: DurableCall,
  name: string,
  timeoutMs: number | undefined,
  schema: CompiledSchema | undefined,
): OperationDriver<SignalResult<unknown>> {
  const { run, call } = durableCall;
  return {
    startOperation: (handle) =>
      void startWait(durableCall, handle, { kind: 'signal', name, wakeAt: getDeadline(durableCall, timeoutMs) }),
    async advanceOperation(handle) {
      const operation = handle.getState();
      const signal = operation && findSignal(run.log.state, getOperationWait(operation));
      if (!signal) return endWait(durableCall, handle);
      const { signalId } = signal;
      const parsed = await parseWithSchema(schema, signal.payload);
      // During an asynchronous validation, another wait may have taken the signal or won the race.
      if (!run.log.state.signals.includes(signal) || !handle.canReceiveOutcome()) return;
      if (parsed.ok) return endWait(durableCall, handle, { signalId });
      run.log.recordEvent(
        'signal_rejected',
        { signalId, name, problem: parsed.problem },
        { toolAttemptId: call.part.id },
      );
    },
    async toResult({ result }) {
      if (result === undefined) return { status: 'timed_out' };
      const parsed = await parseWithSchema(schema, result);
      if (parsed.ok) return { status: 'received', payload: parsed.value };
      throw new SdkError(
        'INPUT_INVALID',
        `The logged payload of signal "${name}" no longer matches "schema". ${parsed.problem}`,
      );
    },
  };
}

export function createDecisionDriver(
  durableCall: DurableCall,
  request: DecisionRequest,
  timeoutMs: number | undefined,
): OperationDriver<DecisionResult> {
  const { log } = durableCall.run;
  return {
    startOperation(handle) {
      const approvalId = log.createId('approval');
      if (!startWait(durableCall, handle, { kind: 'decision', name: approvalId })) return;
      const data = {
        ...request,
        approvalId,
        operationId: handle.id,
        expiresAt: getExpiry(durableCall.run.session, request.kind, timeoutMs),
      };
      log.recordEvent('permission_requested', data, { toolAttemptId: durableCall.call.part.id });
    },
    advanceOperation(handle) {
      const {
        outcome = 'expired',
        approvalId: _approvalId,
        modifiedArguments,
        ...details
      } = handle.getState()?.resolution ?? {};
      // The call is already running with its original arguments, so an approval with modified arguments does not allow
      // the call.
      const isAllowed = outcome.startsWith('allow') && modifiedArguments === undefined;
      endWait(durableCall, handle, {
        result: { ...details, outcome: isAllowed ? 'allow_once' : outcome === 'expired' ? outcome : 'reject_once' },
      });
    },
    withdrawOperation(handle) {
      const approvalId = handle.getState()?.name ?? '';
      if (log.state.openDecisions.has(approvalId))
        log.recordEvent('permission_resolved', { approvalId, outcome: 'expired' });
    },
    // `advanceOperation` recorded a `DecisionResult`.
    toResult: ({ result }) => structuredClone(result) as unknown as DecisionResult,
  };
}

export function createSubagentDriver(
  durableCall: DurableCall,
  agent: string,
  prompt: string,
  schema: CompiledSchema | undefined,
): OperationDriver<SubagentResult<unknown>> {
  const { run, call } = durableCall;
  const { log } = run;
  return {
    startOperation(handle) {
      const subagentId = `${getSubagentId(call.part.id)}_${call.durable?.operations.size}`;
      if (startWait(durableCall, handle, { kind: 'subagent', name: subagentId })) {
        const task = { prompt, outputSchema: schema && structuredClone(schema.jsonSchema) };
        log.recordEvent(
          'subagent_started',
          { subagentId, agent, background: false, task },
          { toolAttemptId: call.part.id },
        );
      }
      run.session.subagents.startRunnable();
    },
    advanceOperation(handle) {
      const subagentId = handle.getState()?.name ?? '';
      const { status = 'failed', text = '' } = log.state.subagents.get(subagentId) ?? {};
      endWait(durableCall, handle, { result: { subagentId, status, text } });
    },
    async toResult({ result }) {
      // `advanceOperation` recorded these fields.
      const { subagentId, status, text } = result as { subagentId: string; status: string; text: string };
      if (status !== 'succeeded')
        throw new SdkError('SUBAGENT_FAILED', `Subagent "${agent}" ended with status "${status}". ${text}`);
      const parsed = schema && (await parseOutput(schema, { text }));
      if (!parsed || parsed.ok) return { subagentId, text, output: parsed?.value.typed };
      throw new SdkError(
        'OUTPUT_INVALID',
        `The answer of subagent "${agent}" does not match "outputFormat". ${parsed.problem}`,
      );
    },
  };
}
