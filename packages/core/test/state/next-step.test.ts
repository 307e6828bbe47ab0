import { expect, it } from 'vitest';
import { getNextStep } from '../../src/state/next-step.ts';
import { getSessionStatus } from '../../src/state/queries.ts';
import { getRecoveryPlan } from '../../src/state/recovery-plan.ts';
import * as logs from './fixture.ts';

const { acceptInput, recordDecision, error, foldEntries, recordResponse, startTool } = logs;
const acceptSteer = (priority) => acceptInput('steer', priority);
const notice = ['notice_added', { messageId: 'notice', text: 'Again', reason: 'output_invalid' }];

it.each([
  ['an accepted request', logs.accepted, 'apply_inputs', 'resume_request'],
  ['a claimed input', logs.claimed, 'apply_inputs', 'reconcile_request_inputs'],
  ['a prepared input', logs.prompted, 'call_model', 'resume_turn'],
  ['an open model call', logs.calling, 'abandon_turn', 'reconcile_model_outcome'],
  ['a response without calls', logs.responded, 'end_turn', 'resume_turn'],
  ['an answer', logs.answered, 'finish', 'reconcile_request_outcome'],
  ['an answer and a steer', [...logs.answered, acceptSteer('next')], 'apply_inputs', 'reconcile_request_outcome'],
  ['an answer and a queued input', [...logs.answered, acceptSteer('later')], 'finish', 'reconcile_request_outcome'],
  ['an answer and a correction', [...logs.answered, notice], 'call_model', 'resume_turn'],
  [
    'a paused response',
    [...logs.calling, recordResponse([], 'pause'), ['turn_completed']],
    'call_model',
    'resume_turn',
  ],
  ['a scheduled call', logs.scheduled, 'run_tools', 'resume_turn'],
  ['an open decision', logs.asking, 'wait', 'resolve_permissions'],
  ['an open decision and a now steer', [...logs.asking, acceptSteer('now')], 'run_tools', 'resolve_permissions'],
  ['an answered decision', [...logs.suspended, recordDecision('allow_once')], 'run_tools', 'resume_request'],
  ['a started non-idempotent call', logs.started, 'recover_tools', 'reconcile_tool_outcomes'],
  ['a started pure call', [...logs.scheduled, startTool('pure')], 'recover_tools', 'resume_turn'],
  ['a tool result', logs.settled, 'end_turn', 'resume_turn'],
  ['a finished tool turn', [...logs.settled, ['turn_completed']], 'call_model', 'resume_turn'],
  ['a terminating request', [...logs.started, ['request_ending', { error }]], 'fail', 'resume_request'],
])('after %s, the next step and the recovery action are as specified', (_name, entries, kind, action) => {
  const state = foldEntries(entries);
  expect([getNextStep(state, state.request, true).kind, getRecoveryPlan(state).action]).toEqual([kind, action]);
});

it.each([
  [true, 'wait'],
  [false, 'finish'],
])('with a running background subagent and joinSubagents %s, the next step is %s', (joinSubagents, kind) => {
  const state = foldEntries([
    ...logs.delegated,
    logs.settled.at(-1),
    ['turn_completed'],
    ['turn_started', { turn: 2 }],
    ...logs.answered.slice(-3),
  ]);
  expect(getNextStep(state, state.request, joinSubagents).kind).toBe(kind);
});

it.each([
  ['idle', logs.completed],
  ['running', [...logs.completed, acceptInput('second')]],
  ['suspended', logs.suspended],
  ['running', [...logs.suspended, ['request_ending', { error }]]],
  ['blocked', [...logs.started, ['request_blocked', { error }]]],
])('reports the session status %s', (status, entries) => {
  expect(getSessionStatus(foldEntries(entries))).toBe(status);
});
