import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { createTempDirectory } from '@longhaul/test-support/temp-directory';
import { resumeAgentRun, SdkError } from '@longhaul/sdk';
import { refundOnce, STORE_KINDS, startFleet, createSupportAgent, TARGET } from './fleet.ts';

/** Makes appends that hold a tool's result fail, `times` times. */
function failResultWrites(store, times, error) {
  const append = store.append.bind(store);
  vi.spyOn(store, 'append').mockImplementation((id, events, options) =>
    events.some(({ type }) => type === 'tool_completed') && times-- > 0
      ? Promise.reject(error)
      : append(id, events, options),
  );
}

describe.each(STORE_KINDS)('on the %s store', (kind) => {
  it('retries the write of a result, and not the tool', async () => {
    const { store } = await startFleet(kind);
    failResultWrites(store, 2, new SdkError('DURABLE_STORE_UNAVAILABLE', 'The connection dropped.'));
    const execute = vi.fn(() => 'sent');
    const result = await createSupportAgent({ execute, durableEventStore: store }).run('Refund order 7');
    expect([result.text, execute.mock.calls.length]).toEqual(['Result: sent', 1]);
  });

  it('reports an unknown outcome when the result can never be written', async () => {
    const { store } = await startFleet(kind);
    failResultWrites(store, 3, new Error('Disk I/O error.'));
    const execute = vi.fn(() => 'sent');
    const agent = createSupportAgent({ execute, durableEventStore: store });
    await expect(agent.run('Refund order 7', { sessionId: 'a' })).rejects.toThrow(/Disk I\/O error/);
    await expect(resumeAgentRun(agent, { sessionId: 'a' }, { action: 'continue' })).rejects.toMatchObject({
      recoveryPlan: { unknownToolAttempts: [{ toolAttemptId: execute.mock.calls[0][1].idempotencyKey }] },
    });
    expect(execute).toHaveBeenCalledOnce();
  });

  it('gives the next worker exactly the NUL, escapes and key order that the first one saw', async () => {
    const { client, startWorker } = await startFleet(kind);
    const requests = [];
    const chooseReply = (request) => {
      requests.push(JSON.stringify(request.messages));
      return request.messages.length === 1
        ? { toolCalls: [{ name: 'refund', input: { zz: 1, orderId: '\0', a: 2 } }] }
        : 'OK';
    };
    const output = 'a\0b \\ud800 \\u0000';
    const first = await startWorker(createSupportAgent({ script: chooseReply, execute: () => output }));
    expect((await client.result(await client.send(TARGET, 'Go \0'))).toolCalls[0].output).toBe(output);
    await first.stop();
    await startWorker(createSupportAgent({ script: chooseReply }));
    await client.result(await client.send(TARGET, 'Again'));
    expect(requests[2].slice(0, requests[1].length - 1)).toBe(requests[1].slice(0, -1));
  });
});

it('continues a conversation after a write that was torn by a full disk', async () => {
  const storagePath = createTempDirectory();
  const agent = createSupportAgent({ storagePath });
  const { version } = await agent.run('Refund order 7', { sessionId: 'a' });
  const path = join(storagePath, 'sessions', 'a.jsonl');
  appendFileSync(path, readFileSync(path).subarray(0, 120));
  expect((await agent.run('And again', { sessionId: 'a' })).version).toBeGreaterThan(version);
  expect(() =>
    readFileSync(path, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).not.toThrow();
});

it('stores bytes in proportion to turns, with two appends per turn', async () => {
  const storagePath = createTempDirectory();
  const measureStorage = async (turns) => {
    const chooseReply = ({ messages }) =>
      messages.length < turns * 2 - 1 ? refundOnce({ messages: messages.slice(0, 1) }) : 'Done';
    const agent = createSupportAgent({
      script: chooseReply,
      storagePath,
      compaction: false,
      execute: () => 'x'.repeat(1_024),
    });
    expect((await agent.run('Go', { sessionId: `s${turns}` })).turns).toBe(turns);
    const path = join(storagePath, 'sessions', `s${turns}.jsonl`);
    return { bytes: statSync(path).size, appends: readFileSync(path, 'utf8').split('\n').length - 1 };
  };
  const [short, long] = [await measureStorage(50), await measureStorage(200)];
  expect(long.bytes / short.bytes).toBeLessThan(4.2);
  expect(long.appends - short.appends).toBe(300);
  expect(long.bytes).toBeLessThan(600_000);
});
