import type { ErrorInfo } from '../../base/errors.ts';
import type { Awaitable } from '../../base/json.ts';
import type { ToolDefinition } from '../../contracts/tool.ts';
import type { CallWait } from '../../contracts/waits.ts';
import type { ActiveRequest } from '../../request/active-request.ts';
import type { CallState, OperationOutcome, OperationState } from '../../state/state.ts';
import type { PromiseUsage } from './tracked-promise.ts';

/** The durable call that an operation belongs to. */
export interface DurableCall {
  run: ActiveRequest;
  call: CallState;
  tool: ToolDefinition;
  /** The default timeout of each step, and the timeout of each run of the tool's code between operations. */
  timeoutMs: number;
}

/** The methods of the execution that an `OperationDriver` may call for one operation. */
export interface OperationHandle {
  readonly id: string;
  /** The operation's state in the log, or `undefined` before it has started. */
  getState(): OperationState | undefined;
  /** True if an outcome that is recorded now would be the next outcome that the tool receives. */
  canReceiveOutcome(): boolean;
  /** Pauses the call for an operator, once its running steps have finished. */
  blockCall(error: ErrorInfo): void;
}

/** The behaviour of one kind of operation. The operation is finished once a method has recorded its outcome. */
export interface OperationDriver<Result> {
  /**
   * Called once in each execution in which the operation has no outcome. An earlier execution may have started the
   * operation.
   */
  startOperation(handle: OperationHandle): Promise<void> | void;
  /** Called when the wait that `getOperationWait` returns is satisfied. */
  advanceOperation(handle: OperationHandle): Promise<void> | void;
  /** Called if the call pauses after the operation has lost a race. */
  withdrawOperation?(handle: OperationHandle): void;
  /** Converts the logged outcome to what the tool receives, or throws the operation's error. */
  toResult(outcome: OperationOutcome): Awaitable<Result>;
}

/** An operation that the tool has requested in the current execution. */
export interface RequestedOperation extends OperationHandle {
  driver: OperationDriver<unknown>;
  usage: PromiseUsage;
  /** The number of outcomes that the tool had received when it requested the operation. */
  generation: number;
  /** The number of operations that the tool had requested before this operation. */
  index: number;
  deliverOutcome(outcome: OperationOutcome): void;
}

/** A step that is not running waits for its retry timer. */
export function getOperationWait({ kind, name, wakeAt }: OperationState): CallWait {
  return {
    kind: kind === 'step' ? 'timer' : kind,
    ...(name !== undefined && { name }),
    ...(wakeAt !== undefined && { wakeAt }),
  };
}
