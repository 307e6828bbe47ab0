import { createAgent, NoEffectError, SdkError } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { describe, expect, it } from 'vitest';

/** The model sends a parcel, and sends it again if the call failed. */
async function sendParcel(toolOptions) {
  const send = createRecordingTool('send', toolOptions);
  const provider = scriptedModel(({ messages }) =>
    messages.length === 1 || (messages.length === 3 && messages[2].isError) ? callTools('send') : 'Done.',
  );
  const agent = createAgent({
    provider,
    model: 'test',
    tools: [send],
    permissionRules: { allow: [{ toolName: 'send' }] },
  });
  return { run: await agent.run('Send it'), runCount: send.runs.length };
}

const throwError = (error) => () => Promise.reject(error);
const RESET = new Error('socket hang up');

describe('a non_idempotent tool that throws', () => {
  it.each([
    ['has no reconcile', { execute: throwError(RESET) }],
    ['throws an SdkError from a nested call', { execute: throwError(new SdkError('TOOL_FAILED', 'inner agent')) }],
    ['is reconciled as unknown', { execute: throwError(RESET), reconcile: () => ({ status: 'unknown' }) }],
    [
      'throws after a yield',
      {
        async *execute() {
          yield { kind: 'progress' };
          throw RESET;
        },
      },
    ],
  ])('needs an approval to repeat when it %s', async (_, options) => {
    const { run, runCount } = await sendParcel(options);
    expect([run.status, runCount, run.toolCalls[0].error.code]).toEqual(['suspended', 1, 'TOOL_OUTCOME_UNKNOWN']);
  });

  it('gives the model the result that reconcile found', async () => {
    const reconcile = () => ({ status: 'completed', result: 'Tracking 77' });
    const { run, runCount } = await sendParcel({ execute: throwError(RESET), reconcile });
    expect([run.status, runCount, run.toolCalls[0].output]).toEqual(['succeeded', 1, 'Tracking 77']);
  });

  it.each([
    ['throws NoEffectError', { execute: throwError(new NoEffectError('socket hang up')) }],
    ['is reconciled as not_started', { execute: throwError(RESET), reconcile: () => ({ status: 'not_started' }) }],
  ])('may be called again when it %s', async (_, options) => {
    const { run, runCount } = await sendParcel(options);
    expect([run.status, runCount, run.toolCalls[0].output]).toEqual(['succeeded', 2, 'socket hang up']);
  });
});

const cyclic = new Error('outer');
cyclic.cause = new Error('inner', { cause: cyclic });

it.each([
  [new AggregateError([new Error('replica 1 down'), new Error('replica 2 down')]), 'replica 1 down: replica 2 down'],
  [new TypeError('fetch failed', { cause: new AggregateError([new Error('ETIMEDOUT')]) }), 'fetch failed: ETIMEDOUT'],
  [new Error('query: denied', { cause: new Error('denied') }), 'query: denied'],
  [new RangeError(), 'RangeError'],
  [cyclic, 'outer: inner'],
])('describes %s to the model with its causes', async (error, expected) => {
  const { run } = await sendParcel({ kind: 'readonly', execute: throwError(error) });
  expect(run.toolCalls[0].output).toBe(expected);
});
