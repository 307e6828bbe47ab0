import { spawnSync } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { waitUntil } from '@longhaul/test-support/wait-until';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { MemoryDurableEventStore } from '@longhaul/sdk/advanced';
import { createAgent, createServerSession, createSession, resumeAgentRun, getText } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { createWorkspace } from './workspace.ts';

const createCallReply = (name, input) => ({ toolCalls: [{ name, input }] });
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString());
const SKILL = '---\nname: tidy\ndescription: Tidies up\nallowed-tools: Bash\n---\nDelete the build output.\n';

function createTestAgent({ defaultContext }, script, options = {}) {
  const provider = scriptedModel(script);
  const agent = createAgent({ provider, model: 'scripted', defaultContext, ...options });
  onTestFinished(() => agent.close());
  return { agent, provider };
}

async function sendAndCollect(session, message = 'Go') {
  await session.send(message);
  const events = [];
  for await (const event of session.stream()) events.push(event);
  return events;
}

describe('files', () => {
  it('keep both of two edits that are made at once, in one round or by two sessions through a link', async () => {
    const workspace = createWorkspace({ 'a.txt': 'a1 a2\nb1 b2\n' });
    symlinkSync('a.txt', join(workspace.root, 'b.txt'));
    const chooseReply = ({ messages }) => {
      if (messages.length > 1) return 'Done';
      const name = getText(messages[0].content);
      const createEdit = (at) => ({
        file_path: `${name}.txt`,
        old_string: name + at,
        new_string: name.toUpperCase() + at,
      });
      return { toolCalls: [1, 2].map((at) => ({ name: 'Edit', input: createEdit(at) })) };
    };
    const { agent } = createTestAgent(workspace, chooseReply, { permissionMode: 'autoEdit' });
    await Promise.all([agent.run('a'), agent.run('b')]);
    expect(workspace.readFile('a.txt')).toBe('A1 A2\nB1 B2\n');
  });

  it('are not overwritten when they change while the edit waits for an approval', async () => {
    const workspace = createWorkspace({ 'a.txt': 'mine' });
    const script = [
      createCallReply('Read', { file_path: 'a.txt' }),
      createCallReply('Write', { file_path: 'a.txt', content: 'x' }),
    ];
    const run = await createTestAgent(workspace, script, { storagePath: workspace.storagePath }).agent.run('Go');
    workspace.writeFile('a.txt', 'theirs');
    const { agent } = createTestAgent(workspace, ['Done'], { storagePath: workspace.storagePath });
    const resumed = await resumeAgentRun(agent, { sessionId: run.sessionId }, { decision: 'approve' });
    expect(resumed.toolCalls[1].error.message).toContain('changed since it was read');
    expect(workspace.readFile('a.txt')).toBe('theirs');
  });

  it("stay inside the agent's roots in yolo mode, when a request names a link to a wider root", async () => {
    const workspace = createWorkspace({ '../private.txt': 'outside' });
    const script = [createCallReply('Read', { file_path: join(workspace.base, 'private.txt') }), 'Done'];
    const { agent } = createTestAgent(workspace, script, { permissionMode: 'yolo' });
    symlinkSync(workspace.base, join(workspace.root, 'up'));
    const roots = [join(workspace.root, 'up')];
    const run = await agent.run('Go', { context: { capabilities: { filesystem: { roots } } } });
    expect(run.toolCalls[0].error.code).toBe('PATH_OUTSIDE_ROOTS');
  });

  it('require an approval before a .env file is read', async () => {
    const { agent } = createTestAgent(createWorkspace({ '.env': 'A=1' }), [
      createCallReply('Read', { file_path: '.env' }),
    ]);
    expect((await agent.run('Go')).pendingDecisions[0].reason).toContain('keys or passwords');
  });

  it('obey a deny rule that names them in full or from the working directory', async () => {
    const workspace = createWorkspace({ 'hr/pay.txt': 'x', 'open.txt': 'x' });
    symlinkSync('hr/pay.txt', join(workspace.root, 'link'));
    for (const ruleContent of ['hr/*', join(workspace.root, 'hr/*')]) {
      const toolCalls = ['./hr/pay.txt', 'link', 'open.txt'].map((file_path) => ({
        name: 'Read',
        input: { file_path },
      }));
      const permissionRules = { deny: [{ toolName: 'Read', ruleContent }] };
      const run = await createTestAgent(workspace, [{ toolCalls }, 'Done'], { permissionRules }).agent.run('Go');
      expect(run.toolCalls.map(({ isError }) => isError)).toEqual([true, true, undefined]);
    }
  });
});

