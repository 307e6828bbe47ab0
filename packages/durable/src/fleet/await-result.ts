import {
  type CommandReceipt,
  DurableSessionRecoveryRequiredError,
  type JsonValue,
  type RunResult,
  SdkError,
  type SecretRedactor,
} from '@longhaul/core';
import { createDeferred, fromErrorInfo, raceSignal, sleep } from '@longhaul/core/internal';
import {
  assertTenant,
  getRecordKey,
  getRequestView,
  toCancelledResult,
  toQueuedResult,
  LoadedLog,
  isRequestDelayed,
  loadPastRequest,
  readRunResult,
  createLogRedactor,
  type RequestState,
  getRecoveryPlan,
  type SessionState,
  summarizeSession,
} from '@longhaul/core/log';
import { LogWatcher } from '../journal/log-watcher.ts';
import type { InboxStatus } from '../ports/work-queue.ts';
import { type CallPolicy, callStore } from '../stores/store-call.ts';
import { createUnloadableSessionError } from '../stores/store-errors.ts';
import type { ClientContext } from './client-context.ts';
import { reportUnclaimedCommand, UNCLAIMED_WARNING_MS } from './unknown-agents.ts';
import { findCancelledInput, findCommandInput, findRequest, findRequestId, throwNoRequest } from './command-request.ts';

const RELEASE_POLL_DELAYS_MS = [2, 5, 10, 25, 50, 100, 250, 500];

interface ResultWait {
  signal: AbortSignal;
  /** With `end`, a request that is suspended or waiting has no result yet. */
  until?: 'end';
}

/** Follows a session's log until the request that handles a command has ended, is suspended or is blocked. */
export async function awaitResult(
  context: ClientContext,
  receipt: CommandReceipt,
  options: ResultWait,
): Promise<RunResult<JsonValue>> {
  const { signal } = options;
  const { sessionId, commandId } = receipt;
  const policy = { ...context.policy, signal };
  const watcher = await LogWatcher.startWatching({ store: context.store, sessionId, policy });
  let cancelWarning: (() => void) | undefined;
  try {
    const recordKeys = [getRecordKey('commands', commandId)];
    const log = await raceSignal(LoadedLog.loadLog(context.journal, sessionId, { recordKeys }), signal);
    assertTenant(log.state, receipt.tenantId);
    return await new Promise((resolve, reject) => {
      cancelWarning = policy.clock.setTimer(UNCLAIMED_WARNING_MS, () => {
        if (!log.state.commands.has(commandId)) reportUnclaimedCommand(context, policy, receipt).catch(reject);
      });
      followToResult(context, receipt, { log, watcher }, options).then(resolve, reject);
    });
  } finally {
    cancelWarning?.();
    watcher.stopWatching();
  }
}

async function followToResult(
  context: ClientContext,
  receipt: CommandReceipt,
  { log, watcher }: { log: LoadedLog; watcher: LogWatcher },
  { signal, until }: ResultWait,
): Promise<RunResult<JsonValue>> {
  const { sessionId, commandId } = receipt;
  const policy = { ...context.policy, signal };
  const { state } = log;
  const redactor = createLogRedactor(state.secrets, context.redactor);
  await loadCommandInput(log, commandId);
  const requestId = findRequestId(state, commandId);
  if (requestId !== undefined && !state.requests.has(requestId) && !findCancelledInput(state, commandId)) {
    const past = await raceSignal(loadPastRequest(context.journal, sessionId, requestId), signal);
    const request = findRequest(state, commandId, past.state) ?? throwNoRequest(state);
    const view = getRequestView(request, past.state.inputs.get(state.commands.get(commandId)?.inputId ?? ''));
    return redactor.redact({ ...(await readRunResult(past, view)), version: state.sequence });
  }
  if (!state.commands.has(commandId)) await assertCommandCanRun(context, policy, state, receipt);
  const findResult = async (): Promise<RunResult<JsonValue> | undefined> => {
    const cancelledInput = findCancelledInput(state, commandId);
    if (cancelledInput) return toCancelledResult(state, cancelledInput);
    const request = findRequest(state, commandId);
    if (!request || (request.phase === 'suspended' && (until === 'end' || isRequestDelayed(state)))) return undefined;
    // A decision or an outcome that the caller has just posted may be about to resume the waiting request.
    if (!request.outcome && !(isWaiting(request) && (await isFullyApplied(context, policy, state)))) return undefined;
    await waitForLeaseRelease(context, policy, state);
    if (request.phase === 'blocked') throw createBlockedError(redactor, state, request);
    const input = findCommandInput(state, commandId);
    if (input && input.requestId === undefined) return redactor.redact(toQueuedResult(state, request));
    return redactor.redact(await readRunResult(log, getRequestView(request, input)));
  };
  const storedResult = await findResult();
  if (storedResult) return storedResult;
  const polledResult = createDeferred<RunResult<JsonValue>>();
  const onUnchanged = async (): Promise<void> => {
    await assertCommandCanRun(context, policy, state, receipt);
    // A duplicate command leaves the inbox without an event, which can complete a result.
    const result = await findResult();
    if (result) polledResult.resolve(result);
  };
  const followLog = async (): Promise<RunResult<JsonValue>> => {
    for await (const event of watcher.followEvents(state.sequence, onUnchanged)) {
      log.appendEvent(event);
      assertTenant(state, receipt.tenantId);
      // The command repeats an earlier one, whose input and request may have left the working state.
      if (event.commandId === commandId && event.type === 'command_ignored')
        return followToResult(context, receipt, { log, watcher }, { signal, until });
      const result = await findResult();
      if (result) return result;
    }
    throw signal.reason;
  };
  return Promise.race([polledResult.promise, followLog()]);
}

