import { describe, expect, it } from 'vitest';
import { deepFreeze } from '../../src/base/deep-freeze.ts';
import { decodeGraph, encodeGraph } from '../../src/base/object-graph.ts';
import { decodeWorkingState, encodeWorkingState } from '../../src/state/working-state.ts';
import * as logs from './fixture.ts';

describe('an object graph', () => {
  const LONG = 'x'.repeat(70_000);

  it.each([
    ['primitives', [null, undefined, true, 1.5, Infinity, Number.NaN, '', '\0\ud800']],
    ['collections', { map: new Map([['a', new Set([1, { b: undefined }])]]), empty: [[], {}, new Map()] }],
    ['data that looks like a node', [['ref', 0], deepFreeze([['blob', 0, 1]])]],
    ['long strings', [LONG, deepFreeze({ parts: [{ data: LONG }, { text: 'short' }] })]],
  ])('round-trips %s', (_name, value) => {
    expect(decodeGraph(encodeGraph(value))).toStrictEqual(value);
  });

  it('keeps shared references, frozenness and a "__proto__" key', () => {
    const shared = { count: 1 };
    const frozen = deepFreeze(JSON.parse(`{"__proto__":{"text":"${LONG}"}}`));
    const encoded = encodeGraph({ list: [shared], set: new Set([shared]), frozen });
    const { list, set, frozen: decoded } = decodeGraph(encoded);
    expect(encoded.blobs).toEqual([LONG]);
    expect([set.has(list[0]), Object.isFrozen(list[0]), Object.isFrozen(decoded)]).toEqual([true, false, true]);
    expect([Object.keys(decoded), decoded.text]).toEqual([['__proto__'], undefined]);
  });

  it('rejects a blob of the wrong length', () => {
    expect(() => decodeGraph({ ...encodeGraph(LONG), blobs: ['x'] })).toThrow(/has 1 characters; expected 70000/);
  });
});

describe('the working state', () => {
  const roundTrip = (entries) => decodeWorkingState(encodeWorkingState(logs.foldEntries(entries)).graph);

  it('keeps the identity of the open request, its call and its decision', () => {
    const { request, requests, lastRequest, openDecisions, decisions } = roundTrip(logs.suspended);
    expect([requests.get('request'), lastRequest]).toEqual([request, request]);
    expect(request.turn.calls.get('call')).toBe(request.calls[0]);
    expect(request.calls[0].decision).toBe(openDecisions.get('approval'));
    expect(decisions.get('approval')).toBe(openDecisions.get('approval'));
  });

  it('keeps a tool result until its turn ends, and then only in the context', () => {
    expect(roundTrip(logs.settled).request.calls[0].result).toMatchObject({ content: 'Paid' });
    expect(roundTrip([...logs.settled, ['turn_completed']])).toMatchObject({
      request: { calls: [{ status: 'settled', result: undefined }] },
      context: [{}, {}, { content: 'Paid' }],
      messages: [],
      messageOffset: 3,
    });
  });
});

it('keeps the result of a deferred call that the model has not received', () => {
  const calls = ['call', 'other'].map((id) => ({ type: 'tool_call', id, name: 'pay', input: {} }));
  const state = logs.foldEntries([
    ...logs.calling,
    logs.recordResponse(calls),
    ...logs.settled.slice(-2),
    ['permission_requested', { approvalId: 'approval', kind: 'approval', reason: 'Pays' }, { toolAttemptId: 'other' }],
    ['turn_deferred'],
    ['turn_started', { turn: 2 }],
    ['turn_unanswered'],
    logs.recordDecision('reject_once'),
    ['tool_failed', { error: logs.error }, { toolAttemptId: 'other' }],
  ]);
  const { request } = decodeWorkingState(encodeWorkingState(state).graph);
  expect(request.calls[1].result).toMatchObject({ content: 'Aborted' });
});
