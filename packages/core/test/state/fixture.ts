import { foldEvents } from '../../src/state/apply-event.ts';

export const error = { name: 'SdkError', code: 'ABORTED', message: 'Aborted' };
export const call = { toolAttemptId: 'call' };
export const usage = { inputTokens: 10, outputTokens: 2, totalTokens: 12 };

export const acceptInput = (inputId, priority = 'later') => ['input_accepted', { inputId, content: 'Hi', priority }];
export const recordResponse = (content, finishReason = 'stop') => [
  'model_request_completed',
  { content, finishReason, usage },
];
export const recordDecision = (outcome, fields = {}) => [
  'permission_resolved',
  { approvalId: 'approval', outcome, ...fields },
];
export const startTool = (sideEffect) => ['tool_started', { sideEffect }, call];

// Each constant below is a valid log of `[type, data, links]` entries. Later logs extend earlier logs.
export const created = [['session_created', { fingerprint: 'f', definition: { agent: { id: 'agent' } } }]];
export const accepted = [...created, acceptInput('first'), ['request_accepted', { inputId: 'first' }]];
export const running = [...accepted, ['request_started']];
export const claimed = [...running, ['input_applied', { inputId: 'first' }]];
export const prompted = [...claimed, ['input_prepared', { inputId: 'first' }]];
export const calling = [
  ...prompted,
  ['turn_started', { turn: 1 }],
  ['model_request_started', { provider: 'p', model: 'm' }],
];
export const responded = [...calling, recordResponse([{ type: 'text', text: 'Hello' }])];
export const answered = [...responded, ['turn_completed']];
export const completed = [...answered, ['request_completed']];
export const scheduled = [
  ...calling,
  recordResponse([{ type: 'tool_call', id: 'call', name: 'pay', input: { usd: 5 } }]),
];
export const asking = [
  ...scheduled,
  ['permission_requested', { approvalId: 'approval', kind: 'approval', reason: 'Pays' }, call],
];
export const suspended = [...asking, ['request_suspended']];
export const started = [...scheduled, startTool('non_idempotent')];
export const settled = [...started, ['tool_completed', { content: 'Paid' }, call]];
export const delegated = [
  ...scheduled,
  startTool('idempotent'),
  ['subagent_started', { subagentId: 'sub', agent: 'helper', background: true }, call],
];

export function createEvents(entries) {
  return entries.map(([type, data = {}, links], index) => ({
    schemaVersion: 1,
    sequence: index + 1,
    eventId: `event.${index + 1}`,
    recordedAt: index * 1_000,
    requestId: 'request',
    turnId: 'turn',
    modelAttemptId: 'attempt',
    type,
    data,
    ...links,
  }));
}

export const foldEntries = (entries) => foldEvents('session', createEvents(entries));
