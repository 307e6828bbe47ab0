import { describe, expect, it } from 'vitest';
import { createAgent, createClaimGroundingGuardrail, resumeAgentRun } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import {
  callTools,
  drainStream,
  createLatch,
  getLastModelMessages,
  never,
  filterByType,
  getUserContents,
  createTempDirectory,
  createRecordingTool,
} from '@longhaul/test-support/sessions';
import { readAgUiResponse, runChild, createFixture, readAllFiles } from '../../../../test/integration/views/fixture.ts';

const createBlockingGuardrail = (at, action = 'block') => ({
  name: 'classified',
  stage: at,
  evaluate: ({ text }) => (text.includes('FORBIDDEN') ? { action, reason: 'It is classified.' } : { action: 'allow' }),
});
const getVerdicts = (events) =>
  filterByType(events, 'guardrail_decided').map(({ data }) => `${data.stage} ${data.action}`);

describe('at each stage', () => {
  it('logs a verdict that allows', async () => {
    const guardrails = ['input', 'output', 'tool_input', 'tool_output'].map((at) => createBlockingGuardrail(at));
    const { run, log } = createFixture([callTools('read'), 'Done'], {
      guardrails,
      tools: [createRecordingTool('read', { kind: 'readonly' })],
    });
    expect((await run()).status).toBe('succeeded');
    expect(getVerdicts(await log())).toEqual(['input allow', 'tool_input allow', 'tool_output allow', 'output allow']);
  });

  it('fails a blocked input before any model call, and keeps it out of the conversation', async () => {
    const { run, model } = createFixture(['Hello'], { guardrails: [createBlockingGuardrail('input')] });
    expect(await run('FORBIDDEN')).toMatchObject({ status: 'failed', error: { code: 'GUARDRAIL_BLOCKED' } });
    await run('Hi');
    expect(model.requests.map(({ messages }) => getUserContents(messages))).toEqual([['Hi']]);
  });

  it('drops a blocked steer and continues', async () => {
    const { agent, model } = createFixture(['Done'], { guardrails: [createBlockingGuardrail('input')] });
    const session = await agent.createSession();
    await session.send('Go');
    await session.send('FORBIDDEN');
    const events = await drainStream(session.stream());
    expect(events.at(-1)).toMatchObject({ type: 'result', content: 'Done' });
    expect(filterByType(events, 'steer_rejected')).toHaveLength(1);
    expect(getUserContents(getLastModelMessages(model))).toEqual(['Go']);
  });

  it('does not run a call with blocked arguments, and tells the model', async () => {
    const pay = createRecordingTool('pay');
    const options = { guardrails: [createBlockingGuardrail('tool_input')], tools: [pay], permissionMode: 'yolo' };
    const { run, model } = createFixture([callTools(['pay', { to: 'FORBIDDEN' }]), 'Sorry'], options);
    expect((await run()).status).toBe('succeeded');
    expect(pay.runs).toEqual([]);
    expect(getLastModelMessages(model).at(-1)).toMatchObject({
      isError: true,
      content: expect.stringContaining('It is classified'),
    });
  });

  it('evaluates arguments again after an approver has changed them', async () => {
    const pay = createRecordingTool('pay');
    const confirmationHandler = () => ({ outcome: 'allow_once', modifiedArguments: { to: 'FORBIDDEN' } });
    await createFixture([callTools('pay'), 'Sorry'], {
      guardrails: [createBlockingGuardrail('tool_input')],
      tools: [pay],
      confirmationHandler,
    }).run();
    expect(pay.runs).toEqual([]);
  });

  it('withholds a blocked tool result, and says that the tool ran', async () => {
    const tools = [createRecordingTool('read', { kind: 'readonly', execute: () => 'FORBIDDEN' })];
    const { agent, model, log } = createFixture([callTools('read'), 'Sorry'], {
      guardrails: [createBlockingGuardrail('tool_output')],
      tools,
    });
    const events = await drainStream(agent.stream('Go', { sessionId: 's' }));
    expect(getLastModelMessages(model).at(-1).content).toMatch(/ran; its output was withheld/);
    expect(JSON.stringify([events, await log(), model.requests])).not.toContain('FORBIDDEN');
  });

  const faults = {
    trips: () => ({ action: 'tripwire' }),
    throws() {
      throw new Error('The classifier is down');
    },
    'answers nonsense': () => ({ action: 'yes' }),
    'never answers': () => never,
  };
  describe.each(['input', 'output', 'tool_input', 'tool_output'])('%s fails closed', (at) => {
    it.each(Object.keys(faults))('when its guardrail %s', async (fault) => {
      const guardrails = [{ name: 'shaky', stage: at, evaluate: faults[fault] }];
      const tools = [createRecordingTool('read', { kind: 'readonly' })];
      const { run, log } = createFixture([callTools('read'), 'Done'], { guardrails, tools, hookTimeoutMs: 20 });
      expect(await run()).toMatchObject({ status: 'failed', text: '', error: { code: 'GUARDRAIL_TRIPWIRE' } });
      expect(getVerdicts(await log())).toEqual([`${at} tripwire`]);
    });
  });
});

