import type { SubagentReport } from '../../contracts/durable-events.ts';
import { addUsage } from '../../contracts/usage.ts';
import type { SessionState, SubagentState } from '../mutable-state.ts';
import { wakeSignalWaiters } from './signals.ts';
import { getOpenCall, unblockRequest } from './tools.ts';
import { addToAccounts, assertValid, getOpenRequest, markRequestDecided, type Transitions } from './transition.ts';

function getActiveSubagent(state: SessionState, subagentId: string): SubagentState {
  const child = state.activeSubagents.get(subagentId);
  assertValid(child, 'the subagent is not active');
  return child;
}

/** Adds the subagent's reported usage to the totals, and withdraws its previously open decisions. */
function applySubagentReport(state: SessionState, { subagentId, usage, toolCalls }: SubagentReport): SubagentState {
  const child = getActiveSubagent(state, subagentId);
  const request = state.requests.get(child.requestId);
  addToAccounts(state, request, usage);
  if (request) request.subagentCalls += toolCalls;
  child.reported = { usage: addUsage(child.reported.usage, usage), toolCalls: child.reported.toolCalls + toolCalls };
  for (const [approvalId, decision] of state.openDecisions) {
    if (decision.subagentId === subagentId) state.openDecisions.delete(approvalId);
  }
  return child;
}

export const subagentTransitions: Transitions<'subagent'> = {
  subagent_started(state, event) {
    const { subagentId: id, agent, task } = event.data;
    assertValid(!state.subagents.has(id), 'the subagent was already started');
    const child: SubagentState = {
      id,
      agent,
      call: getOpenCall(state, event, 'started'),
      requestId: getOpenRequest(state, event).id,
      status: 'running',
      pendingCommands: [],
      unknown: [],
      waits: [],
      task,
      reported: { usage: {}, toolCalls: 0 },
      text: '',
    };
    state.subagents.set(id, child);
    state.activeSubagents.set(id, child);
  },
  subagent_waiting(state, { data, recordedAt }) {
    const child = applySubagentReport(state, data);
    // An answer that arrived while the subagent was running has not been delivered to it yet.
    const answered = new Set(child.pendingCommands.map((command) => command.commandId));
    const decisions = data.decisions.filter((pending) => !answered.has(pending.approvalId));
    child.unknown = data.unknown.filter((attempt) => !answered.has(attempt.toolAttemptId));
    const hasPendingCommands = decisions.length + child.unknown.length < data.decisions.length + data.unknown.length;
    child.status = hasPendingCommands ? 'running' : 'waiting';
    child.waits = data.waits ?? [];
    child.openCallKeys = data.openCallKeys;
    child.error = data.error;
    // Signals are forwarded before the subagent runs, so its log now has them.
    child.pendingCommands = child.pendingCommands.filter(({ type }) => type !== 'signal');
    wakeSignalWaiters(state);
    for (const pending of decisions) {
      const decision = {
        pending,
        subagentId: child.id,
        requestedAt: state.decisions.get(pending.approvalId)?.requestedAt ?? recordedAt,
      };
      state.decisions.set(pending.approvalId, decision);
      state.openDecisions.set(pending.approvalId, decision);
    }
  },
  subagent_tool_reconciled(state, { data: { subagentId, toolAttemptId, outcome } }) {
    const child = getActiveSubagent(state, subagentId);
    child.unknown = child.unknown.filter((attempt) => attempt.toolAttemptId !== toolAttemptId);
    child.pendingCommands.push({ type: 'reconcile_tool', commandId: toolAttemptId, toolAttemptId, outcome });
    if (child.unknown.length === 0) child.status = 'running';
    unblockRequest(state);
  },
  subagent_finished(state, { data }) {
    const child = applySubagentReport(state, data);
    child.status = data.status;
    child.text = data.text;
    if (data.callKeys) child.callKeys = data.callKeys;
    for (const key of data.doubtful ?? []) state.unknownOutcomeCallKeys.add(key);
    state.activeSubagents.delete(child.id);
    child.task = undefined;
    if (data.signals) state.signals = [...data.signals, ...state.signals];
    wakeSignalWaiters(state);
    if (state.openDecisions.size === 0) markRequestDecided(state);
  },
};
