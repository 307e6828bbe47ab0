import { join } from 'node:path';
import { expect, it } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import {
  createAgent,
  createClaimGroundingGuardrail,
  createSecretRedactor,
  MemoryDurableEventStore,
  toolResult,
} from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  drainStream,
  getLastModelMessages,
  startStrictServer,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { createWorkspace } from '../tools/workspace.ts';

const createBlockingGuardrail = (stage) => ({
  name: 'no-password',
  stage,
  evaluate: ({ text }) => ({ action: text.includes('swordfish') ? 'block' : 'allow' }),
});

it('keeps what a Read rule denies out of searches and attachments', async () => {
  const { defaultContext } = createWorkspace({ 'hr/pay.txt': 'pass swordfish', 'open.txt': 'pass none' });
  const grep = { pattern: 'pass', output_mode: 'content' };
  const searches = callTools(['Grep', grep], ['Grep', { ...grep, path: 'hr/pay.txt' }], ['Glob', { pattern: '**' }]);
  const provider = scriptedModel([searches, 'Done']);
  const permissionRules = { deny: [{ toolName: 'Read', ruleContent: 'hr/*' }] };
  await createAgent({ provider, model: 'test', defaultContext, permissionRules }).run('See @hr/pay.txt');
  expect(JSON.stringify(provider.requests)).not.toContain('swordfish');
  const results = getLastModelMessages(provider).slice(-3);
  expect(results.map(({ content }) => content)).toEqual([
    'open.txt:1:pass none',
    expect.stringMatching(/deny/),
    'open.txt',
  ]);
});

it("keeps a store inside the roots from the agent's own tools, in yolo too", async () => {
  const { root, defaultContext, readFile } = createWorkspace();
  const log = 'data/sessions/other.jsonl';
  const reads = callTools(
    ['Read', { file_path: log }],
    ['Grep', { pattern: 'sword.*', output_mode: 'content' }],
    ['Write', { file_path: 'data/sessions/forged.jsonl', content: '{}' }],
    ...(hasPrerequisite('sandbox') ? [['Bash', { command: `cat ${log}; rm ${log}` }]] : []),
  );
  const provider = scriptedModel(['Noted', reads, 'Done']);
  const options = { storagePath: join(root, 'data'), permissionMode: 'yolo', sandbox: { enabled: true } };
  const agent = createAgent({ provider, model: 'test', defaultContext, ...options });
  await agent.run('It is swordfish', { sessionId: 'other' });
  expect((await agent.run(`See @${log}`)).text).toBe('Done');
  expect(JSON.stringify(getLastModelMessages(provider))).not.toContain('swordfish');
  expect(readFile(log)).toContain('swordfish');
  expect(() => readFile('data/sessions/forged.jsonl')).toThrow('ENOENT');
});

it('evaluates reasoning before it is emitted or stored, and does not treat its figures as claims', async () => {
  const server = await startStrictServer((_, index) => ({
    reasoning: index ? 'Maybe $41' : 'It is swordfish',
    text: 'No',
  }));
  const store = new MemoryDurableEventStore();
  const guardrails = [createBlockingGuardrail('output'), createClaimGroundingGuardrail()];
  const agent = createAgent({ provider: server.config(), model: 'm', guardrails, durableEventStore: store });
  const events = await drainStream(agent.stream('Go', { sessionId: 's', includeThinking: true }));
  expect(events.at(-1).code).toBe('GUARDRAIL_BLOCKED');
  expect(JSON.stringify([events, await store.read('s')])).not.toContain('swordfish');
  expect((await agent.run('Go')).status).toBe('succeeded');
});

it.each([
  ['a guardrail', { guardrails: [createBlockingGuardrail('tool_output')] }],
  ['redaction', { redactor: createSecretRedactor(['swordfish']) }],
])('applies %s to all tool output, also in a subagent', async (_, options) => {
  const talk = createRecordingTool('talk', {
    kind: 'readonly',
    async *execute() {
      yield { kind: 'progress', message: 'swordfish' };
      yield { kind: 'progress', data: { mediaType: 'text/plain', data: 'swordfish' } };
      yield { kind: 'progress', message: 'halfway' };
      yield { kind: 'message', content: { said: 'swordfish' } };
      yield { kind: 'effect', effect: { type: 'newMessages', messages: [{ role: 'user', content: 'swordfish' }] } };
      return toolResult({ content: 'Fine', display: { mediaType: 'text/plain', data: 'swordfish' } });
    },
  });
  const task = ['Task', { subagent_type: 'helper', prompt: 'Talk' }];
  const provider = scriptedModel([callTools('talk'), callTools(task), callTools('talk'), 'Talked', 'Done']);
  const store = new MemoryDurableEventStore();
  const agents = { helper: { description: 'Helps' } };
  const agent = createAgent({ provider, model: 'test', tools: [talk], agents, durableEventStore: store, ...options });
  const events = await drainStream(agent.stream('Go'));
  const sessions = await store.listSessions({ includeSubagents: true });
  const logs = await Promise.all(sessions.map(({ sessionId }) => store.read(sessionId)));
  expect(talk.runs).toHaveLength(2);
  expect(JSON.stringify(events)).toContain('halfway');
  expect(JSON.stringify([events, logs, provider.requests])).not.toContain('swordfish');
});
