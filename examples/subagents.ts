// A subagent needs an approval. The root session reports the decision and receives the answer, and the subagent resumes.
import { createAgent, defineTool, resumeAgentRun } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const restart = defineTool({
  name: 'restart',
  description: 'Restart the queue',
  kind: 'execute',
  execute: () => 'The queue restarted.',
});

const agent = createAgent({
  provider: scriptedModel([
    { toolCalls: [{ name: 'Task', input: { subagent_type: 'operator', prompt: 'Unstick the queue.' } }] },
    { toolCalls: [{ name: 'restart' }] },
    'I restarted the queue.',
    'The queue is moving again.',
  ]),
  model: 'scripted',
  tools: [restart],
  agents: { operator: { description: 'Operates services', allowedTools: ['restart'] } },
});

const run = await agent.run('Orders are not going out.');
for (const { toolName, path = [] } of run.pendingDecisions ?? []) {
  console.log(`${path.map((step) => step.agent).join(' > ')} asks to run ${toolName}`);
}

const done = await resumeAgentRun(agent, run, { decision: 'approve' });
console.log(done.status, done.text, `(${done.usage.totalTokens} tokens, the subagent's included)`);
