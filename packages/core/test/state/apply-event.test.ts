import { expect, it } from 'vitest';
import { EVENT_TABLE } from '../../src/contracts/event-table.ts';
import { EVENT_TYPES } from '../../src/state/apply-event.ts';
import * as logs from './fixture.ts';

const { acceptInput, call, recordDecision, error, foldEntries, startTool, usage } = logs;
const failTool = (code) => ['tool_failed', { error: { ...error, code } }, call];
const patchModel = (scope) => ['tool_effect_applied', { effect: { type: 'runtimePatch', patch: { scope } } }, call];

it('has a transition for exactly the types in the event table', () => {
  expect(new Set(EVENT_TYPES)).toEqual(new Set(Object.keys(EVENT_TABLE)));
});

it.each([
  ['an accepted request', logs.accepted, { request: { phase: 'accepted' }, queue: [{ status: 'pending' }] }],
  ['a claimed input', logs.claimed, { queue: [{ status: 'claimed' }], context: [] }],
  ['a prepared input', logs.prompted, { queue: [], context: [{ id: 'first', role: 'user', content: 'Hi' }] }],
  ['a response', logs.responded, { usage, request: { usage, text: 'Hello', attempt: undefined, answer: undefined } }],
  ['a turn without calls', logs.answered, { request: { turn: undefined, answer: { text: 'Hello' } } }],
  ['a completed request', logs.completed, { request: undefined, lastRequest: { outcome: { status: 'succeeded' } } }],
  ['a steer', [...logs.calling, acceptInput('steer', 'next')], { queue: [{ id: 'steer', requestId: 'request' }] }],
  ['a queued input', [...logs.calling, acceptInput('later')], { queue: [{ id: 'later', requestId: undefined }] }],
  [
    'a turn that a crash interrupted',
    [...logs.calling, ['model_request_aborted', { reason: 'abandoned' }], ['turn_aborted']],
    { request: { turns: 0, turn: undefined }, usage: { incomplete: true } },
  ],
  [
    'a partial response',
    [...logs.calling, ['model_request_aborted', { reason: 'steered', partialText: 'Hel' }]],
    { context: [{ role: 'user' }], messages: [{ role: 'user' }, { partial: true, superseded: true }] },
  ],
  ['a suspension', logs.suspended, { request: { phase: 'suspended' } }],
  [
    'an approval with changed arguments',
    [...logs.suspended, recordDecision('allow_once', { modifiedArguments: { usd: 1 } })],
    { request: { phase: 'decided', calls: [{ input: { usd: 1 } }] }, openDecisions: new Map() },
  ],
  ['a result before its turn ends', logs.settled, { context: [{}, {}], messages: [{}, {}, { content: 'Paid' }] }],
  ['a result after its turn ends', [...logs.settled, ['turn_completed']], { context: [{}, {}, { content: 'Paid' }] }],
  ['a timeout', [...logs.started, failTool('TOOL_TIMEOUT')], { unknownOutcomeCallKeys: new Set(['pay {"usd":5}']) }],
  ['a denied call', [...logs.scheduled, failTool('TOOL_PERMISSION_DENIED')], { unknownOutcomeCallKeys: new Set() }],
  [
    'a reconciled outcome',
    [...logs.started, ['request_blocked', { error }], ['tool_completed', { content: 'Paid', reconciled: true }, call]],
    { request: { phase: 'prepared', block: undefined } },
  ],
  [
    'two causes of termination',
    [...logs.running, ['request_ending', { error }], ['request_ending', { error: { code: 'DENIED' } }]],
    { request: { ending: error } },
  ],
  [
    'a denial',
    [...logs.prompted, ['request_failed', { error: { code: 'DENIED' } }]],
    { lastRequest: { outcome: { status: 'denied' } } },
  ],
  [
    'a continued stop',
    [...logs.prompted, ['request_stopped', { stopReason: 'turn_limit' }], ['request_resumed', { after: 'continue' }]],
    { request: { phase: 'running', outcome: undefined } },
  ],
  ['a takeover', [...logs.calling, ['request_resumed', { after: 'takeover' }]], { request: { takeovers: 1 } }],
  [
    'the end of a request with patches',
    [...logs.started, patchModel('turn'), patchModel('session'), logs.settled.at(-1), ...logs.completed.slice(-2)],
    { patches: [{ effect: { patch: { scope: 'session' } } }] },
  ],
  [
    'a summary',
    [...logs.answered, ['context_compacted', { stage: 'summary', count: 2, keepIds: ['first'], text: 'Summary' }]],
    { context: [{ id: 'first' }, { content: 'Summary', synthetic: true }], messages: [{}, { role: 'assistant' }] },
  ],
  [
    'a finished subagent',
    [...logs.delegated, ['subagent_finished', { subagentId: 'sub', usage, toolCalls: 3, status: 'failed', text: '' }]],
    { activeSubagents: new Map(), request: { subagentCalls: 3, usage: { totalTokens: 24 } } },
  ],
  [
    'a secret that a later event lists',
    [...logs.settled, ['turn_completed'], ['request_completed', {}, { secrets: ['Paid'] }]],
    { context: [{}, {}, { content: '[REDACTED]' }], secrets: new Set(['Paid']) },
  ],
])('applies %s', (_name, entries, expected) => {
  expect(foldEntries(entries)).toMatchObject(expected);
});