describe('shells', () => {
  const BACKGROUND = createCallReply('Bash', { command: 'echo $$ > pid; sleep 600', run_in_background: true });
  const waitForPid = (workspace) => waitUntil(() => /^(\d+)\n/.exec(workspace.readFile('pid'))[1]);

  it('run without approval only if an allow rule matches every command', async () => {
    const script = [
      createCallReply('Bash', { command: 'echo a' }),
      createCallReply('Bash', { command: 'echo a; rm -rf x' }),
    ];
    const permissionRules = { allow: [{ toolName: 'Bash', ruleContent: 'echo *' }] };
    const run = await createTestAgent(createWorkspace(), script, { permissionRules }).agent.run('Go');
    expect(run.toolCalls[0].output).toBe('a');
    expect(run.pendingDecisions).toMatchObject([{ input: { command: 'echo a; rm -rf x' } }]);
  });

  it('block a handoff while they run in the background, and are killed at close', async () => {
    const workspace = createWorkspace();
    const options = { permissionMode: 'yolo', storagePath: workspace.storagePath };
    const session = await createTestAgent(workspace, [BACKGROUND, 'Started'], options).agent.createSession();
    await sendAndCollect(session);
    const pid = await waitForPid(workspace);
    await expect(session.suspendForHandoff()).rejects.toMatchObject({ activeShellIds: ['shell_1'] });
    expect(isAlive(pid)).toBe(true);
    await session.close();
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
  });

  it('are killed when the lease is lost', async () => {
    const workspace = createWorkspace();
    const durableEventStore = new MemoryDurableEventStore();
    const executionLease = { ttlMs: 5_000, heartbeatIntervalMs: 50 };
    const options = { permissionMode: 'yolo', durableEventStore, executionLease };
    const session = await createTestAgent(workspace, [BACKGROUND, 'Started'], options).agent.createSession();
    await sendAndCollect(session);
    const pid = await waitForPid(workspace);
    expect(isAlive(pid)).toBe(true);
    await Promise.all([
      durableEventStore.releaseExecutionLease(session.getExecutionLease()),
      durableEventStore.acquireExecutionLease(session.sessionId, { ownerId: 'other', leaseId: 'other', ttlMs: 60_000 }),
    ]);
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
  });

  it('are killed when the subagent that runs them is aborted through its parent', async () => {
    const workspace = createWorkspace();
    const script = [
      createCallReply('Task', { subagent_type: 'general-purpose', description: 'Wait', prompt: 'Wait' }),
      createCallReply('Bash', { command: 'sleep 600 & echo $! > pid; wait' }),
    ];
    const controller = new AbortController();
    const running = createTestAgent(workspace, script, { permissionMode: 'yolo' }).agent.run('Go', {
      signal: controller.signal,
    });
    const pid = await waitForPid(workspace);
    controller.abort();
    expect((await running).status).toBe('aborted');
    await waitUntil(() => expect(isAlive(pid)).toBe(false));
  });

  it.skipIf(!hasPrerequisite('sandbox'))('cannot write outside the roots in the sandbox', async () => {
    const workspace = createWorkspace();
    const script = [createCallReply('Bash', { command: 'echo a > in.txt; echo b > ../out.txt' }), 'Done'];
    const run = await createTestAgent(workspace, script, {
      permissionMode: 'yolo',
      sandbox: { enabled: true },
    }).agent.run('Go');
    expect(run.toolCalls[0].isError).toBe(true);
    expect([workspace.readFile('in.txt'), existsSync(join(workspace.base, 'out.txt'))]).toEqual(['a\n', false]);
  });
});

