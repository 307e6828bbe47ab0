import { describe, expect, it } from 'vitest';
import { formatMessages, listenOnLoopback, startFixture, waitForLine, waitUntil } from './fixture.ts';

/** Returns a `fetch` that fails like a lost connection while `isDown` is set. */
function createNetwork() {
  const network = {
    isDown: false,
    fetch: (url, init) => (network.isDown ? Promise.reject(new TypeError('fetch failed')) : fetch(url, init)),
  };
  return network;
}

function createStorage() {
  const values = new Map();
  return {
    values,
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
  };
}

describe('LonghaulAgent', () => {
  it('keeps unsent messages across a reload, and delivers each once, in order', async () => {
    const { createLonghaulClient, model } = await startFixture();
    const storage = createStorage();
    const network = Object.assign(createNetwork(), { isDown: true });
    const client = createLonghaulClient({ storage, fetch: network.fetch, maxReconnects: 0 });
    for (const text of ['One', 'Two']) await expect(client.send(text)).rejects.toThrow('fetch failed');
    expect(client).toMatchObject({ status: 'disconnected', outbox: [{ status: 'unsent' }, { status: 'unsent' }] });

    model.answerAll('Noted');
    const reloaded = createLonghaulClient({ storage });
    await reloaded.connectAgent();
    network.isDown = false;
    await client.connectAgent();
    for (const viewer of [reloaded, client]) {
      expect(formatMessages(viewer).filter((line) => line.startsWith('user'))).toEqual(['user: One', 'user: Two']);
      expect(viewer).toMatchObject({ status: 'idle', outbox: [] });
    }
    expect(storage.values.size).toBe(0);
  });

  it('delivers a Stop that is requested while reconnecting', async () => {
    const { createLonghaulClient, model, server } = await startFixture();
    const network = createNetwork();
    const client = createLonghaulClient({ fetch: network.fetch });
    const running = client.send('Hello');
    (await model.waitForCall()).emitText('Half');
    await waitForLine(client, 'assistant: Half');
    network.isDown = true;
    server.closeAllConnections();
    await waitUntil(() => expect(client.status).toBe('reconnecting'));
    const stopping = client.stop();
    await new Promise(setImmediate);
    network.isDown = false;
    await Promise.all([stopping, running]);
    expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Half [partial]']);
  });

  it.each(['before the headers', 'after the headers'])('reconnects when a connection goes silent %s', async (stage) => {
    const { createLonghaulClient, model, url } = await startFixture(undefined, { handler: { keepAliveMs: 20 } });
    const silent = await listenOnLoopback((_request, response) => {
      if (stage === 'after the headers')
        response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    });
    const urls = [silent.url];
    const client = createLonghaulClient({ idleTimeoutMs: 500, fetch: (_url, init) => fetch(urls.pop() ?? url, init) });
    await Promise.all([client.send('Hello'), model.reply('Hi')]);
    expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Hi']);
  });

  it('keeps a refused message in the outbox, with a readable error', async () => {
    const { createLonghaulClient } = await startFixture(undefined, { handler: { limits: { maxBodyBytes: 500 } } });
    const client = createLonghaulClient();
    const message = 'The request body is larger than 500 bytes (limits.maxBodyBytes).';
    await expect(client.send('x'.repeat(600))).rejects.toMatchObject({ status: 413, code: 'AG_UI_LIMIT', message });
    expect(client).toMatchObject({ messages: [], outbox: [{ status: 'rejected', error: message }] });
    client.discardMessage(client.outbox[0].id);
    expect(client.outbox).toEqual([]);
  });
});
