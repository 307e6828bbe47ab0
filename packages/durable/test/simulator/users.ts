import type { CommandReceipt, DecisionAnswer, RunResult, SdkError, ToolAttempt } from '@longhaul/core';
import { sleep } from '@longhaul/core/internal';
import { getRecoveryPlan, type SessionState, summarizeSession } from '@longhaul/core/log';
import { type Client, createClient } from '../../src/index.ts';
import { runDirectly } from './direct-runs.ts';
import { getStepOperation, SIGNAL_NAMES } from './durable-tool.ts';
import { type Fleet, STORE_OR_LEASE_ERROR, type Simulation } from './fleet.ts';
import { AGENT_ID, STORE_TIMEOUT_MS } from './scenario.ts';
import { SimulatedProcess } from './scheduler.ts';

type Post = (commandId: string) => Promise<CommandReceipt>;

/** Error codes that `client.result` may reject with, apart from store errors. */
const EXPECTED_RESULT_ERROR = /^(DURABLE_SESSION_RECOVERY_REQUIRED|ABORTED|SESSION_INPUT_QUEUE_FULL)$/;

/** Simulates the users and operators, who send all commands through one client. */
export class Users {
  readonly sessionIds: string[];
  /** The receipts of the commands that the client acknowledged. */
  readonly receipts: CommandReceipt[] = [];
  /** Actions that are planned or under way, and results that are awaited. */
  pendingActionCount = 0;
  readonly client: Client;
  readonly #simulation: Simulation;
  readonly #process: SimulatedProcess;
  /** The decisions, unknown outcomes and blocks for which an action is already scheduled. */
  readonly #handledIds = new Set<string>();
  #commands = 0;
  #signalCount = 0;

  constructor(simulation: Simulation, fleet: Fleet) {
    const { world, oracle, network } = simulation;
    const { random, scenario } = world;
    this.#simulation = simulation;
    this.#process = new SimulatedProcess('client', world.scheduler, random);
    const { clock } = this.#process;
    this.client = createClient({ store: network.connectStore(this.#process), clock, storeTimeoutMs: STORE_TIMEOUT_MS });
    this.sessionIds = ['a', 'b'].slice(0, scenario.sessions);
    oracle.onCommit = (state) => this.#reactToCommit(state);

    for (const sessionId of this.sessionIds) {
      for (let count = scenario.tools.includes('collect') ? random.nextInteger(0, 6) : 0; count > 0; count--) {
        this.#scheduleAction(random.nextInteger(0, random.pickItem([10, 4_000, 4_000, 4_000])), () =>
          this.#sendSignal(sessionId),
        );
      }
      let atMs = 0;
      for (let action = 0; action <= scenario.actions; action++) {
        const task = `${sessionId}${action}`;
        if (scenario.directRuns && random.nextBoolean(0.5)) {
          world.scheduler.schedule(atMs, () => runDirectly(simulation, fleet, sessionId, task));
          this.#scheduleAction(atMs + 1, async () => {});
        } else if (action > 0 && random.nextBoolean(0.2)) {
          this.#scheduleAction(atMs, () => this.#abortRequest(sessionId));
        } else {
          this.#scheduleAction(atMs, () => this.#sendInput(sessionId, task));
        }
        atMs += random.nextInteger(0, random.pickItem([30, 400, 2_000]));
      }
    }
  }

  async #sendInput(sessionId: string, task: string): Promise<void> {
    const { random } = this.#simulation.world;
    const priority = random.pickItem(['now', 'next', 'later']);
    const target = { sessionId, agentId: AGENT_ID };
    const receipt = await this.#postCommand((commandId) => this.client.send(target, task, { commandId, priority }));
    if (random.nextBoolean(0.15)) await this.#awaitResult(receipt);
  }

  /** A payload that is not a number fails the schema of a wait for `paid`. */
  async #sendSignal(sessionId: string): Promise<void> {
    const { world, oracle } = this.#simulation;
    if (!oracle.states.has(sessionId)) world.countCoverage('signal: sent before its session exists');
    const name = world.random.pickItem(SIGNAL_NAMES);
    const payload = world.random.nextBoolean(0.2) ? `invalid ${++this.#signalCount}` : ++this.#signalCount;
    await this.#postCommand((commandId) => this.client.sendSignal({ sessionId }, name, payload, { commandId }));
    oracle.waits.sentPayloads.add(payload);
  }

