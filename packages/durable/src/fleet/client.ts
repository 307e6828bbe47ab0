import { setMaxListeners } from 'node:events';
import {
  type AgentLogger,
  type Clock,
  type CommandReceipt,
  createSecretRedactor,
  isSdkError,
  type RunResult,
  SdkError,
  type SessionCommand,
  type SessionGateway,
  type SessionTarget,
  type ToolOutcome,
} from '@longhaul/core';
import {
  createOptionsSchema,
  parseOptions,
  createSafeLogger,
  createSystemClock,
  targetTenantEntries,
} from '@longhaul/core/internal';
import {
  assertSameTenant,
  assertTenant,
  createGatewayCommands,
  LoadedLog,
  postToTarget,
  readMessagePage,
  serveViewer,
  watchOptions,
} from '@longhaul/core/log';
import * as v from 'valibot';
import { createJournal } from '../journal/create-journal.ts';
import { callStore } from '../stores/store-call.ts';
import { identifier } from '../option-schemas.ts';
import type { SessionFilter, SessionListing } from '../ports/session-catalog.ts';
import type { QueuedCommand } from '../ports/work-queue.ts';
import { awaitResult } from './await-result.ts';
import type { ClientContext } from './client-context.ts';
import { createScheduleClient, type ScheduleClient } from '../schedules/schedule-client.ts';
import { ScheduleRepository } from '../schedules/schedule-repository.ts';
import { type FleetStorageOptions, fleetOptionEntries, resolveFleetStore } from './fleet-store.ts';
import { type ListedDecision, listDecisions } from './list-decisions.ts';
import { type DeletedTenant, deleteTenant } from './delete-tenant.ts';
import { type FleetStats, getStats } from './get-stats.ts';
import { getUsage, type UsageOptions, type UsageTotal } from './get-usage.ts';
import { listSessions } from './list-sessions.ts';
import { followRemotely } from './remote-watch.ts';
import { correctAgentId, createAgentIdChecker } from './unknown-agents.ts';
import { searchSessions, type SessionSearchResult } from './search-sessions.ts';

export interface ClientOptions extends FleetStorageOptions {
  /** The deadline of each store call, and how long an unreachable store is retried. Default 15,000. */
  storeTimeoutMs?: number;
  /** Receives a warning when `result` waits for a command that no worker claims. Default `console`. */
  logger?: AgentLogger;
  /** Default: the system clock. */
  clock?: Clock;
}

/** Drives sessions that workers run, from any host. A command resolves once it is stored, and a worker then takes it. */
export interface Client extends SessionGateway, ScheduleClient, AsyncDisposable {
  /**
   * Waits until the request that handles a command ends, suspends or waits, or with `until: 'end'`, until it ends. It
   * rejects if the session refused the command, or with the reason why the request is blocked. `signal` ends only the wait.
   */
  result(receipt: CommandReceipt, options?: { signal?: AbortSignal; until?: 'end' }): Promise<RunResult>;
  /** Records the outcome of a call whose outcome is unknown. When no such call remains, a worker continues the request. */
  reconcile(
    target: SessionTarget,
    reconciliation: { toolAttemptId: string; outcome: ToolOutcome; commandId?: string },
  ): Promise<CommandReceipt>;
  /** Makes a worker retry a blocked request, such as after a deploy. The request blocks again if the cause persists. */
  unblock(target: SessionTarget): Promise<CommandReceipt>;
  /** Returns the matching sessions, most recently updated first. */
  list(filter?: SessionFilter): Promise<SessionListing[]>;
  /**
   * Returns the matching sessions that have an event with every word of `text`, most recently updated first. `limit`
   * defaults to 50, and `includeSubagents` to true.
   */
  search(text: string, filter?: SessionFilter): Promise<SessionSearchResult[]>;
  /** Returns token and cost totals, those of deleted sessions included. */
  getUsage(options?: UsageOptions): Promise<UsageTotal[]>;
  /** Returns the backlog, the counts of sessions by status, today's usage and the live workers. */
  getStats(filter?: { tenantId?: string }): Promise<FleetStats>;
  /** Returns the open decisions of all sessions, oldest first, from an index. */
  listDecisions(filter?: { agentId?: string; tenantId?: string }): Promise<ListedDecision[]>;
  /** Deletes a session that no worker is running, with its subagents, and returns whether it existed. */
  delete(target: SessionTarget | string): Promise<boolean>;
  /** Deletes a tenant's schedules and sessions, after aborting those that are running. Its usage totals remain. */
  deleteTenant(tenantId: string): Promise<DeletedTenant>;
  /** Ends the client's watches and pending waits. The store stays open. */
  close(): Promise<void>;
}

