import { canRunSession, getAgentInternals } from '@longhaul/core/log';
import { type Agent, isSdkError, resumeAgentRun, SdkError, type ToolAttempt } from '@longhaul/sdk';
import { toFailure } from '../exit-codes.ts';
import type { StoredSession } from '../sessions/read.ts';

const MAX_STORED_ERRORS = 1_000;

/** Continues sessions in this process, with the agents that the inspector was given. */
export class SessionRunner {
  readonly #agents: readonly Agent[];
  readonly #runs = new Map<string, Promise<void>>();
  readonly #errors = new Map<string, string>();

  constructor(agents: readonly Agent[]) {
    this.#agents = agents;
  }

  canResume(session: StoredSession): boolean {
    return this.#findAgent(session) !== undefined;
  }

  /** A step's `reconcile` is an argument inside the tool's code, so it is assumed to exist. */
  canAskTool(session: StoredSession, { toolName, stepName }: ToolAttempt): boolean {
    const agent = this.#findAgent(session);
    const tool = agent && getAgentInternals(agent).runtime.definedTools.get(toolName);
    return tool !== undefined && (tool.reconcile !== undefined || stepName !== undefined);
  }

  getRunError(sessionId: string): string | undefined {
    return this.#errors.get(sessionId);
  }

  /** Resolves when the request ends or waits. Concurrent calls share one run. */
  resumeSession(session: StoredSession): Promise<void> {
    const { sessionId, agentId } = session.statusView;
    const agent = this.#findAgent(session);
    if (!agent) {
      const message = `The inspector has no agent with the id "${agentId}" and the definition of session "${sessionId}".`;
      return Promise.reject(new SdkError('AGENT_DEFINITION_CHANGED', message));
    }
    const run = this.#runs.get(sessionId) ?? this.#runSession(agent, sessionId);
    this.#runs.set(sessionId, run);
    return run;
  }

  async #runSession(agent: Agent, sessionId: string): Promise<void> {
    this.#errors.delete(sessionId);
    try {
      await resumeAgentRun(agent, { sessionId }, { action: 'continue' });
    } catch (error) {
      // A lease conflict or a required recovery is not stored as an error, because the page already shows that state.
      const isExpected =
        isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT') || isSdkError(error, 'DURABLE_SESSION_RECOVERY_REQUIRED');
      if (this.#errors.size >= MAX_STORED_ERRORS) this.#errors.clear();
      if (!isExpected) this.#errors.set(sessionId, toFailure(error).message);
      throw error;
    } finally {
      this.#runs.delete(sessionId);
    }
  }

  #findAgent({ log, statusView: { agentId, parentSessionId } }: StoredSession): Agent | undefined {
    const agent = parentSessionId === undefined ? this.#agents.find(({ id }) => id === agentId) : undefined;
    if (!agent) return undefined;
    const { fingerprint, definition, options } = getAgentInternals(agent).runtime;
    const { onDefinitionChange = 'refuse' } = options;
    return canRunSession(log.state, { fingerprint, definition, onDefinitionChange }) ? agent : undefined;
  }
}
