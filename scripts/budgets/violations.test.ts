import { expect, it } from 'vitest';
import { findViolations } from './violations.ts';

const budgets = { core: { files: 100 } };

it('allows a figure up to 5% over its budget, and no more', () => {
  expect(findViolations(budgets, { core: { files: 105 } })).toEqual([]);
  expect(findViolations(budgets, { core: { files: 106 } })).toEqual(['core: files is 106, over its budget of 100.']);
});

it('fails when the budgets and the figures have different keys', () => {
  expect(findViolations(budgets, { cli: { files: 1 } })).toEqual([
    'core: files has a budget, and was not measured.',
    'cli: files has no budget.',
  ]);
});
