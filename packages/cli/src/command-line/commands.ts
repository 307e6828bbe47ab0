import type { Invocation } from '../invocation.ts';
import type { FlagName } from '../flags.ts';

export interface Command {
  summary: string;
  /** `<required>` or `[optional]`, with `...` for any number. */
  operand?: string;
  flags?: FlagName[];
  /** The default value of `--agent`. */
  defaultAgent?: string;
  /** Imports the command lazily, so that `--help` does not load the SDK. The command resolves with the exit code. */
  loadModule(): Promise<(invocation: Invocation) => Promise<number>>;
}

const AGENT: FlagName[] = ['agent', 'model', 'permission-mode'];

export const COMMANDS: Record<string, Command> = {
  run: {
    summary: 'Run an agent, by default on this directory. Typing steers it, and Ctrl-C stops it',
    operand: '<prompt>',
    flags: [...AGENT, 'session', 'tenant'],
    defaultAgent: '.',
    loadModule: async () => (await import('../commands/run.ts')).runPrompt,
  },
  sessions: {
    summary: 'List or search sessions, the latest first',
    flags: ['search', 'attention', 'status', 'tenant', 'agent-id', 'metadata', 'limit'],
    loadModule: async () => (await import('../commands/sessions.ts')).printSessions,
  },
  show: {
    summary: "Show a session's timeline, its usage and what it waits for",
    operand: '<session>',
    flags: ['limit', 'agent'],
    loadModule: async () => (await import('../commands/show.ts')).showSession,
  },
  tail: {
    summary: "Follow a session's log",
    operand: '<session>',
    flags: ['limit', 'until-settled', 'agent'],
    loadModule: async () => (await import('../commands/tail.ts')).tailSession,
  },
  inspect: {
    summary: 'Serve the inspector, a local web interface to the store',
    operand: '[session]',
    flags: [...AGENT, 'port', 'tenant', 'read-only'],
    loadModule: async () => (await import('../commands/inspect.ts')).startInspector,
  },
  approve: {
    summary: 'Approve the calls that a session waits on',
    operand: '<session>',
    flags: ['only', 'answer', 'reason', ...AGENT],
    loadModule: async () => (await import('../commands/operator-actions.ts')).approveDecisions,
  },
  deny: {
    summary: 'Deny the calls that a session waits on',
    operand: '<session>',
    flags: ['only', 'reason', ...AGENT],
    loadModule: async () => (await import('../commands/operator-actions.ts')).denyDecisions,
  },
  reconcile: {
    summary: 'Record the result of a call whose outcome is unknown',
    operand: '<session>',
    flags: ['completed', 'failed', 'not-run', 'call', ...AGENT],
    loadModule: async () => (await import('../commands/operator-actions.ts')).reconcileCall,
  },
  abort: {
    summary: "End a session's open request",
    operand: '<session>',
    loadModule: async () => (await import('../commands/operator-actions.ts')).abortRequest,
  },
  retry: {
    summary: "Reopen a session's failed request",
    operand: '<session>',
    flags: AGENT,
    loadModule: async () => (await import('../commands/operator-actions.ts')).retryRequest,
  },
  resume: {
    summary: 'Resume a request after a crash, a handoff or a decision',
    operand: '<session>',
    flags: AGENT,
    loadModule: async () => (await import('../commands/run.ts')).resumeRequest,
  },
  signal: {
    summary: 'Send a signal to a session',
    operand: '<session>',
    flags: ['name', 'payload', 'command-id'],
    loadModule: async () => (await import('../commands/waits.ts')).sendSignal,
  },
  waits: {
    summary: 'List the timers and signals that sessions wait for',
    flags: ['tenant'],
    loadModule: async () => (await import('../commands/waits.ts')).printWaits,
  },
  decisions: {
    summary: 'List open decisions, the oldest first',
    flags: ['tenant'],
    loadModule: async () => (await import('../commands/waits.ts')).printDecisions,
  },
  schedules: {
    summary: 'List schedules with their next run',
    flags: ['tenant'],
    loadModule: async () => (await import('../commands/schedule.ts')).printSchedules,
  },
  schedule: {
    summary: 'Set, pause, resume, trigger or delete a schedule',
    operand: '<action id...>',
    flags: ['tenant', 'agent-id', 'cron', 'input', 'time-zone', 'session', 'overlap', 'catch-up'],
    loadModule: async () => (await import('../commands/schedule.ts')).changeSchedule,
  },
  fork: {
    summary: 'Copy a conversation into a new session',
    operand: '<session>',
    flags: ['at', 'as'],
    loadModule: async () => (await import('../commands/fork.ts')).forkSession,
  },
  export: {
    summary: "Print a session's events",
    operand: '<session>',
    flags: ['verbatim', 'agent'],
    loadModule: async () => (await import('../commands/export.ts')).exportLog,
  },
  delete: {
    summary: 'Delete a session and its subagents',
    operand: '<session>',
    flags: ['force'],
    loadModule: async () => (await import('../commands/delete.ts')).deleteLog,
  },
  verify: {
    summary: "Check a store's logs",
    operand: '[session...]',
    loadModule: async () => (await import('../commands/verify.ts')).verifyLogs,
  },
  replay: {
    summary: 'Run an agent against a recorded session, and report where it differs',
    operand: '<session>',
    flags: [...AGENT, 'ignore-definition'],
    loadModule: async () => (await import('../commands/replay.ts')).replayLog,
  },
  worker: {
    summary: "Run the sessions of a module's agents, with their timers and schedules",
    flags: [
      'agent',
      'concurrency',
      'tenant-concurrency',
      'rate-limits',
      'lease-seconds',
      'port',
      'health-host',
      'drain-seconds',
    ],
    loadModule: async () => (await import('../commands/worker.ts')).runWorker,
  },
  serve: {
    summary: 'Serve an agent over AG-UI on loopback',
    flags: [...AGENT, 'port', 'drain-seconds'],
    loadModule: async () => (await import('../commands/serve.ts')).serveAgent,
  },
};

export function getCommandFlags(command: Command): FlagName[] {
  return [...(command.flags ?? []), 'store', 'direct-url', 'json', 'help'];
}