it.each([
  ['an event before session_created', [acceptInput('first')], 'never created'],
  ['a second session_created', [...logs.created, ...logs.created], 'already exists'],
  ['an unknown type', [...logs.created, ['toString']], 'unknown'],
  ['a gap in the sequence', [...logs.created, ['session_closed', {}, { sequence: 3 }]], 'event 2'],
  ['an event after session_closed', [...logs.created, ['session_closed'], acceptInput('first')], 'closed'],
  ['a repeated inputId', [...logs.accepted, acceptInput('first')], 'already accepted'],
  ['a second open request', [...logs.running, acceptInput('b'), ['request_accepted', { inputId: 'b' }]], 'another'],
  ["another request's event", [...logs.accepted, ['request_started', {}, { requestId: 'other' }]], 'not open'],
  ['an unclaimed input', [...logs.running, ['input_prepared', { inputId: 'first' }]], 'not claimed'],
  ['a skipped turn number', [...logs.prompted, ['turn_started', { turn: 2 }]], 'out of order'],
  ['a second open model call', [...logs.calling, logs.calling.at(-1)], 'another model call'],
  ['a turn that ends before its results', [...logs.started, ['turn_completed']], 'no result'],
  ['a request that ends inside a turn', [...logs.responded, ['request_completed']], 'still open'],
  ['a start without an approval', [...logs.asking, startTool('pure')], 'not approved'],
  ['a start after a rejection', [...logs.asking, recordDecision('reject_once'), startTool('pure')], 'not approved'],
  ['a second start', [...logs.started, startTool('pure')], 'already started'],
  ['a result without a start', [...logs.scheduled, logs.settled.at(-1)], 'scheduled'],
  ['a second result', [...logs.settled, failTool('TOOL_FAILED')], 'settled'],
  ['a second answer', [...logs.asking, recordDecision('allow_once'), recordDecision('reject_once')], 'not open'],
])('rejects %s', (_name, entries, reason) => {
  expect(() => foldEntries(entries.slice(0, -1))).not.toThrow();
  expect(() => foldEntries(entries)).toThrow(
    expect.objectContaining({ code: 'DURABLE_LOG_INVALID', message: expect.stringContaining(reason) }),
  );
});

it('rejects an event of a newer format', () => {
  expect(() => foldEntries([...logs.created, ['session_closed', {}, { schemaVersion: 99 }]])).toThrow(
    expect.objectContaining({ code: 'DURABLE_FORMAT_UNSUPPORTED' }),
  );
});
