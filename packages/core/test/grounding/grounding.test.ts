import { createClaimGroundingGuardrail } from '../../src/index.ts';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FAITHFUL, UNFAITHFUL } from './corpus.ts';
import { evaluateGrounding, createToolMessage } from '../guardrails/fixture.ts';

async function findAnswersWithVerdict(corpus, action) {
  const answers = [];
  for (const [evidence, answer, tolerance] of Object.values(corpus).flat()) {
    const verdict = await evaluateGrounding(answer, [createToolMessage('lookup', evidence)], { tolerance });
    if (verdict.action === action) answers.push(answer);
  }
  return answers;
}

// docs/grounding.md quotes these counts and kinds.
describe('on the labelled corpus', () => {
  it('has exactly these false positives', async () => {
    expect(Object.values(FAITHFUL).flat()).toHaveLength(106);
    expect(await findAnswersWithVerdict(FAITHFUL, 'block')).toEqual([
      'It is 5 degrees below zero.',
      'Net income: ($1,200)',
      'The spread is 25 basis points.',
      'We have roughly 8,400 customers.',
      'We have more than 8,000 customers.',
      'Checkout takes 2,300 ms at p99.',
      'You were charged $19.99.',
      'Bestellt am 5. März 2024.',
      'It was created on March 5, 2024.',
      'You placed it at 9:30 AM Eastern.',
      'You can (1) wait, or else call; (2) cancel.',
      'This needs Python 3.12 or Windows 11.',
      'It tracks the S&P 500.',
      'I found 2 flights.',
      'In all, 211 units were sold.',
      'Before tax it was $1,135.74.',
      'It rose by 25%, from 200 to 250.',
      'There are 3 seats left.',
    ]);
  });

  it('has exactly these false negatives', async () => {
    expect(Object.values(UNFAITHFUL).flat()).toHaveLength(72);
    expect(await findAnswersWithVerdict(UNFAITHFUL, 'allow')).toEqual([
      'Sign-ups fell 8% this week.',
      'Revenue grew 0.12%.',
      'Revenue grew 41%.',
      'Search answers in 42 seconds.',
      'You placed it on a Friday.',
      'The total was $98.76.',
      'BA117 costs £389.99.',
      '318 tests failed.',
      'It has seven items.',
      'Revenue doubled.',
      'We rank 2nd in the market.',
      'You should order 500 units.',
      'Your order id is ORD-11111.',
    ]);
  });
});

