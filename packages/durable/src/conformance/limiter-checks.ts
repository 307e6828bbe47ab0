import assert from 'node:assert/strict';
import type { LimiterRecord, LimiterStore } from '../ports/limiter-store.ts';
import type { Checks, LeasedStore } from './fixtures.ts';

const FIRST: LimiterRecord = { revision: 'r1', body: '{"text":\n"é"}' };
const SECOND: LimiterRecord = { revision: 'r2', body: '{}' };

export const limiterChecks: Checks<LeasedStore & LimiterStore> = {
  async 'swaps a limiter record only over the expected revision, and returns the stored one'(store) {
    assert.deepEqual(await store.swapLimiterRecord('a/b', FIRST, undefined), FIRST);
    assert.deepEqual(await store.swapLimiterRecord('a/b', SECOND, undefined), FIRST);
    assert.deepEqual(await store.swapLimiterRecord('a/b', SECOND, 'r0'), FIRST);
    assert.deepEqual(await store.swapLimiterRecord('A/b', SECOND, 'r0'), SECOND);
    assert.deepEqual(await store.swapLimiterRecord('a/b', SECOND, 'r1'), SECOND);
  },

  async 'accepts one of several concurrent swaps of a limiter record'(store) {
    await store.swapLimiterRecord('key', FIRST, undefined);
    const swaps = ['a', 'b', 'c', 'd'].map((revision) => store.swapLimiterRecord('key', { revision, body: '' }, 'r1'));
    const revisions = new Set((await Promise.all(swaps)).map(({ revision }) => revision));
    assert.equal(revisions.size, 1);
    assert.ok(!revisions.has('r1'));
  },
};