const optionsSchema = createOptionsSchema(fleetOptionEntries);
const targetSchema = v.object(
  { sessionId: v.string(), agentId: v.optional(identifier), ...targetTenantEntries },
  'must be { sessionId, agentId?, tenantId? }.',
);
const receiptSchema = v.object(
  { sessionId: v.string(), commandId: v.string(), ...targetTenantEntries },
  'must be a { sessionId, commandId } that a command returned.',
);
const waitSchema = createOptionsSchema({
  signal: v.optional(v.instance(AbortSignal)),
  until: v.optional(v.literal('end')),
});

/** Creates a client, which needs no agent code and no API key. */
export function createClient(options: ClientOptions): Client {
  const parsedOptions = parseOptions(optionsSchema, options, 'createClient');
  const { storeTimeoutMs, clock = createSystemClock(), logger = console } = parsedOptions;
  const store = resolveFleetStore(parsedOptions, 'createClient');
  const closed = new AbortController();
  setMaxListeners(0, closed.signal);
  const policy = { clock, timeoutMs: storeTimeoutMs, signal: closed.signal };
  const redactor = createSecretRedactor(store.secrets?.() ?? []);
  const context: ClientContext = {
    store,
    policy,
    redactor,
    logger: createSafeLogger(logger, redactor),
    journal: createJournal(store, { storeTimeoutMs, clock }),
  };
  const parseTarget = (target: SessionTarget): SessionTarget =>
    parseOptions(targetSchema, target, 'The target', 'INPUT_INVALID');

  const checkAgentId = createAgentIdChecker(context);
  const storeCommand = async (given: SessionTarget, command: QueuedCommand): Promise<CommandReceipt> => {
    const target = parseTarget(given);
    const postCommand = (): Promise<void> => callStore(policy, () => store.postCommand(target, command));
    await postCommand().catch(async (error: unknown) => {
      if (!isSdkError(error, 'INPUT_INVALID') || !(await correctAgentId(context, target))) throw error;
      await postCommand();
    });
    checkAgentId(target);
    const receipt = { sessionId: target.sessionId, commandId: command.commandId };
    return command.type === 'input' ? { ...receipt, inputId: command.inputId } : receipt;
  };
  const prepareAndPost = async (target: SessionTarget, command: SessionCommand): Promise<CommandReceipt> =>
    postToTarget(clock, storeCommand, target, command);
  const close = async (): Promise<void> => closed.abort(new SdkError('SESSION_CLOSED', 'The client is closed.'));

  const client: Client = {
    ...createGatewayCommands(clock, storeCommand),
    ...createScheduleClient(new ScheduleRepository(store, policy), clock),
    listDecisions: (filter) => listDecisions(context, filter),
    async listMessages(target, pageOptions) {
      const { sessionId, tenantId } = parseTarget(target);
      const log = await LoadedLog.loadLog(context.journal, sessionId);
      assertTenant(log.state, tenantId);
      return readMessagePage(log, redactor, pageOptions);
    },
    watch(target, viewerOptions = {}) {
      const { signal, messageLimit } = parseOptions(watchOptions, viewerOptions, 'watch()');
      const { sessionId, tenantId } = parseTarget(target);
      return serveViewer([signal, closed.signal], (viewer) =>
        followRemotely(context, { sessionId, tenantId, messageLimit }, viewer),
      );
    },
    async result(receipt, resultOptions = {}) {
      const parsed = parseOptions(receiptSchema, receipt, 'The receipt', 'INPUT_INVALID');
      const { signal: callerSignal, until } = parseOptions(waitSchema, resultOptions, 'result()');
      const signal = callerSignal ? AbortSignal.any([closed.signal, callerSignal]) : closed.signal;
      return awaitResult(context, parsed, { signal, until });
    },
    reconcile: (target, reconciliation) => prepareAndPost(target, { ...reconciliation, type: 'reconcile_tool' }),
    unblock: (target) => prepareAndPost(target, { type: 'unblock' }),
    list: (filter) => listSessions(context, filter),
    search: (text, filter) => searchSessions(context, text, filter),
    getUsage: (usageOptions) => getUsage(context, usageOptions),
    getStats: (filter) => getStats(context, filter),
    deleteTenant: (tenantId) => deleteTenant(context, prepareAndPost, tenantId),
    async delete(target) {
      const { sessionId, tenantId } = parseTarget(typeof target === 'string' ? { sessionId: target } : target);
      if (tenantId !== undefined) {
        const sessions = await listSessions(context, { sessionIds: [sessionId], includeSubagents: true });
        const session = sessions.find((each) => each.sessionId === sessionId);
        if (!session) return false;
        assertSameTenant(sessionId, session.tenantId, tenantId);
      }
      return callStore(policy, () => store.deleteSession(sessionId));
    },
    close,
    [Symbol.asyncDispose]: close,
  };
  return client;
}
