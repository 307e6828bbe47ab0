import { createAgent } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, createRecordingTool } from '@longhaul/test-support/sessions';
import { describe, expect, it } from 'vitest';

const logger = { debug() {}, info() {}, warn() {}, error() {} };
const createTestAgent = (script, options) =>
  createAgent({ provider: scriptedModel(script), model: 'test', logger, ...options });

async function isRun(input, options, name = 'share') {
  const tool = createRecordingTool(name);
  await createTestAgent([callTools([name, input]), 'Done.'], { tools: [tool], ...options }).run('Go');
  return tool.runs.length === 1;
}
const createDenyOptions = (rule) => ({ permissionMode: 'yolo', permissionRules: { deny: [rule] } });

describe('permission rules', () => {
  it.each([
    [{ groups: [{ members: ['ann@rival.test'] }] }, '*@rival.test', false],
    [{ roles: { 'ann@rival.test': 'editor' } }, '*@rival.test', false],
    [{ accountId: 4711 }, '4711', false],
    [{ groups: [{ members: ['ann@home.test'] }] }, '*@rival.test', true],
  ])('a deny rule sees all of %j', async (input, ruleContent, expected) => {
    expect(await isRun(input, createDenyOptions({ toolName: 'share', ruleContent }))).toBe(expected);
  });

  it.each([
    [{ owner: 'a@home.test', extra: { viewers: ['b@rival.test'] } }, false],
    [{ owner: 'a@home.test', extra: { viewers: ['b@home.test'], days: 3 } }, true],
  ])('an allow rule must cover every string of %j', async (input, expected) => {
    expect(await isRun(input, { permissionRules: { allow: [{ toolName: 'share(*@home.test)' }] } })).toBe(expected);
  });

  it('denies every tool of a namespace', async () => {
    expect(await isRun({}, createDenyOptions({ toolName: 'mcp__crm' }), 'mcp__crm__delete')).toBe(false);
  });

  it.each([
    [createDenyOptions({ toolName: 'publish' }), /"publish", which matches no tool/],
    [createDenyOptions({ toolName: 'mcp__crm__*' }), /matches no tool/],
    [
      {
        ...createDenyOptions({ toolName: 'mcp__cmr__drop' }),
        toolSources: [{ name: 'crm', discoveredToolPrefixes: ['mcp__crm__'], discover: () => ({}) }],
      },
      /matches no tool/,
    ],
    [createDenyOptions({ toolName: 'share', ruleContent: '' }), /can match no call/],
    [createDenyOptions({ toolName: 'ping', ruleContent: 'prod*' }), /can match no call/],
    [{ disallowedTools: ['share(x*)'] }, /permissionRules.deny/],
    [{ disallowedTools: ['sharee'] }, /Did you mean "share"/],
  ])('refuses the ineffective restriction %j', (options, message) => {
    const tools = [createRecordingTool('share'), createRecordingTool('ping', { parameters: undefined })];
    expect(() => createTestAgent([], { tools, ...options })).toThrow(
      expect.objectContaining({ code: 'CONFIG_INVALID', message: expect.stringMatching(message) }),
    );
  });
});

it("gives permissionHandler the root session and the context, for a subagent's call too", async () => {
  const requests = [];
  const script = [
    callTools(['Task', { subagent_type: 'clerk', prompt: 'Share it' }]),
    callTools('share'),
    'Shared.',
    'Done.',
  ];
  const agent = createTestAgent(script, {
    tools: [createRecordingTool('share')],
    agents: { clerk: { description: 'Shares files' } },
    permissionHandler: (request) => (requests.push(request), { behavior: 'allow' }),
  });
  const { requestId, toolCalls } = await agent.run('Go', { sessionId: 'root', context: { metadata: { plan: 'pro' } } });
  const expected = { sessionId: 'root', requestId, context: { metadata: { plan: 'pro' } } };
  expect(requests).toMatchObject([
    { ...expected, toolCallId: toolCalls[0].id, subagentId: undefined },
    { ...expected, toolName: 'share', subagentId: `sub_${toolCalls[0].id}` },
  ]);
});

describe('tool sources', () => {
  it('fails a request without calling the model when discover rejects, and recovers with the next', async () => {
    let isDown = true;
    const discoverInstructions = async () =>
      isDown ? Promise.reject(new Error('policy store down')) : { instructions: 'No refunds.' };
    const provider = scriptedModel(() => 'Done.');
    const agent = createTestAgent([], { provider, toolSources: [{ name: 'policy', discover: discoverInstructions }] });

    const { error } = await agent.run('One', { sessionId: 's' });
    expect([error.code, provider.requests]).toEqual(['TOOL_SOURCE_FAILED', []]);
    expect(error.message).toContain('policy store down');
    isDown = false;
    await agent.run('Two', { sessionId: 's' });
    expect(provider.requests[0].system).toBe('No refunds.');
  });

  it('keeps the instructions and tools of sources that share a name', async () => {
    const names = ['docs', 'docs', 'subagents', 'deferred'];
    const toolSources = names.map((name, index) => {
      const discovery = { instructions: `Rule ${index}.`, tools: [createRecordingTool(`tool${index}`)] };
      return { name, discover: () => discovery };
    });
    const provider = scriptedModel(['Done.']);
    await createTestAgent([], { provider, toolSources }).run('Go');
    const [{ system, tools }] = provider.requests;
    expect([system.split('\n\n').sort(), tools.length]).toEqual([['Rule 0.', 'Rule 1.', 'Rule 2.', 'Rule 3.'], 4]);
  });
});
