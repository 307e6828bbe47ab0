import type { DurableEvent } from '../../contracts/durable-events.ts';
import type { DurableCallState, OperationOutcome, OperationState, SessionState } from '../mutable-state.ts';
import { takeSignal } from './signals.ts';
import { getOpenCall, unblockRequest } from './tools.ts';
import { assertValid, getOpenRequest, type Transitions } from './transition.ts';

function getDurableCall(state: SessionState, event: DurableEvent): DurableCallState {
  const { durable } = getOpenCall(state, event);
  assertValid(durable, 'the tool call is not durable');
  return durable;
}

function getOpenOperation(state: SessionState, event: DurableEvent, operationId: string): OperationState {
  const operation = getDurableCall(state, event).operations.get(operationId);
  assertValid(operation && !operation.outcome, `operation "${operationId}" is not open`);
  return operation;
}

function finishOperation(
  state: SessionState,
  event: DurableEvent,
  operation: OperationState,
  outcome: OperationOutcome,
): void {
  operation.outcome = outcome;
  getDurableCall(state, event).finishedIds.push(operation.id);
  getOpenRequest(state, event).takeovers = 0;
}

function endStepAttempt(state: SessionState, event: DurableEvent<'step_completed' | 'step_failed'>): OperationState {
  const step = getOpenOperation(state, event, event.data.operationId);
  assertValid(step.isRunning, 'the step is not running');
  step.isRunning = false;
  if (event.data.reconciled) {
    getOpenCall(state, event).pause = undefined;
    unblockRequest(state);
  }
  return step;
}

export const operationTransitions: Transitions<'step' | 'wait'> = {
  step_started(state, event) {
    const { operationId: id, name, sideEffect } = event.data;
    const { operations } = getDurableCall(state, event);
    const { failureCount } = operations.has(id) ? getOpenOperation(state, event, id) : { failureCount: 0 };
    operations.set(id, { id, kind: 'step', name, sideEffect, isRunning: true, failureCount });
  },
  step_completed(state, event) {
    finishOperation(state, event, endStepAttempt(state, event), { result: event.data.result });
  },
  step_failed(state, event) {
    const { error, hadNoEffect, retryAt } = event.data;
    const step = endStepAttempt(state, event);
    step.failureCount = (step.failureCount ?? 0) + 1;
    if (retryAt === undefined) finishOperation(state, event, step, { error, hadNoEffect });
    else step.wakeAt = retryAt;
  },
  wait_started(state, event) {
    const { operationId: id, ...wait } = event.data;
    const { operations } = getDurableCall(state, event);
    assertValid(!operations.has(id), `operation "${id}" was already started`);
    operations.set(id, { id, ...wait });
  },
  wait_ended(state, event) {
    const { operationId, signalId, result } = event.data;
    const wait = getOpenOperation(state, event, operationId);
    finishOperation(state, event, wait, {
      result: signalId === undefined ? result : takeSignal(state, signalId).payload,
    });
  },
};
