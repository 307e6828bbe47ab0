import { AgentCapabilitiesSchema } from '@ag-ui/core/schemas';
import { getRequestListener } from '@hono/node-server';
import express from 'express';
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { toNodeListener } from '@longhaul/sdk/ag-ui';
import {
  hostInProcess,
  formatMessages,
  listenOnLoopback,
  runClient,
  SUCCESS,
  waitForLine,
  startFixture,
} from './fixture.ts';

it.each([
  ['Express', (handle) => express().post('/agent', toNodeListener(handle))],
  ['Express, behind its JSON parser', (handle) => express().use(express.json()).post('/agent', toNodeListener(handle))],
  [
    'Hono',
    (handle) => {
      const app = new Hono().post('/agent', (c) => handle(c.req.raw));
      return getRequestListener(app.fetch, { overrideGlobalObjects: false });
    },
  ],
])('streams from %s', async (_name, mount) => {
  const { handle, createStockClient, model } = await startFixture();
  const client = createStockClient({ url: (await listenOnLoopback(mount(handle))).url });
  const running = runClient(client, 'Hello');
  const call = await model.waitForCall();
  call.emitText('Early');
  await waitForLine(client, 'assistant: Early');
  call.finish(' and late');
  expect(await running).toMatchObject(SUCCESS);
  expect(formatMessages(client)).toEqual(['user: Hello', 'assistant: Early and late']);
});

it('reports its capabilities to a client and to its clone', async () => {
  const { createLonghaulClient } = await startFixture(hostInProcess, { handler: { frontendTools: ['locate'] } });
  expect(AgentCapabilitiesSchema.parse(await createLonghaulClient().clone().getCapabilities())).toMatchObject({
    identity: { name: 'support' },
    tools: { clientProvided: true },
    humanInTheLoop: { approvals: true, approveWithEdits: false },
  });
});
