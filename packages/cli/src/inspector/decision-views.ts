import { createLogRedactor, getRecordKey, type LoadedLog } from '@longhaul/core/log';
import type { DurableEvent, MessageContent, SessionCommand } from '@longhaul/sdk';
import type { StoredSession } from '../sessions/read.ts';
import { formatContent } from '../text/format.ts';
import type { DecisionStatus, DecisionView, LateMessage } from './types.ts';

const EVENTS_PER_READ = 200;

interface ReceivedInput {
  inputId: string;
  content: MessageContent;
  sequence: number;
  at?: number;
}

/** Returns a session's open decisions, each with the messages that the model had not read when it made the call. */
export async function readDecisionViews({ log, projection, commands }: StoredSession): Promise<DecisionView[]> {
  const { state } = log;
  if (state.openDecisions.size === 0) return [];
  const events = await readEventsSinceCalls(log);
  const inputs = new Map<string, ReceivedInput>();
  const deliveredAt = new Map<string, number>();
  for (const { id: inputId, content, sequence } of state.queue) inputs.set(inputId, { inputId, content, sequence });
  for (const { type, data, sequence, recordedAt: at } of events) {
    if (type === 'input_accepted')
      inputs.set(data.inputId, { inputId: data.inputId, content: data.content, sequence, at });
    else if (type === 'input_prepared') deliveredAt.set(data.inputId, sequence);
    else if (type === 'input_cancelled') inputs.delete(data.inputId);
  }
  for (const command of commands)
    if (command.type === 'input') inputs.set(command.inputId, { ...command, sequence: Infinity });

  const redactor = createLogRedactor(state.secrets);
  return projection.pendingDecisions.map((decision) => {
    const callId = getOwnCallId(log, decision.approvalId);
    const callSequence = events.find((event) => isCallScheduled(event, callId))?.sequence ?? 0;
    const lateMessages = [...inputs.values()]
      .filter(({ inputId }) => (deliveredAt.get(inputId) ?? Infinity) > callSequence)
      .sort((a, b) => a.sequence - b.sequence)
      .map(({ inputId, content, at }): LateMessage => ({ inputId, text: formatContent(redactor.redact(content)), at }));
    const queued = commands.find((command) => answersDecision(command, decision.approvalId));
    return {
      ...decision,
      sessionId: state.sessionId,
      requestedAt: state.openDecisions.get(decision.approvalId)?.requestedAt ?? 0,
      lateMessages,
      queuedAnswer: queued?.type === 'decide' ? { actor: queued.actor } : undefined,
    };
  });
}

export async function readDecisionStatus(log: LoadedLog, approvalId: string): Promise<DecisionStatus> {
  await log.loadRecords([getRecordKey('decisions', approvalId)]);
  const { decisions, openDecisions, secrets } = log.state;
  const resolution = createLogRedactor(secrets).redact(decisions.get(approvalId)?.resolution);
  return { isOpen: openDecisions.has(approvalId), resolution };
}

/** For a subagent's decision, returns the id of the call that started the subagent. */
function getOwnCallId({ state }: LoadedLog, approvalId: string): string | undefined {
  const decision = state.openDecisions.get(approvalId);
  return state.activeSubagents.get(decision?.subagentId ?? '')?.call.part.id ?? decision?.pending.toolCallId;
}

function isCallScheduled({ type, toolAttemptId }: DurableEvent, callId: string | undefined): boolean {
  return type === 'tool_scheduled' && toolAttemptId === callId;
}

/** Reads the log backwards to the start of the turn that made the oldest call with an open decision. */
async function readEventsSinceCalls(log: LoadedLog): Promise<DurableEvent[]> {
  const missingIds = new Set([...log.state.openDecisions.keys()].map((approvalId) => getOwnCallId(log, approvalId)));
  const newestFirst: DurableEvent[] = [];
  for (let until = log.state.sequence; until > 0; until -= EVENTS_PER_READ) {
    for (const event of (await log.readEvents({ after: Math.max(0, until - EVENTS_PER_READ), until })).toReversed()) {
      if (event.type === 'turn_started' && missingIds.size === 0) return newestFirst.reverse();
      if (event.type === 'tool_scheduled') missingIds.delete(event.toolAttemptId);
      if (/^(input_|tool_scheduled)/.test(event.type)) newestFirst.push(event);
    }
  }
  return newestFirst.reverse();
}

/** A command in an inbox has not been validated, so `answer` may have any shape. */
function answersDecision(command: SessionCommand, approvalId: string): boolean {
  return command.type === 'decide' && JSON.stringify(command.answer).includes(JSON.stringify(approvalId));
}
