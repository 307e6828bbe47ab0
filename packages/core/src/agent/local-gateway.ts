import { isSdkError } from '../base/errors.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { CommandReceipt, SessionGateway } from '../contracts/gateway.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { createGatewayCommands } from '../log/gateway-commands.ts';
import { assertSessionOpen } from '../session/session-commands.ts';
import { serveViewer } from '../views/viewer.ts';
import { parseOptions } from '../base/parse-options.ts';
import { watchOptions } from '../contracts/request-options.ts';
import { parseTenantId } from '../contracts/tenancy.ts';
import { readMessagePage } from '../views/read-views.ts';
import { runUnattended } from '../session/run-unattended.ts';
import type { SessionState } from '../state/state.ts';
import type { BackgroundRunner } from './background-runner.ts';
import { loadLocalLog, watchLocalSession } from './local-watch.ts';
import type { SessionPool } from './session-pool.ts';

/** Creates the gateway to an agent's sessions in this process. */
export function createLocalGateway(agent: AgentRuntime, pool: SessionPool, runner: BackgroundRunner): SessionGateway {
  const { inbox } = agent.journal;
  const submitOrPost = (sessionId: string, command: SessionCommand & { commandId: string }): Promise<CommandReceipt> =>
    submitCommand(pool, runner, sessionId, command).catch(async (error: unknown) => {
      // An abort or a signal needs no reply from the session, so it can go to the process that holds the lease.
      const isPostable = command.type === 'abort' || command.type === 'signal';
      const isHeldElsewhere = isPostable && isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT');
      // A signal for a missing session stays in the inbox, so that the first input sets the tenant and labels.
      const isEarly = command.type === 'signal' && isSdkError(error, 'SESSION_NOT_FOUND');
      if (isEarly && !inbox) return submitCommand(pool, runner, sessionId, command, 'any');
      if (!inbox || !(isHeldElsewhere || isEarly)) throw error;
      await inbox.postCommand({ sessionId, tenantId: command.tenantId }, command);
      runner.scheduleRetry(sessionId);
      return { sessionId, commandId: command.commandId };
    });
  return {
    ...createGatewayCommands(agent.clock, ({ sessionId }, command) => submitOrPost(sessionId, command)),
    watch(target, options = {}) {
      const { sessionId } = target;
      const tenantId = parseTenantId(target);
      const { signal, messageLimit } = parseOptions(watchOptions, options, 'watch()');
      runner.start();
      const onLoaded = (state: SessionState): void => runner.scheduleSession(state);
      return serveViewer([signal], (viewer) =>
        watchLocalSession(agent, pool, { sessionId, tenantId, messageLimit, onLoaded }, viewer),
      );
    },
    listMessages: async (target, options) =>
      readMessagePage(await loadLocalLog(agent, pool, target), agent.redactor, options),
  };
}

/** Resolves when `command` is committed. The work that it starts continues, and then releases the session. */
async function submitCommand(
  pool: SessionPool,
  runner: BackgroundRunner,
  sessionId: string,
  command: SessionCommand & { commandId: string },
  expect: 'any' | 'existing' = command.type === 'input' || command.type === 'import' ? 'any' : 'existing',
): Promise<CommandReceipt> {
  runner.start();
  const pooled = await pool.acquireSession(sessionId, {
    expect,
    isNamed: true,
    commandOnly: true,
    attributes: command,
  });
  const { scope, driver, commands } = pooled.session;
  let running: Promise<void> | undefined;
  try {
    await commands.prepareInput([command]);
    const startsWork = command.type === 'input' || command.type === 'decide' || command.type === 'retry';
    if (startsWork && scope.resolver?.isPending) await scope.resolver.resolveRuntime(scope, command);
    assertSessionOpen(scope);
    const { request } = scope.log.state;
    // A signal is stored whatever the session's status, because its sender might not retry.
    if (command.type !== 'abort' && command.type !== 'signal') {
      if (request?.phase === 'blocked' || !scope.joinsSubagents) driver.assertRecovered();
      if (request) driver.assertCanRun({ isUnattended: true });
    }
    const committed = commands.submitCommand(command);
    // The caller of an `ISession` starts its requests. An abort that matched no request must not resume a crashed request.
    const mayRun = scope.joinsSubagents && (command.type !== 'abort' || request?.ending || driver.active);
    running = (mayRun ? runUnattended(pooled.session) : driver.completeTermination()).catch((error: unknown) =>
      runner.logFailure(sessionId, error),
    );
    const { submission } = await committed;
    return {
      sessionId,
      commandId: command.commandId,
      inputId: command.type === 'input' ? (submission ?? command).inputId : undefined,
    };
  } finally {
    runner.releaseAfter(pooled, running);
  }
}
