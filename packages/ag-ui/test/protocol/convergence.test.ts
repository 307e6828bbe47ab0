import { setImmediate as tick } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ProviderError } from '@longhaul/sdk';
import { hostInProcess, runClient, startFixture, waitUntil } from './fixture.ts';

const ACTIONS = [
  'emitText',
  'emitReasoning',
  'call',
  'finish',
  'retry',
  'fail',
  'now',
  'next',
  'later',
  'stop',
  'join',
];

it("converges every viewer to the log's messages after any sequence of events", async () => {
  const { createLonghaulClient, createStockClient, model } = await startFixture(hostInProcess);
  let threads = 0;
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...ACTIONS), { maxLength: 12, size: 'max' }),
    async (actions) => {
      const threadId = `thread ${threads++}`;
      const viewers = [];
      const runs = [];
      const settled = new Set(model.calls);
      const findOpenCall = () => model.calls.find((call) => !settled.has(call) && !call.signal.aborted);
      const completeCall = (act) => {
        const call = findOpenCall();
        if (call) act(call, settled.add(call));
      };
      const addViewer = async (act) => {
        const viewer = createLonghaulClient({ threadId });
        viewers.push(viewer);
        runs.push(act(viewer));
        await waitUntil(() => expect(viewer.events).not.toEqual([]));
      };
      const sendMessage = (priority) => addViewer((viewer) => viewer.send(`message ${viewers.length}`, { priority }));
      const actionHandlers = {
        emitText: () => findOpenCall()?.emitText('word '),
        emitReasoning: () => findOpenCall()?.emitReasoning('thought '),
        call: () => completeCall((call) => call.finish('', ['lookup', {}])),
        finish: () => completeCall((call) => call.finish('end')),
        retry: () => completeCall((call) => call.fail(new ProviderError('busy', { failureClass: 'transient' }))),
        fail: () => completeCall((call) => call.fail(new ProviderError('bad', { failureClass: 'permanent' }))),
        stop: () => createLonghaulClient({ threadId }).stop(),
        join: () => addViewer((viewer) => viewer.connectAgent()),
      };
      for (const action of ['next', ...actions]) {
        await (actionHandlers[action] ?? sendMessage)(action);
        await tick();
      }
      let ended = false;
      const lastEvent = Promise.all(runs).finally(() => (ended = true));
      await waitUntil(() => (actionHandlers.finish(), expect(ended).toBe(true)));
      await lastEvent;

      const referenceClient = createStockClient({ threadId });
      await runClient(referenceClient);
      const getVisibleMessages = ({ messages }) =>
        messages.filter(({ role, content }) => role !== 'reasoning' || content);
      // A viewer whose run ended early has a prefix of the thread's messages.
      for (const viewer of viewers)
        expect(getVisibleMessages(viewer)).toEqual(
          getVisibleMessages(referenceClient).slice(0, getVisibleMessages(viewer).length),
        );
      expect(Math.max(...viewers.map((viewer) => getVisibleMessages(viewer).length))).toBe(
        getVisibleMessages(referenceClient).length,
      );
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 25, endOnFailure: true });
}, 200_000);
