import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { connectProvider } from './fixture.ts';

const REPLY = `data: ${JSON.stringify({ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }] })}\n\n`;

/** Resets a connection if `shouldReset(isReused)` is true. `outcomes` records what happened to each request. */
async function connectResettingServer(shouldReset) {
  const outcomes = [];
  const usedSockets = new WeakSet();
  const server = http.createServer((request, response) => {
    const isReset = shouldReset(usedSockets.has(request.socket));
    usedSockets.add(request.socket);
    outcomes.push(isReset ? 'reset' : 'answered');
    if (isReset) request.socket.destroy();
    else request.resume().on('end', () => response.end(REPLY));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { callModel } = await connectProvider('chat', undefined, {
    baseUrl: `http://127.0.0.1:${server.address().port}`,
  });
  return { outcomes, callModel };
}

test('a request on a stale connection is sent once more, on a new one, although the pool holds other stale ones', async () => {
  const { outcomes, callModel } = await connectResettingServer((isReused) => isReused);
  await Promise.all([callModel(), callModel(), callModel()]);
  expect((await callModel()).finishReason).toBe('stop');
  expect(outcomes.slice(3)).toEqual(['reset', 'answered']);
});

test('a reset of a new connection is a transient failure, and is not sent again', async () => {
  let isDown = false;
  const { outcomes, callModel } = await connectResettingServer(() => isDown);
  await Promise.all([callModel(), callModel(), callModel()]);
  isDown = true;
  await expect(callModel()).rejects.toMatchObject({ failureClass: 'transient' });
  expect(outcomes.slice(3)).toEqual(['reset', 'reset']);
  await expect(callModel()).rejects.toMatchObject({ failureClass: 'transient' });
  expect(outcomes).toHaveLength(6);
});