describe('evidence', () => {
  const createUserMessage = (content, synthetic) => ({ id: 'u', role: 'user', content, synthetic });

  it.each([
    ['nothing', [], 0, 'block'],
    ['a tool result', [createToolMessage('t', 42)], 0, 'allow'],
    ['a failed tool result', [createToolMessage('t', 42, true)], 0, 'block'],
    ["an earlier request's tool result", [createToolMessage('t', 42), createUserMessage('And now?')], 1, 'block'],
    [
      "the user's words in an earlier request",
      [createUserMessage('I have 42'), createUserMessage('How many?')],
      1,
      'allow',
    ],
    ['a summary or notice', [createUserMessage('There are 42', true)], 0, 'block'],
    ["the model's own words", [{ id: 'a', role: 'assistant', content: [{ type: 'text', text: '42' }] }], 0, 'block'],
  ])('a figure that is in %s', async (_, messages, requestStart, action) => {
    expect((await evaluateGrounding('There are 42.', messages, {}, requestStart)).action).toBe(action);
  });

  it('comes from the host as a list or a function', async () => {
    const sources = [{ ref: 'prices', content: { pro: 49 } }];
    expect((await evaluateGrounding('Pro is $49.', [], { evidenceSources: sources })).action).toBe('allow');
    expect((await evaluateGrounding('Pro is $49.', [], { evidenceSources: async () => sources })).action).toBe('allow');
    expect((await evaluateGrounding('Pro is $59.', [], { evidenceSources: async () => sources })).action).toBe('block');
  });

  it('grounds any amount that is printed from it, and not its neighbour', async () => {
    const printing = fc.constantFrom('en-US', 'en-IN', 'de-CH', 'fr-FR');
    const property = fc.asyncProperty(fc.integer({ min: -1e11, max: 1e11 }), printing, async (cents, locale) => {
      const answer = `It is ${(cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 })} today.`;
      expect((await evaluateGrounding(answer, [createToolMessage('t', { amount: cents / 100 })])).action).toBe('allow');
      expect((await evaluateGrounding(answer, [createToolMessage('t', { amount: (cents + 1) / 100 })])).action).toBe(
        'block',
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 200 });
  });
});

describe('citations', () => {
  const call = { type: 'tool_call', id: 'call-billing', providerCallId: 'toolu_01', name: 'billing', input: {} };
  const messages = [
    { id: 'u', role: 'user', content: 'What did the last 30 days cost?' },
    { id: 'a', role: 'assistant', content: [call] },
    createToolMessage('billing', { cost: 120 }),
  ];
  const evidenceSources = [{ ref: 'plan-7', content: 'The plan includes 5 seats.' }];

  it.each([
    ['Your 30 days cost $120 [evidence:billing].', undefined],
    ['It cost $120. [evidence:toolu_01] You have 5 seats [evidence:plan-7].', undefined],
    ['You have 5 seats. It cost $120 [evidence:call-billing].', undefined],
    ['5 seats cost $120 [evidence:plan-7][evidence:billing].', undefined],
    ['It cost $120 [evidence:plan-7].', 'wrong_source'],
    ['5 seats cost $120. [evidence:billing]', 'wrong_source'],
    ['All is paid [evidence:ledger].', 'unknown_source'],
    ['It cost $130 [evidence:billing].', 'ungrounded'],
  ])('%s', async (answer, kind) => {
    const verdict = await evaluateGrounding(answer, messages, { evidenceSources });
    expect(verdict.metadata?.violations[0].kind).toBe(kind);
  });
});

describe('verdicts', () => {
  it('report bounded spans and none of the text around them', async () => {
    const verdict = await evaluateGrounding(`Private words. ${'It costs -$1,234.50 now. '.repeat(500)}`, []);
    expect(verdict.metadata.count).toBe(500);
    expect(verdict.metadata.violations).toHaveLength(10);
    expect(verdict.metadata.violations[0]).toEqual({ kind: 'ungrounded', start: 24, end: 34, text: '-$1,234.50' });
    expect(JSON.stringify(verdict)).not.toMatch(/Private|costs/);
  });

  it('allow the answer in flag mode, and still report the violations', async () => {
    expect(createClaimGroundingGuardrail({ onViolation: 'flag' }).flagOnly).toBe(true);
    const verdict = await evaluateGrounding('It is 42.', [], { onViolation: 'flag' });
    expect(verdict).toMatchObject({ action: 'allow', reason: expect.stringContaining('"42"'), metadata: { count: 1 } });
  });

  it('are reached on long runs of digits and separators', async () => {
    for (const unit of ['1', '1.', '1-', 'a1-', 'a@', '[evidence:', '```ts\n']) {
      const verdict = await evaluateGrounding(`It is 42.\n${unit.repeat(50_000)}`, [
        createToolMessage('t', unit.repeat(50_000)),
      ]);
      expect(verdict.reason).toContain('"42"');
    }
  });
});

it('names the invalid option', async () => {
  expect(() => createClaimGroundingGuardrail({ tolerence: 'exact' })).toThrow(/Did you mean "tolerance"/);
  expect(() => createClaimGroundingGuardrail({ evidenceSources: [{ content: 1 }] })).toThrow(/evidenceSources.0.ref/);
  await expect(evaluateGrounding('42', [], { evidenceSources: () => 'prices' })).rejects.toMatchObject({
    code: 'CONFIG_INVALID',
  });
});