async function loadCommandInput(log: LoadedLog, commandId: string): Promise<void> {
  const inputId = log.state.commands.get(commandId)?.inputId;
  if (inputId !== undefined) await log.loadRecords([getRecordKey('inputs', inputId)]);
}

function isWaiting({ phase, ending }: RequestState): boolean {
  return !ending && (phase === 'suspended' || phase === 'blocked');
}

/** Whether `state` includes the whole log and the whole inbox. The inbox is read first, because commands move from it to the log. */
async function isFullyApplied(context: ClientContext, policy: CallPolicy, state: SessionState): Promise<boolean> {
  const { commandIds } = await readInboxStatus(context, policy, state.sessionId);
  return commandIds.every((commandId) => state.commands.has(commandId)) && isAtHead(context, policy, state);
}

/** Throws if the command is in neither the inbox nor the log, as after a deletion, or if no worker will claim its session. */
async function assertCommandCanRun(
  context: ClientContext,
  policy: CallPolicy,
  state: SessionState,
  receipt: CommandReceipt,
): Promise<void> {
  const { commandIds, isBlocked } = await readInboxStatus(context, policy, state.sessionId);
  if (isBlocked) throw createUnloadableSessionError(state.sessionId);
  if (state.commands.has(receipt.commandId) || commandIds.includes(receipt.commandId)) return;
  if (await isAtHead(context, policy, state)) throw createUnknownReceiptError(receipt, state);
}

function readInboxStatus({ store }: ClientContext, policy: CallPolicy, sessionId: string): Promise<InboxStatus> {
  return callStore(policy, async () => {
    if (store.getInboxStatus) return store.getInboxStatus(sessionId);
    const commands = (await store.readCommands([sessionId])).get(sessionId) ?? [];
    return { commandIds: commands.map(({ commandId }) => commandId), isBlocked: false };
  });
}

async function isAtHead(
  { store }: ClientContext,
  policy: CallPolicy,
  { sessionId, sequence }: SessionState,
): Promise<boolean> {
  return sequence === (await callStore(policy, (signal) => store.getHeadSequence(sessionId, { signal })));
}

/**
 * A worker releases its lease just after its last append. Waiting for the release lets the caller open or delete the
 * session at once.
 */
async function waitForLeaseRelease({ store }: ClientContext, policy: CallPolicy, state: SessionState): Promise<void> {
  if (summarizeSession(state).runnable) return;
  let token: number | undefined;
  for (const delayMs of RELEASE_POLL_DELAYS_MS) {
    const lease = await callStore(policy, (signal) => store.getExecutionLease(state.sessionId, { signal }));
    token ??= lease?.fencingToken;
    if (!lease || lease.fencingToken !== token) return;
    await sleep(policy.clock, delayMs, policy.signal);
  }
}

function createBlockedError(redactor: SecretRedactor, state: SessionState, { block }: RequestState): SdkError {
  const plan = redactor.redact(getRecoveryPlan(state));
  if (block && (block.code !== 'DURABLE_SESSION_RECOVERY_REQUIRED' || plan.unknownToolAttempts.length === 0)) {
    return Object.assign(fromErrorInfo(block), { recoveryPlan: plan });
  }
  return new DurableSessionRecoveryRequiredError(state.sessionId, plan);
}

function createUnknownReceiptError({ sessionId, commandId }: CommandReceipt, state: SessionState): SdkError {
  return state.sequence === 0
    ? new SdkError('SESSION_NOT_FOUND', `There is no session "${sessionId}" in this store.`)
    : new SdkError('INPUT_INVALID', `Session "${sessionId}" was never sent the command "${commandId}".`);
}
