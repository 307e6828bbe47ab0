// The log's machinery, for Longhaul's own workers, clients and recovery. Not covered by its compatibility promise.
export { hostSession } from './agent/agent.ts';
export { SCHEMA_VERSION } from './contracts/durable-events.ts';
export { apply, foldEvents } from './log/apply.ts';
export { applyCommand } from './log/apply-command.ts';
export { parseCommand, parseContent } from './log/command-schema.ts';
export { abandonTurn, endRequest, failRequest } from './log/end-request.ts';
export { gatewayCommands, sendable } from './log/gateway-commands.ts';
export { summarize } from './log/queries.ts';
export { recoveryPlan } from './log/recovery-plan.ts';
export { SessionLog } from './log/session-log.ts';
export type { RequestState, SessionState } from './log/state.ts';
export { logRedactor } from './policy/redactor.ts';
export { recordFork, stateToFork } from './session/fork.ts';
export type { HostedSession } from './session/hosted-session.ts';
export { type LiveUpdate, SessionFollower } from './views/follower.ts';
export { projectionOf } from './views/projection.ts';
export { runResult } from './views/run-result.ts';
export { serveViewer, type Viewer } from './views/viewer.ts';