  async #abortRequest(sessionId: string): Promise<void> {
    const { world, oracle } = this.#simulation;
    const state = oracle.states.get(sessionId);
    const requestId = world.random.nextBoolean(0.5) ? state?.request?.id : undefined;
    if (state) await this.#postCommand((commandId) => this.client.abort({ sessionId }, { commandId, requestId }));
  }

  async #answerDecision(sessionId: string, approvalId: string): Promise<void> {
    const { world, oracle } = this.#simulation;
    const { random } = world;
    const state = oracle.states.get(sessionId);
    const shown = [...state.openDecisions.values()].map(({ pending }) => pending);
    const repeatIds = shown.filter(({ reason }) => reason.includes('may already')).map((each) => each.approvalId);
    if (repeatIds.length === 0 && state.request?.phase === 'suspended' && random.nextBoolean(0.3)) {
      await this.#answerUnbound(
        sessionId,
        shown.map((each) => each.approvalId),
      );
    }
    // The simulated user never approves the repeat of a call whose outcome is unknown.
    const outcome =
      repeatIds.includes(approvalId) || !state.openDecisions.has(approvalId)
        ? 'reject_once'
        : random.pickItem(['allow_once', 'allow_once', 'allow_for_run', 'reject_once', 'reject_for_run']);
    const answer: DecisionAnswer = random.nextBoolean(0.25)
      ? { decision: outcome.startsWith('allow') ? 'approve' : 'deny', approvalIds: [approvalId] }
      : { decisions: [{ approvalId, outcome }] };
    await this.#postCommand((commandId) => this.client.decide({ sessionId }, answer, { commandId }));
  }

  /** Simulates a double click: sends one unbound answer twice, as two commands with a delay between them. */
  async #answerUnbound(sessionId: string, shownIds: string[]): Promise<void> {
    const { world, oracle } = this.#simulation;
    const decision = world.random.pickItem(['approve', 'approve', 'deny'] as const);
    const postAnswer = () =>
      this.#postCommand((commandId) => {
        oracle.shownDecisionIds.set(commandId, shownIds);
        return this.client.decide({ sessionId }, { decision }, { commandId });
      });
    await postAnswer();
    this.#scheduleAction(world.random.nextInteger(0, world.random.pickItem([20, 1_500])), postAnswer);
  }

  /** Fences the operation at the bank first, so that a delayed request cannot contradict the reported outcome. */
  async #reconcileAttempt(sessionId: string, { toolAttemptId, input, stepName }: ToolAttempt): Promise<void> {
    const { bank } = this.#simulation;
    const operation = stepName ? getStepOperation(input.operation, stepName) : input.operation;
    bank.fenceOwner(operation, Number.POSITIVE_INFINITY);
    const outcome = bank.effects.has(operation)
      ? { status: 'completed' as const, result: operation }
      : { status: 'cancelled' as const };
    await this.#postCommand((commandId) => this.client.reconcile({ sessionId }, { toolAttemptId, outcome, commandId }));
  }

  #reactToCommit(state: SessionState): void {
    const { world } = this.#simulation;
    const { sessionId, request } = state;
    if (state.identity?.parent) return;
    const scheduleOnce = (id: string, action: () => Promise<unknown>): void => {
      if (!this.#handledIds.has(id))
        this.#scheduleAction(world.random.nextInteger(0, world.random.pickItem([20, 600])), action);
      this.#handledIds.add(id);
    };
    for (const approvalId of state.openDecisions.keys())
      scheduleOnce(approvalId, () => this.#answerDecision(sessionId, approvalId));
    if (!world.scenario.operator || summarizeSession(state).status !== 'blocked') return;
    const unknown = getRecoveryPlan(state).unknownToolAttempts;
    if (request && (unknown.length === 0 || world.random.nextBoolean(0.1))) {
      const unblockSession = () => this.#postCommand(() => this.client.unblock({ sessionId }));
      return scheduleOnce(
        request.boundaryEventId,
        world.random.nextBoolean(0.5) ? unblockSession : () => this.#abortRequest(sessionId),
      );
    }
    for (const attempt of unknown)
      scheduleOnce(attempt.toolAttemptId, () => this.#reconcileAttempt(sessionId, attempt));
  }

  /** Posts a command until it is acknowledged, and perhaps again long afterwards. */
  async #postCommand(post: Post, commandId = `command${++this.#commands}`): Promise<CommandReceipt> {
    const { world } = this.#simulation;
    const receipt = await this.#retryWhileUnavailable(() => post(commandId));
    world.addTraceLine('client', () => `${commandId} is acknowledged`);
    this.receipts.push(receipt);
    if (world.shouldInjectFault('duplicate')) {
      world.countCoverage('fault: a duplicate command');
      this.#scheduleAction(world.random.nextInteger(0, world.random.pickItem([20, 1_500])), () =>
        this.#postCommand(post, commandId),
      );
    }
    return receipt;
  }

  async #awaitResult(receipt: CommandReceipt): Promise<void> {
    const { world, oracle } = this.#simulation;
    let result: RunResult;
    try {
      result = await this.#retryWhileUnavailable(() => this.client.result(receipt));
    } catch (error) {
      if (EXPECTED_RESULT_ERROR.test((error as SdkError).code)) return;
      throw error;
    }
    world.countCoverage('reported: client.result');
    const input = oracle.states.get(receipt.sessionId)?.inputs.get(receipt.inputId ?? '');
    const outcome = oracle.states.get(receipt.sessionId)?.requests.get(input?.requestId ?? '')?.outcome;
    if (
      result.status !== 'suspended' &&
      result.status !== 'waiting' &&
      (result.requestId !== input?.requestId || result.status !== outcome?.status)
    ) {
      world.reportViolation(
        'a result differs from the log',
        `${receipt.commandId} gave ${result.requestId} ${result.status}`,
      );
    }
  }

  async #retryWhileUnavailable<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!STORE_OR_LEASE_ERROR.test((error as SdkError).code)) throw error;
      }
      await sleep(this.#process.clock, 100);
    }
  }

  #scheduleAction(delayMs: number, action: () => Promise<unknown>): void {
    const { world } = this.#simulation;
    this.pendingActionCount++;
    world.scheduler.schedule(delayMs, () => {
      void action()
        .catch((error: unknown) => world.reportViolation('a client received an unexpected error', String(error)))
        .finally(() => this.pendingActionCount--);
    });
  }
}
