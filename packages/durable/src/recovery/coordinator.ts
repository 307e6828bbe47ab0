import {
  type DecisionAnswer,
  type DurableSessionProjection,
  type DurableSessionRecoveryPlan,
  type MessageContent,
  SdkError,
  type SessionCommand,
  type ToolOutcome,
  type Usage,
} from '@longhaul/core';
import { describeType, createSystemClock } from '@longhaul/core/internal';
import {
  applyRecoveryCommand,
  getRecordKey,
  LoadedLog,
  readProjection,
  parseCommand,
  parseRecoveryCommand,
  type RecoveryCommand,
  type SessionLog,
} from '@longhaul/core/log';
import { createJournal, type JournalOptions } from '../journal/create-journal.ts';
import type { DurableEventStore } from '../ports/event-store.ts';
import type { DurableExecutionLeaseStore } from '../ports/lease-store.ts';
import { applySessionCommand, assertRootSession } from './stored-commands.ts';
import { changeLog, completeTermination, type StoredLogs } from './stored-logs.ts';

export interface RecoveryOptions extends JournalOptions {
  /** If given, it must be the event store, since the fence is checked in the append's own transaction. */
  executionLeaseStore?: DurableExecutionLeaseStore;
}

/** Repeating a step with the same `commandId` has no second effect. */
export interface RecoveryStep {
  commandId?: string;
}

/** The outcome of a model call or a request, as determined by an operator. */
export type ReconciledOutcome<Completed> =
  ({ status: 'completed' } & Completed) | { status: 'failed'; error?: { message: string } } | { status: 'aborted' };

/**
 * Recovers a stored session without its agent. Each method applies one command under a lease, which it acquires
 * unless the options supplied one, and resolves with the resulting recovery plan.
 */
export class DurableSessionRecoveryCoordinator {
  readonly #logs: StoredLogs;
  #projection: DurableSessionProjection;

  /** Reads the session without acquiring its lease. */
  static async open(
    store: DurableEventStore,
    sessionId: string,
    options: RecoveryOptions = {},
  ): Promise<DurableSessionRecoveryCoordinator> {
    const { executionLeaseStore, ...journalOptions } = options;
    if (executionLeaseStore && !Object.is(executionLeaseStore, store)) {
      throw new SdkError(
        'CONFIG_INVALID',
        `"executionLeaseStore" must be the same object as "store"; received a different ${describeType(executionLeaseStore)}.`,
      );
    }
    const journal = createJournal(store, journalOptions);
    const log = await LoadedLog.loadLog(journal, sessionId);
    assertRootSession(log.state);
    const projection = await readProjection(log);
    return new DurableSessionRecoveryCoordinator({ journal, clock: options.clock ?? createSystemClock() }, projection);
  }

  private constructor(logs: StoredLogs, projection: DurableSessionProjection) {
    this.#logs = logs;
    this.#projection = projection;
  }

  /** Returns the plan as of `open` or the last step. */
  getRecoveryPlan(): DurableSessionRecoveryPlan {
    return structuredClone(this.#projection.recoveryPlan);
  }

  getProjection(): DurableSessionProjection {
    return structuredClone(this.#projection);
  }

  /** Records the outcome of a tool call that was started and has no result. */
  async reconcileToolOutcome(
    options: RecoveryStep & { toolAttemptId: string; outcome: ToolOutcome },
  ): Promise<DurableSessionRecoveryPlan> {
    return this.#applySessionCommand({ type: 'reconcile_tool', ...options });
  }

  /** Answers open decisions. The request continues when it is next resumed, or claimed by a worker. */
  async decide(answer: DecisionAnswer, { commandId }: RecoveryStep = {}): Promise<DurableSessionRecoveryPlan> {
    return this.#applySessionCommand({ type: 'decide', answer, commandId });
  }

  /** Ends the open request and its subagents, in any state. */
  async abort(
    options: RecoveryStep & { requestId?: string; reason?: string } = {},
  ): Promise<DurableSessionRecoveryPlan> {
    return this.#applySessionCommand({ type: 'abort', ...options });
  }

  /** Records the outcome of the open model call. If it `completed`, `text` is its response; otherwise it is repeated. */
  async reconcileModelOutcome(
    options: RecoveryStep & { modelAttemptId?: string; outcome: ReconciledOutcome<{ text: string; usage?: Usage }> },
  ): Promise<DurableSessionRecoveryPlan> {
    return this.#applyRecoveryCommand({ ...options, type: 'reconcile_model' }, 'reconcileModelOutcome()');
  }

  /** Lets a plain `resumeSession()` continue the request, which runs its `pure` and `idempotent` calls again. */
  async prepareTurnRecovery(options: RecoveryStep = {}): Promise<DurableSessionRecoveryPlan> {
    return this.#applyRecoveryCommand({ ...options, type: 'prepare_turn' }, 'prepareTurnRecovery()');
  }

  /**
   * Like `prepareTurnRecovery`, for a request that stopped while hooks ran on an input. `input` replaces the hooks'
   * result; without it they run again. `appliedInputIds` and `sourceLastTurn`, if given, must match the log.
   */
  async prepareRequestRecovery(
    options: RecoveryStep & { input?: MessageContent; appliedInputIds?: string[]; sourceLastTurn?: number } = {},
  ): Promise<DurableSessionRecoveryPlan> {
    return this.#applyRecoveryCommand({ ...options, type: 'prepare_inputs' }, 'prepareRequestRecovery()');
  }

  /** Ends a request whose last turn was stored, and whose terminal event was not. */
  async reconcileRequestOutcome(
    options: RecoveryStep & { outcome: ReconciledOutcome<{ text?: string }> },
  ): Promise<DurableSessionRecoveryPlan> {
    return this.#applyRecoveryCommand({ ...options, type: 'reconcile_request' }, 'reconcileRequestOutcome()');
  }

  #applySessionCommand(command: SessionCommand): Promise<DurableSessionRecoveryPlan> {
    const parsed = parseCommand(command);
    return this.#changeSession((log) => applySessionCommand(this.#logs, log, parsed));
  }

  #applyRecoveryCommand(command: RecoveryCommand, subject: string): Promise<DurableSessionRecoveryPlan> {
    const parsed = parseRecoveryCommand(command, subject);
    return this.#changeSession(async (log) => {
      if (parsed.commandId) await log.history.loadRecords([getRecordKey('commands', parsed.commandId)]);
      applyRecoveryCommand(log, parsed);
      if (parsed.type === 'reconcile_request') await completeTermination(this.#logs, log);
    });
  }

  async #changeSession(change: (log: SessionLog) => Promise<void>): Promise<DurableSessionRecoveryPlan> {
    await changeLog(this.#logs, this.#projection.sessionId, async (log) => {
      assertRootSession(log.state);
      try {
        await change(log);
      } finally {
        await log.flushEvents();
        this.#projection = await readProjection(log.history);
      }
    });
    return this.getRecoveryPlan();
  }
}
