// pi-durable on node:sqlite. It has no per-delta stream, so the consumer reads each committed answer.
import { BACKGROUND_CONTEXT as context } from '@earendil-works/chord/context';
import { Harness, createRegistry, defineExtension, defineTool } from '@earendil-works/pi-durable';
import { SqliteStorage } from '@earendil-works/pi-durable/storage/sqlite';
import { openNodeSqliteDatabase } from '@earendil-works/pi-durable/storage/sqlite/node';
import { MODEL, SYSTEM, jsonSchema } from '../shared/fixture.js';
import { createPiModels } from '../shared/pi-models.js';

export async function createRuntime({ protocol, origin, tools, store }) {
  const { models } = await createPiModels('pi-ai-for-durable', protocol, origin);
  const registry = createRegistry();
  registry.install(
    defineExtension({
      name: 'bench',
      tools: tools.map(({ name, description, execute }) =>
        defineTool({
          name,
          description,
          parameters: jsonSchema,
          execute: async (args) => ({ output: [{ type: 'text', text: await execute(args) }] }),
        }),
      ),
    }),
  );
  const database = await openNodeSqliteDatabase(`${store.dir}/store.sqlite`);
  const harness = await Harness.open(
    await SqliteStorage.open(database),
    { models, registry, settings: { compaction: { enabled: false } } },
    context,
  );
  const agent = { model: { provider: 'mock', modelId: MODEL }, instructions: SYSTEM };

  // Submitting the same requestId again finds the first submission, so resuming is the same call.
  async function runPrompt({ id, prompt, onDelta }) {
    const conversation = await (id === 'crash'
      ? harness.root(context, { agent })
      : harness.createConversation({ ownership: { kind: 'ownerless' }, agent }, context));
    const seen = new Set();
    const readEntries = ({ value }) => {
      for (const entry of value.entries) {
        if (entry.kind !== 'pi.assistant' || seen.has(entry.id)) continue;
        seen.add(entry.id);
        onDelta(entry.model[0].content[0].text);
      }
    };
    const view = await harness.observeConversation(conversation.id, { advance: readEntries, close() {} }, context);
    const settled = await (await conversation.submit({ type: 'input', content: prompt, requestId: id }, context)).wait(
      context,
    );
    view.detach();
    if (settled.status !== 'done') throw new Error(JSON.stringify(settled));
  }
  return { run: runPrompt, resume: runPrompt, close: () => harness.close(context) };
}
