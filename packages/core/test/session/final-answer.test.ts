import { describe, expect, it } from 'vitest';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';

function runScript(script, options = {}) {
  const tools = [createRecordingTool('lookup', { kind: 'readonly' })];
  return createAgent({ provider: scriptedModel(script), model: 'test', tools, ...options }).run('Go');
}

describe('an empty response', () => {
  it.each([
    ['after a tool result', [callTools('lookup'), '']],
    ['of whitespace', [callTools('lookup'), ' \n']],
    ['with only reasoning', [{ thinking: 'Hmm' }]],
  ])('%s is followed by another model call', async (_name, script) => {
    expect(await runScript([...script, 'Found it'])).toMatchObject({ status: 'succeeded', text: 'Found it' });
  });

  it('fails the request with OUTPUT_EMPTY the third time', async () => {
    const result = await runScript([callTools('lookup'), '', '', '']);
    expect(result).toMatchObject({ status: 'failed', error: { code: 'OUTPUT_EMPTY' }, turns: 4 });
  });
});

describe('structured output', () => {
  const outputFormat = { type: 'object' };

  it.each(['9007199254740993', '-12345678901234567890', '9007199254740993.0'])('does not round %s', async (digits) => {
    const result = await runScript([`{"ids":[1,${digits}]}`, `{"ids":["${digits}"]}`], { outputFormat });
    expect(result.output).toEqual({ ids: [digits] });
  });

  it('fails if the model keeps writing an inexact integer', async () => {
    const result = await runScript(Array(3).fill('{"id":9007199254740993}'), { outputFormat });
    expect(result.error).toMatchObject({ code: 'OUTPUT_INVALID', message: expect.stringContaining('2^53') });
  });

  it('accepts safe integers, long fractions, exponents and digits in strings', async () => {
    const text = '{"a":9007199254740991,"b":0.12345678901234567890,"c":1e30,"d":"\\" 12345678901234567890"}';
    expect((await runScript([text], { outputFormat })).output).toEqual(JSON.parse(text));
  });
});
