import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import { createAgent, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { drainStream, startStrictServer } from '@longhaul/test-support/sessions';
import { createLatch, createSupportAgent, refundOnce, STORE_KINDS, startFleet, TARGET } from './fleet.ts';

const outputFormat = v.object({ severity: v.number() });

describe.each([
  ['anthropic', 'claude-sonnet-4-5', 'claude-haiku-4-5'],
  ['responses', 'gpt-4.1', 'gpt-4.1-mini'],
  ['chat', 'gpt-4.1', 'gpt-4.1-mini'],
])('on the %s wire', (wire, agentModel, model) => {
  it.each(STORE_KINDS)("keeps a request's settings when its worker is lost, on the %s store", async (kind) => {
    const server = await startStrictServer(({ lastUserText, toolResults }) => {
      if (lastUserText === 'Thanks') return 'Welcome';
      return toolResults.length > 0 ? '{"severity":2}' : { toolCalls: [{ name: 'refund', input: { orderId: '7' } }] };
    });
    const { client, startWorker } = await startFleet(kind);
    const tool = createLatch();
    const reconcile = () => ({ status: 'completed', result: 'paid' });
    const options = { provider: server.config(wire), model: agentModel, reconcile };
    const lostWorker = await startWorker(createSupportAgent({ ...options, execute: tool.pass }));
    const receipt = await client.send(TARGET, 'Rate it', { model, outputFormat, toolChoice: { name: 'refund' } });
    await tool.reached;
    await lostWorker.stop({ timeoutMs: 0 });
    await startWorker(createSupportAgent(options));
    expect(await client.result(receipt)).toMatchObject({ status: 'succeeded', output: { severity: 2 } });
    expect((await client.result(await client.send(TARGET, 'Thanks'))).output).toBeUndefined();
    const sent = server.requests.map(({ body: { messages, input, ...body } }) => [
      body.model,
      JSON.stringify(body.tool_choice ?? '').includes('refund'),
      JSON.stringify([body, messages?.[0], input?.[0]]).includes('severity'),
    ]);
    expect(sent).toEqual([
      [model, true, true],
      [model, false, true],
      [agentModel, false, false],
    ]);
  });
});

it("applies a library schema's checks and transforms in agent.run, over the agent's own", async () => {
  const provider = scriptedModel(['{"at":"soon"}', '{"at":"2030-01-02"}', '{"severity":1}']);
  const agent = createAgent({ provider, model: 'm', outputFormat });
  const at = v.pipe(
    v.string(),
    v.check((text) => /^\d/.test(text)),
    v.transform((text) => new Date(text)),
  );
  const run = await agent.run('When?', { sessionId: 's', outputFormat: v.object({ at }) });
  expect(run).toMatchObject({ turns: 2, output: { at: new Date('2030-01-02') } });
  expect((await agent.run('Rate it', { sessionId: 's' })).output).toEqual({ severity: 1 });
});

it("applies them in an ISession, over setModel, and gives a subagent the request's model", async () => {
  const delegate = { toolCalls: [{ name: 'Task', input: { subagent_type: 'clerk', prompt: 'Look' } }] };
  const provider = scriptedModel([delegate, 'Looked', '{"severity":"high"}', '{"severity":3}']);
  const agent = createAgent({ provider, model: 'm', agents: { clerk: { description: 'Looks' } } });
  await using session = await agent.createSession();
  await session.setModel('of-session');
  await session.send('Rate it', { model: 'of-request', outputFormat });
  expect((await drainStream(session.stream())).at(-1).output).toEqual({ severity: 3 });
  expect(provider.requests.map(({ model }) => model)).toEqual(Array(4).fill('of-request'));
  expect(provider.requests[1].outputSchema).toBeUndefined();
});

it('queues a message with other settings than the open request, and refuses one that must interrupt', async () => {
  await using session = await createAgent({ provider: scriptedModel([]), model: 'm' }).createSession();
  await session.send('First', { model: 'a' });
  expect((await session.send('Same', { model: 'a' })).status).toBe('steered');
  expect((await session.send('Other', { model: 'b' })).status).toBe('queued');
  await expect(session.send('Now', { outputFormat, priority: 'now' })).rejects.toThrow(/cannot change "outputFormat"/);
});

it.each([
  [{ model: '' }, 'INPUT_INVALID', /model/],
  [{ model: 4 }, 'INPUT_INVALID', /model/],
  [{ toolChoice: 'always' }, 'INPUT_INVALID', /toolChoice/],
  [{ outputFormat: 'json' }, 'SCHEMA_INVALID', /outputFormat/],
  [{ outputFormat: null }, 'SCHEMA_INVALID', /outputFormat/],
  [{ outputFormat: { type: 'strnig' } }, 'SCHEMA_INVALID', /strnig/],
])('refuses %j before anything is stored', async (options, code, message) => {
  const { client } = await startFleet();
  const agent = createSupportAgent();
  const expected = { code, message: expect.stringMatching(message) };
  await expect(client.send(TARGET, 'Hi', options)).rejects.toMatchObject(expected);
  await expect(agent.gateway.send(TARGET, 'Hi', options)).rejects.toMatchObject(expected);
  await expect(agent.run('Hi', options)).rejects.toMatchObject(expected);
  expect(await client.list()).toEqual([]);
});

it('fails a request whose toolChoice names no offered tool, without calling the model', async () => {
  const { error } = await createSupportAgent({ script: [] }).run('Hi', { toolChoice: { name: 'refnud' } });
  expect(error).toMatchObject({ code: 'CONFIG_INVALID', message: expect.stringContaining('refnud') });
});

describe('an outputFormat with more than JSON Schema expresses', () => {
  const isEven = (count) => count % 2 === 0;

  it.each([
    ['check', v.object({ counts: v.array(v.pipe(v.number(), v.check(isEven))) })],
    ['transform', v.object({ at: v.pipe(v.string(), v.transform(Number)) })],
    ['email', v.object({ email: v.pipe(v.string(), v.email()) })],
    ['uri', z.object({ link: z.url() })],
    ['trim', v.object({ name: v.nullable(v.pipe(v.string(), v.trim())) })],
    ['default', v.object({ count: v.optional(v.number(), 0) })],
    ['fallback', v.object({ count: v.fallback(v.number(), 0) })],
    ['custom', z.object({ counts: z.array(z.number().refine(isEven).describe('Even')) })],
    ['custom', z.object({ count: z.number() }).superRefine(() => {})],
    ['pipe', z.object({ at: z.string().transform(Number) })],
    ['overwrite', z.object({ name: z.string().trim().optional() })],
    ['default', z.object({ count: z.number().default(0) })],
  ])('is refused by a client and a gateway, which name its "%s"', async (name, schema) => {
    const { client } = await startFleet();
    const expected = { code: 'SCHEMA_INVALID', message: expect.stringContaining(`"${name}"`) };
    for (const gateway of [client, createSupportAgent().gateway])
      await expect(gateway.send(TARGET, 'Hi', { outputFormat: schema })).rejects.toMatchObject(expected);
    expect(await client.list()).toEqual([]);
  });

  it.each([
    v.object({
      email: v.pipe(v.string(), v.regex(/@/), v.description('Of the customer'), v.brand('Email')),
      count: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
    }),
    z.object({ email: z.email().describe('Of the customer'), count: z.number().int().min(1).optional() }),
  ])('does not include one with built-in constraints, which a worker applies', async (schema) => {
    const { client, startWorker } = await startFleet();
    await startWorker(createSupportAgent({ script: ['{"email":"ann"}', '{"email":"ann@example.com"}'] }));
    const { output } = await client.result(await client.send(TARGET, 'Hi', { outputFormat: schema }));
    expect(output).toEqual({ email: 'ann@example.com' });
  });

  it('must be passed again to resume a direct run', async () => {
    const answers = ['{"count":1}', '{"count":2}'];
    const createReply = (request) => (request.messages.length === 1 ? refundOnce(request) : answers.shift());
    const agent = createSupportAgent({ script: createReply, permissionMode: 'default' });
    const schema = v.object({ count: v.pipe(v.number(), v.check(isEven), v.transform(BigInt)) });
    const run = await agent.run('Refund', { outputFormat: schema });

    for (const other of [undefined, v.object({ other: schema })]) {
      await expect(resumeAgentRun(agent, run, { decision: 'approve', outputFormat: other })).rejects.toMatchObject({
        code: 'REQUEST_POLICY_MISSING',
        message: expect.stringContaining('outputFormat'),
      });
    }
    const resumed = await resumeAgentRun(agent, run, { decision: 'approve', outputFormat: schema });
    expect(resumed.output).toEqual({ count: 2n });
  });
});
