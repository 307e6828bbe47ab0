import { assertSessionId } from '../base/session-id.ts';
import type { CommandOutcome, SessionCommand } from '../contracts/commands.ts';
import type { Journal, SessionSummary } from '../contracts/journal.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import { summarizeSession } from '../state/queries.ts';
import type { SessionState } from '../state/state.ts';
import type { SessionListener } from '../views/broadcaster.ts';
import type { LiveUpdate } from '../views/follower.ts';
import type { SessionHandoffResult } from './handoff.ts';
import { submitStoredCommand } from './inbox.ts';
import { type OpenOptions, openSession } from './live-session.ts';
import { runUnattended } from './run-unattended.ts';
import type { StopOptions } from '../contracts/request-options.ts';

/** The interface of an open session that a worker uses. */
export interface WorkerSession {
  /** The session's state, including staged events. */
  readonly state: SessionState;
  getSummary(): SessionSummary;
  /** Loads the earlier outcomes of `commands`, and runs `approvals.canDecide` for them. Await it before `submitCommand`. */
  loadCommandRecords(commands: readonly SessionCommand[]): Promise<void>;
  /**
   * Stages `command` synchronously. Resolves when its events are committed, or rejects once its rejection is committed.
   */
  submitCommand(command: SessionCommand): Promise<CommandOutcome>;
  /**
   * Runs requests, queued inputs and subagents until none is runnable. A request that cannot continue is logged as
   * blocked. Rejects only if the log has failed. Call it again after each command; calls may overlap.
   */
  driveSession(): Promise<void>;
  addListener(listener: SessionListener): () => void;
  /** Returns the deltas of the open model call so far, for a viewer that connects during the call. */
  catchUp(): LiveUpdate[];
  /** Stops all work, background work included, and releases the session. A second call can shorten the timeout. */
  handOff(options?: StopOptions): Promise<SessionHandoffResult>;
  /** Releases the session. Call it only after `driveSession` has settled. */
  release(): Promise<void>;
}

export type InboxOptions = Pick<OpenOptions, 'readInboxAttributes' | 'expectedCommands'>;

export async function openWorkerSession(
  runtime: AgentRuntime,
  sessionId: string,
  journal: Journal,
  subagentJournal: Journal,
  { readInboxAttributes, expectedCommands }: InboxOptions,
): Promise<WorkerSession> {
  assertSessionId(sessionId);
  const agent = { ...runtime, journal, options: { ...runtime.options, subagentJournal } };
  const session = await openSession(agent, sessionId, await journal.open(sessionId), {
    expect: 'any',
    isOnWorker: true,
    readInboxAttributes,
    expectedCommands,
  });
  const { log, broadcaster } = session.scope;
  return {
    state: log.state,
    getSummary: () => summarizeSession(log.state),
    loadCommandRecords: (commands) => session.commands.prepareInput(commands),
    submitCommand: (command) => submitStoredCommand(session, command),
    driveSession: () => runUnattended(session),
    addListener: (listener) => broadcaster.addListener(listener),
    catchUp: () => broadcaster.getBufferedDeltas(),
    handOff: (options) => session.shutdown.handOff(options),
    release: () => session.shutdown.release(),
  };
}