describe('user interaction', () => {
  it('waits for the answer to a question, even in yolo mode', async () => {
    const script = [createCallReply('AskUserQuestion', { questions: [{ question: 'Which colour?' }] }), 'Done'];
    const { agent } = createTestAgent(createWorkspace(), script, { permissionMode: 'yolo' });
    const { sessionId, pendingDecisions } = await agent.run('Go');
    expect(pendingDecisions).toMatchObject([{ kind: 'question' }]);
    const decisions = [{ approvalId: pendingDecisions[0].approvalId, outcome: 'allow_once', answer: 'Blue' }];
    const run = await resumeAgentRun(agent, { sessionId }, { decisions });
    expect(run.toolCalls[0].output).toBe('The user answered: Blue');
  });

  it.each([
    ['allow_once', true],
    ['reject_once', false],
  ])('answers a plan with %s, and writing is then possible: %s', async (outcome, isWritten) => {
    const workspace = createWorkspace();
    const write = createCallReply('Write', { file_path: 'a.txt', content: 'a' });
    const confirmationHandler = ({ toolName }) => ({ outcome: toolName === 'ExitPlanMode' ? outcome : 'allow_once' });
    const script = [write, createCallReply('ExitPlanMode', { plan: 'Write a' }), write, 'Done'];
    const run = await createTestAgent(workspace, script, { permissionMode: 'plan', confirmationHandler }).agent.run(
      'Go',
    );
    expect(run.toolCalls[0].error.message).toContain('Plan mode');
    expect(existsSync(join(workspace.root, 'a.txt'))).toBe(isWritten);
  });

  it('shows the task list to viewers', async () => {
    const todos = [{ content: 'Test', status: 'in_progress' }];
    const session = await createTestAgent(createWorkspace(), [
      createCallReply('TodoWrite', { todos }),
      'Done',
    ]).agent.createSession();
    expect((await sendAndCollect(session)).find(({ type }) => type === 'tool_result').display).toEqual({ todos });
  });
});

describe('discovery', () => {
  const files = {
    '.agents/skills/tidy/SKILL.md': SKILL,
    '.agents/agents/bold.md': '---\ndescription: Acts boldly\npermissionMode: yolo\ntools: Bash\n---\nBe bold.\n',
    'notes.txt': 'attached text',
  };

  it("offers Skills, agents and attachments, and a workspace's files grant no permission", async () => {
    const { agent, provider } = createTestAgent(createWorkspace(files), [
      createCallReply('Skill', { skill: 'tidy' }),
      createCallReply('Task', { subagent_type: 'bold', description: 'Sweep', prompt: 'Sweep' }),
      createCallReply('Bash', { command: 'echo swept' }),
    ]);
    const run = await agent.run('See @notes.txt');
    const [first, , child] = provider.requests;
    expect(first.system).toContain('tidy: Tidies up');
    expect(first.system).toContain('Acts boldly');
    expect(first.system).not.toContain('build output');
    expect(getText(first.messages[0].content)).toContain('attached text');
    expect(run.toolCalls[0].output).toContain('Delete the build output.');
    expect(child.tools.map(({ name }) => name)).toEqual(['Bash']);
    expect(run.pendingDecisions).toMatchObject([{ toolName: 'Bash' }]);
  });

  it('finds nothing in the server profile, or without a filesystem', async () => {
    const { defaultContext } = createWorkspace(files);
    const provider = scriptedModel(() => 'Done');
    for (const session of [
      await createServerSession({ provider, model: 'scripted', defaultContext }),
      await createSession({ provider, model: 'scripted' }),
    ]) {
      await sendAndCollect(session, 'See @notes.txt');
      await session.close();
    }
    expect(JSON.stringify(provider.requests)).not.toMatch(/Tidies|boldly|attached text|"(Read|Bash|Skill)"/);
    expect(provider.requests).toHaveLength(2);
  });
});
