import { describe, expect, it } from 'vitest';
import { createSecretRedactor, defineTool } from '@longhaul/sdk';
import { getSessionIds, openFleet, STORE_KINDS } from './fixture.ts';

describe.each(STORE_KINDS)('search on %s', (kind) => {
  it('finds messages, arguments, results, keys and labels, within a filter', async () => {
    const keys = [];
    const execute = (_, { idempotencyKey }) => (keys.push(idempotencyKey), { parcel: 88_123 });
    const { agent, client } = await openFleet(kind, { execute });
    await agent.run('Lookup ORD-1042', { sessionId: 'lookup', tenantId: 'acme' });
    await agent.run('Say "Größe"\nand 我要退款 to Ünal: 100% refunded', {
      sessionId: 'chat',
      tenantId: 'globex',
      title: 'Broken kettle',
      metadata: { email: 'ann@example.test' },
    });
    await agent.run('Fail ORD-1042', { sessionId: 'failed', tenantId: 'globex' });
    const searchIds = async (text, filter) => getSessionIds(await client.search(text, filter));
    for (const text of ['88123', keys[0], 'acme']) expect(await searchIds(text), text).toEqual(['lookup']);
    for (const text of ['"größe"', '退款', 'ünal', '100%', 'refund', 'kettle BROKEN', 'ann@example.test', 'chat'])
      expect(await searchIds(text), text).toEqual(['chat']);
    // The agent's definition and the names of event fields are not searched.
    for (const text of ['zeppelin', 'inputId', '104', 'ORD-1043', 'kettle 1042', '%', "'; --", ''])
      expect(await searchIds(text), text).toEqual([]);
    expect(await searchIds('1042')).toEqual(['failed', 'lookup']);
    expect(await searchIds('ord-1042', { tenantId: 'acme' })).toEqual(['lookup']);
    expect(await searchIds('ord-1042', { lastOutcome: 'failed' })).toEqual(['failed']);
    const [first] = await client.search('1042', { limit: 1 });
    expect(first.match).toMatchObject({ eventType: 'input_accepted', excerpt: 'Fail ORD-1042' });
    expect(await searchIds('1042', { after: first })).toEqual(['lookup']);
    await expect(client.search('a'.repeat(501))).rejects.toMatchObject({ code: 'INPUT_INVALID' });
  });

  it("finds the idempotency key of a subagent's step, and names the parent", async () => {
    let stepKey;
    const execute = (_, context) =>
      context.runStep('pay', ({ idempotencyKey }) => void (stepKey = idempotencyKey)).then(() => 'Paid');
    const tools = [
      defineTool({
        name: 'refund',
        description: 'Pays',
        kind: 'execute',
        durable: true,
        parameters: { type: 'object' },
        execute,
      }),
    ];
    const { agent, client } = await openFleet(kind, { tools, permissionMode: 'yolo' });
    await agent.run('Delegate Refund 7', { sessionId: 'root' });
    expect(await client.search(stepKey)).toMatchObject([
      { parentSessionId: 'root', match: { eventType: 'step_started' } },
    ]);
  });

  it('neither shows a secret nor confirms a part of one', async () => {
    const { agent, client } = await openFleet(kind, { redactor: createSecretRedactor(['hunter-774411-secret']) });
    await agent.run('My password is hunter-774411-secret, thanks', { sessionId: 'a', title: 'hunter-774411-secret' });
    for (const text of ['hunter-774411-secret', '774411', 'password hunter'])
      expect(await client.search(text)).toEqual([]);
    expect(await client.search('password')).toMatchObject([
      { match: { excerpt: 'My password is [REDACTED], thanks' } },
    ]);
  });
});

it.runIf(STORE_KINDS.includes('postgres'))('finds a session behind the newest 2,000 on PostgreSQL', async () => {
  const { agent, client, store } = await openFleet('postgres');
  await agent.run('Order 1042', { sessionId: 'old' });
  const events = (await store.read('old')).slice(0, 1).map((event) => ({ ...event, recordedAt: Date.now() + 1_000 }));
  await Promise.all(
    Array.from({ length: 2_001 }, (_, index) =>
      store.append(`new-${index * 2 + 1}`, events, { expectedLastSequence: 0 }),
    ),
  );
  expect(getSessionIds(await client.search('1042'))).toEqual(['old']);
});

it.each(['title', 'metadata', 'signal'])(
  'finds no resolved credential in a %s that a worker stored first',
  async (field) => {
    const apiKey = 'sk-resolvedcredential';
    const { client, worker } = await openFleet('memory', { resolveSession: () => ({ dependencies: { apiKey } }) });
    const target = { agentId: 'support', sessionId: 's' };
    const labels = { title: { title: `Key ${apiKey}` }, metadata: { metadata: { note: `Key ${apiKey}` } } };
    if (field === 'signal') await client.sendSignal(target, 'rotated', `Key ${apiKey}`);
    const receipt = await client.send(target, 'Hi', labels[field]);
    await worker.start();
    await client.result(receipt);
    expect(await client.search('resolvedcredential')).toEqual([]);
    expect((await client.search('key'))[0].match.excerpt).toContain('Key [REDACTED]');
  },
);