describe('blocked output', () => {
  const reply = { thinking: 'FORBIDDEN thoughts', text: 'The FORBIDDEN words', ...callTools('pay') };

  it('is in neither the stream nor the log, runs no tool, and counts towards usage', async () => {
    const pay = createRecordingTool('pay');
    const options = { guardrails: [createBlockingGuardrail('output')], tools: [pay], permissionMode: 'yolo' };
    const { agent, log } = createFixture([{ ...reply, usage: { inputTokens: 7, outputTokens: 3 } }], options);
    const events = await drainStream(agent.stream('Go', { sessionId: 's', includeThinking: true }));
    expect(events.at(-1)).toMatchObject({ type: 'error', code: 'GUARDRAIL_BLOCKED' });
    expect(filterByType(events, 'guardrail_decision')).toMatchObject([{ action: 'block', guardrail: 'classified' }]);
    expect(filterByType(events, 'usage').at(-1).usage.totalTokens).toBe(10);
    expect(JSON.stringify([events, await log()])).not.toContain('FORBIDDEN');
    expect(pay.runs).toEqual([]);
  });

  it('is not kept as the partial text of an aborted call', async () => {
    const controller = new AbortController();
    const streamText = (_request, { onText }) => {
      onText('FORBIDDEN');
      controller.abort();
      return never;
    };
    const { run, log } = createFixture([streamText], { guardrails: [createBlockingGuardrail('output')] });
    const result = await run('Go', { signal: controller.signal });
    expect(result.status).toBe('aborted');
    expect(JSON.stringify([result, await log()])).not.toContain('FORBIDDEN');
  });

  it('does not reach an AG-UI client, then or in a later run', async () => {
    const { agent } = createFixture([reply, 'Something else'], { guardrails: [createBlockingGuardrail('output')] });
    const [blocked, later] = [await readAgUiResponse(agent, 'Go'), await readAgUiResponse(agent, 'And now?')];
    expect(blocked).toContain('GUARDRAIL_BLOCKED');
    expect(later).toContain('Something else');
    expect(blocked + later).not.toContain('FORBIDDEN');
  });

  it.each(['streaming', 'judging'])('is never emitted or stored across a SIGKILL while %s', async (when) => {
    const storagePath = createTempDirectory();
    const killed = await runChild('blocked', storagePath, when);
    expect(killed.signal).toBe('SIGKILL');
    const atKill = readAllFiles(storagePath);
    expect(atKill).toContain('model_request_started');

    const resumed = await runChild('blocked', storagePath, 'resuming');
    expect(resumed.stdout).toContain('GUARDRAIL_BLOCKED');
    expect([killed.stdout, atKill, resumed.stdout, readAllFiles(storagePath)].join()).not.toContain('FORBIDDEN');
  });

  it("is still blocked by a request's own guardrail after a suspension", async () => {
    const options = { model: 'test', storagePath: createTempDirectory(), tools: [createRecordingTool('pay')] };
    const guardrails = [createBlockingGuardrail('output')];
    await createAgent({ ...options, provider: scriptedModel([callTools('pay')]) }).run('Go', {
      sessionId: 's',
      guardrails,
    });

    const successor = createAgent({ ...options, provider: scriptedModel(['FORBIDDEN']) });
    const resumeRun = (more) => resumeAgentRun(successor, { sessionId: 's' }, { decision: 'approve', ...more });
    await expect(resumeRun({})).rejects.toMatchObject({ code: 'REQUEST_POLICY_MISSING' });
    expect((await resumeRun({ guardrails })).error.code).toBe('GUARDRAIL_BLOCKED');
    expect(readAllFiles(options.storagePath)).not.toContain('FORBIDDEN');
  });
});

describe('claim grounding in a run', () => {
  const tools = [createRecordingTool('revenue', { kind: 'readonly', execute: () => ({ usd: 1203400 }) })];

  it("passes this request's figures, and blocks them in the next", async () => {
    const answer = 'It was $1,203,400 [evidence:revenue].';
    const { run } = createFixture([callTools('revenue'), answer, answer], {
      tools,
      guardrails: [createClaimGroundingGuardrail()],
    });
    expect((await run()).text).toBe(answer);
    expect((await run('Again')).error).toMatchObject({
      code: 'GUARDRAIL_BLOCKED',
      message: expect.stringContaining('$1,203,400'),
    });
  });

  it('streams text at once when it only flags, and logs the violation', async () => {
    const { opened, open } = createLatch();
    const guardrails = [createClaimGroundingGuardrail({ onViolation: 'flag' })];
    const { agent, log } = createFixture([{ text: 'It was $5.', until: opened }], { guardrails });
    // The model's call ends only once its text has been read.
    const events = await drainStream(
      agent.stream('Go', { sessionId: 's' }),
      ({ type }) => type === 'content' && open(),
    );
    expect(events.at(-1)).toMatchObject({ type: 'result', content: 'It was $5.' });
    const [{ data }] = filterByType(await log(), 'guardrail_decided');
    expect(data).toMatchObject({ action: 'allow', metadata: { violations: [{ text: '$5' }] } });
  });
});
