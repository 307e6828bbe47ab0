import { expect, it } from 'vitest';
import { createAgent, defineTool, MemoryDurableEventStore, projectSession } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';
import { callTools, drainStream } from '@longhaul/test-support/sessions';

/** Overwrites every writable field of the plain data in `value`. */
function mutateDeeply(value) {
  if (!Array.isArray(value) && (!value || Object.getPrototypeOf(value) !== Object.prototype)) return;
  for (const [key, child] of Object.entries(value)) {
    mutateDeeply(child);
    Reflect.set(value, key, 'MUTATED');
  }
  Reflect.set(value, Array.isArray(value) ? value.length : 'added', 'MUTATED');
}

it('keeps the state equal to the log when tools, guardrails, hooks, middleware and readers mutate their arguments', async () => {
  const store = new MemoryDurableEventStore();
  const model = scriptedModel([callTools(['count', { ids: [1] }]), callTools(['count', { ids: [2] }]), 'Done']);
  const observed = [];
  const count = defineTool({
    name: 'count',
    description: 'Counts',
    parameters: { type: 'object' },
    kind: 'readonly',
    async *execute(input, { context, notes }) {
      yield { kind: 'effect', effect: { type: 'contextPatch', patch: { scope: 'session', context: { id: 'c' } } } };
      if (!notes.get('total')) notes.set('total', { values: [1] });
      observed.push(JSON.stringify([input, context, notes.get('total')]));
      mutateDeeply([input, context, notes.get('total')]);
      return [{ type: 'text', text: 'Counted' }];
    },
  });
  const evaluate = (context) => (mutateDeeply(context), { action: 'allow' });
  const agent = createAgent({
    provider: model,
    model: 'test',
    durableEventStore: store,
    tools: [count],
    providerOptions: { seed: { value: 1 } },
    guardrails: ['input', 'output', 'tool_input', 'tool_output'].map((stage) => ({ name: stage, stage, evaluate })),
    hooks: { UserPromptSubmit: [mutateDeeply], PreToolUse: [mutateDeeply], PostToolUse: [mutateDeeply] },
    middleware: {
      model: [
        async (request, next) => {
          observed.push(JSON.stringify([request.messages, request.tools, request.providerOptions]));
          const response = await next();
          mutateDeeply([request.messages, request.tools, request.providerOptions]);
          return response;
        },
      ],
    },
  });
  await using session = await agent.createSession({ sessionId: 's' });
  await session.send([{ type: 'text', text: 'Count' }], { context: { metadata: { tags: ['a'] } } });
  const watching = (async () => {
    for await (const update of agent.gateway.watch({ sessionId: 's' })) {
      if (update.type === 'result') return;
      if (update.type !== 'content') mutateDeeply(Object.values(update));
    }
  })();
  await drainStream(session.stream(), (event) => mutateDeeply(Object.values(event)));
  await watching;
  mutateDeeply([session.messages, session.getDurableProjection(), session.getDefaultContext()]);

  const stored = projectSession('s', await store.read('s'));
  expect(stored.lastResult).toMatchObject({ status: 'succeeded', text: 'Done' });
  expect(session.getDurableProjection()).toEqual(stored);
  expect(observed).toHaveLength(5);
  expect(JSON.stringify([observed, stored])).not.toContain('MUTATED');
});
