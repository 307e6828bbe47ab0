import * as v from 'valibot';
import { isSdkError } from '../base/errors.ts';
import { createSafeLogger } from '../base/safe-logger.ts';

import type { SessionCommand } from '../contracts/commands.ts';
import type { JournalWriter } from '../contracts/journal.ts';
import { type SessionAttributes, sessionAttributes } from '../contracts/tenancy.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { createSubagentRuntime } from '../definition/subagent-runtime.ts';
import { SessionLog } from '../log/session-log.ts';
import { applyPendingCommands } from '../log/subagent-commands.ts';
import { assertSameTenant, assertTenant, getAttributes, recordLabels } from '../log/tenancy.ts';
import type { RequestScope } from '../request/active-request.ts';
import { Lifecycle } from '../scope/lifecycle.ts';
import { PendingCallbacks } from '../scope/pending-callbacks.ts';
import type { ParentLink, SessionScope } from '../scope/session-scope.ts';
import { getCurrentContext, getCurrentModel } from '../scope/settings.ts';
import { SessionResolver } from '../scope/session-resolver.ts';
import { TokenMeter } from '../scope/token-meter.ts';
import { getCommandRecordKeys } from '../state/archived-records.ts';
import type { RequestState, SubagentState } from '../state/state.ts';
import { type SubagentSession, Subagents } from '../subagents/subagents.ts';
import { ToolRegistry } from '../toolset/tool-registry.ts';
import { Broadcaster } from '../views/broadcaster.ts';
import { createObserver } from '../views/observability/observer.ts';
import { loadUnfinishedRequestEvents } from './load-history.ts';
import { assertCanOpen, type OpenExpectation } from './resume-preconditions.ts';
import { SessionCommands } from './session-commands.ts';
import { SessionDriver } from './session-driver.ts';
import { SessionShutdown } from './shutdown.ts';

export interface OpenOptions {
  expect: OpenExpectation;
  /** True if the session id was just generated. */
  isProbablyNew?: boolean;
  /** True for an `ISession`, which stays open between requests and whose caller starts each one. */
  isInteractive?: boolean;
  isOnWorker?: boolean;
  parent?: ParentLink;
  /** The caller's tenant, and the labels that a new session starts with. */
  attributes?: SessionAttributes;
  /** For a session that has no log, returns the tenant and the labels that the commands in its inbox set. */
  readInboxAttributes?(): Promise<SessionAttributes | undefined>;
  /** Commands that will be applied. Their earlier outcomes are read together with the snapshot. */
  expectedCommands?: readonly SessionCommand[];
  /** Called, and awaited, after the session has released its lease. */
  onReleased?(): Promise<void> | void;
}

/** The parts of a session whose lease this process holds. Each caller takes only the parts that it uses. */
export interface LiveSession {
  readonly scope: RequestScope;
  readonly driver: SessionDriver;
  readonly commands: SessionCommands;
  readonly shutdown: SessionShutdown;
}

/** Opens or creates the session that `writer` appends to. If that fails, releases `writer`. */
export async function openSession(
  agent: AgentRuntime,
  sessionId: string,
  writer: JournalWriter,
  options: OpenOptions,
): Promise<LiveSession> {
  try {
    const { journal, clock, logger, fingerprint, definition } = agent;
    const { resolveSession } = agent.options;
    const resolver = resolveSession && new SessionResolver(resolveSession, agent.redactor);
    const log = await SessionLog.open(sessionId, writer, {
      journal,
      logger,
      // The getters of an `ISession` are synchronous and cover the whole history.
      keepHistory: options.isInteractive,
      recordKeys: options.expectedCommands?.flatMap(getCommandRecordKeys),
      // A subagent's session is folded whole, so that its parent's commands need no index lookup.
      ignoreSnapshot: options.isProbablyNew || options.expect === 'new' || options.parent !== undefined,
      clock,
      redactor: resolver?.redactor ?? agent.redactor,
      checkpointPolicy: agent.options.checkpointPolicy,
    });
    assertTenant(log.state, options.attributes?.tenantId);
    assertCanOpen(log.state, agent, options);
    const attributes = log.state.identity ? undefined : await getInitialAttributes(sessionId, options);
    if (agent.options.observability) await loadUnfinishedRequestEvents(log);
    const session = assembleSession(withSessionSecrets(agent, log), log, resolver, options);
    if (session.scope.observer) await session.scope.observer.loadSpanWriter();
    if (attributes) {
      // If `resolveSession` fails for a new session, the caller receives the error and no event is stored. A worker
      // logs the error instead.
      if (resolver && !options.isOnWorker) await resolver.resolveRuntime(session.scope, attributes);
      const parent = options.parent && {
        sessionId: options.parent.session.log.state.sessionId,
        agent: options.parent.agent,
      };
      log.recordEvent('session_created', { fingerprint, definition, parent, tenantId: attributes.tenantId });
      recordLabels(log, attributes);
    }
    return session;
  } catch (error) {
    await writer.release().catch(() => {});
    throw error;
  }
}

