import { expect, it } from 'vitest';
import { createAgUiHandler } from '@longhaul/sdk/ag-ui';
import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { evaluateGrounding, createToolMessage } from '../../../packages/core/test/guardrails/fixture.ts';
import { createWorkspace } from '../tools/workspace.ts';
import { generateRandomText, createFuzzCases, mutateJson, silentLogger } from './mutate.ts';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

it('answers malformed AG-UI input with a run that ends, or with a typed 4xx', async () => {
  const agent = createAgent({ provider: scriptedModel(() => 'OK'), model: 'test', logger: silentLogger });
  const faults = [];
  const handler = createAgUiHandler({
    agent,
    authorize: () => ({ ownerId: 'u', mayApprove: true }),
    frontendTools: ['pick'],
    input: { project: () => ({}) },
    logger: { ...silentLogger, error: (message) => faults.push(message) },
  });
  const image = { type: 'image', source: { type: 'data', value: PNG, mimeType: 'image/png' } };
  for (const { seed, random } of createFuzzCases(200)) {
    const input = {
      threadId: `t${seed >> 2}`,
      runId: `r${seed}`,
      messages: [
        { id: 'a', role: 'assistant', content: 'Hi' },
        { id: 'b', role: 'tool', toolCallId: 'c', content: 'Done' },
        { id: `m${seed}`, role: 'user', content: [{ type: 'text', text: 'Look' }, image] },
      ],
      state: { page: 1 },
      tools: [{ name: 'pick', description: 'Picks', parameters: { type: 'object', properties: { a: {} } } }],
      context: [{ description: 'Page', value: 'home' }],
      forwardedProps: { longhaul: { priority: 'next' } },
      resume: seed % 8 ? [] : [{ interruptId: 'i', status: 'resolved', payload: { decision: 'approve' } }],
    };
    const init = { method: 'POST', headers: { 'content-type': 'application/json' } };
    const body = JSON.stringify(mutateJson(random, input));
    const response = await handler(new Request('http://127.0.0.1/', { ...init, body }));
    const text = await response.text();
    if (response.ok) expect.soft(text, body).toMatch(/"RUN_(FINISHED|ERROR)"/);
    else expect.soft(`${response.status} ${JSON.parse(text).error.code}`, body).toBe('400 AG_UI_INPUT');
  }
  expect(faults).toEqual([]);
});

it('attaches nothing from outside the roots or from a key file, however it is mentioned', async () => {
  const notebook = {
    nbformat: 4,
    cells: [{ cell_type: 'code', source: ['1'], outputs: [{ data: { 'image/png': PNG } }] }],
  };
  const { writeFile, defaultContext } = createWorkspace({
    'a.txt': 'one\ntwo\n',
    '.env': 'HIDDEN',
    '../out.txt': 'HIDDEN',
  });
  const model = scriptedModel(() => 'OK');
  const agent = createAgent({ provider: model, model: 'test', defaultContext, logger: silentLogger });
  const marks = [' @', ' @', '"', '../', './', '#L', '-', '0', '9'.repeat(30), '\0', '\ud800', '*', '\\', '/'];
  for (const { seed, random } of createFuzzCases(40)) {
    writeFile('n.ipynb', JSON.stringify(mutateJson(random, notebook)));
    writeFile('p.png', Buffer.from(PNG, 'base64').subarray(0, random.nextInteger(0, 70)));
    const text = generateRandomText(random, [...marks, 'a.txt', '.env', 'out.txt'], 12);
    const run = await agent.run(`See @n.ipynb @p.png @x/../${text}`);
    expect.soft(run.status, `seed ${seed}: ${run.error?.message}`).toBe('succeeded');
    const sent = JSON.stringify(model.requests.at(-1).messages);
    expect.soft(sent, `seed ${seed}`).not.toMatch(/HIDDEN|Cannot read prop|is not a function|is not iterable/);
  }
});

it('returns a verdict for any sequence of figures, with spans inside the answer', async () => {
  const words = ['March ', ' PM', 'million', '[evidence:', ']', '```', '9'.repeat(400), '٣', '𝟙', '\ud800', 'e9'];
  const pieces = [...'0159,.-−$€%:/ kT()\n'.split(''), '000', '2024', ...words];
  for (const { seed, random } of createFuzzCases(500)) {
    const answer = generateRandomText(random, pieces, 25);
    const tolerance = random.pickItem(['exact', 'rounded']);
    const verdict = await evaluateGrounding(answer, [createToolMessage('t', generateRandomText(random, pieces, 25))], {
      tolerance,
    });
    for (const { start, end, text } of verdict.metadata?.violations ?? []) {
      expect.soft(answer.slice(start, end), `seed ${seed}`).toBe(text);
      expect.soft(end, `seed ${seed}`).toBeGreaterThan(start);
    }
  }
});