async function getInitialAttributes(
  sessionId: string,
  { parent, attributes = {}, readInboxAttributes }: OpenOptions,
): Promise<SessionAttributes> {
  if (parent) return getAttributes(parent.session.log.state);
  const posted = await readInboxAttributes?.();
  if (!posted) return attributes;
  const { tenantId, title = attributes.title, metadata = attributes.metadata } = posted;
  assertSameTenant(sessionId, tenantId, attributes.tenantId);
  // A command with invalid labels is rejected when it is applied.
  return v.is(sessionAttributes, { title, metadata }) ? { tenantId, title, metadata } : { tenantId };
}

/** Returns `agent` with a redactor and a logger that also redact the secrets which this session has received. */
function withSessionSecrets(agent: AgentRuntime, { secrets: { redactor } }: SessionLog): AgentRuntime {
  return { ...agent, redactor, logger: createSafeLogger(agent.logger, redactor) };
}

function assembleSession(
  agent: AgentRuntime,
  log: SessionLog,
  resolver: SessionResolver | undefined,
  options: OpenOptions,
): LiveSession {
  const { parent, isInteractive, onReleased } = options;
  const lifecycle = new Lifecycle(agent.clock, () => {
    driver.active?.cancelInterruptedOperations();
    subagents.propagateLifecycle();
  });
  const observer = createObserver(agent.options.observability, {
    sessionId: log.state.sessionId,
    agentId: agent.options.id,
    logger: agent.logger,
    redact: (value) => agent.redactor.redact(value),
    getEvents: () => log.getCommittedEvents(),
    parent: parent && { sessionId: parent.session.log.state.sessionId, agent: parent.agent },
  });
  const data: SessionScope = {
    agent,
    resolver,
    log,
    lifecycle,
    broadcaster: new Broadcaster(log, agent.redactor),
    observer,
    meter: new TokenMeter(log.state),
    parent,
    children: new Map(),
    depth: parent ? parent.session.depth + 1 : 0,
    joinsSubagents: !isInteractive,
    isOnWorker: options.isOnWorker ?? parent?.session.isOnWorker ?? false,
    environment: agent.options.defaultContext?.environment,
    pendingCallbacks: parent?.session.pendingCallbacks ?? new PendingCallbacks(),
  };
  const subagents: Subagents = new Subagents(data, {
    openSession: (subagent) => openSubagentSession(scope, driver, subagent),
    onStopped: () => driver.active?.notifyChange(),
  });
  const scope: RequestScope = Object.assign(data, { subagents, toolRegistry: new ToolRegistry(data, subagents) });
  const driver: SessionDriver = new SessionDriver(scope);
  const commands = new SessionCommands(scope, driver);
  const shutdown = new SessionShutdown(scope, driver, commands, async () => {
    await observer?.flushTraces();
    await onReleased?.();
  });
  if (observer) log.listeners.add(observer);
  log.listeners.add({
    onFailed(error) {
      lifecycle.markFailed(error);
      void shutdown.releaseToolSources();
    },
  });
  return { scope, driver, commands, shutdown };
}

async function openSubagentSession(
  parentScope: RequestScope,
  parentDriver: SessionDriver,
  subagent: SubagentState,
): Promise<SubagentSession> {
  // Only a request of the parent's log can have started the subagent.
  const request = parentScope.log.state.requests.get(subagent.requestId) as RequestState;
  const context = getCurrentContext(parentScope, subagent.call);
  const definition = await parentScope.toolRegistry.getSubagentDefinition(subagent.agent, context);
  const agent = createSubagentRuntime(
    parentScope.agent,
    definition,
    getCurrentModel(parentScope),
    subagent.task?.outputSchema,
  );
  const parent = {
    session: parentScope,
    request,
    agent: subagent.agent,
    context,
    policy: parentDriver.getPolicy(request),
  };
  const writer = await agent.journal.open(subagent.id);
  const { scope, driver, commands, shutdown } = await openSession(agent, subagent.id, writer, {
    expect: 'any',
    parent,
  });
  return {
    scope,
    applyParentCommands() {
      const input = subagent.task ?? subagent.call.input;
      const prompt = input instanceof Object && 'prompt' in input ? input.prompt : undefined;
      commands.stageCommand({ type: 'input', inputId: subagent.id, content: typeof prompt === 'string' ? prompt : '' });
      applyPendingCommands(scope.log, subagent, (command) => commands.stageCommand(command));
    },
    async runUntilIdle() {
      await driver.runSession({ reopen: scope.log.state.request }).catch((error: unknown) => {
        // The parent reads a blocked request from the subagent's state, and reports it at the root.
        if (!isSdkError(error, 'DURABLE_SESSION_RECOVERY_REQUIRED') && !isSdkError(error, 'DURABLE_TOOL_DIVERGED'))
          throw error;
      });
      await scope.subagents.waitUntilIdle();
    },
    abortSubagents: () => commands.abortRequest(),
    releaseSubagents: () => shutdown.release(),
  };
}
