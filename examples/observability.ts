// Prints one run as a trace, as OpenTelemetry spans, and as a ledger projected from its log.
import { trace } from '@opentelemetry/api';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { createAgent, defineTool, MemoryDurableEventStore, projectLedger } from 'longhaul';
import { scriptedModel } from 'longhaul/testing';

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));

const findOrder = defineTool({
  name: 'find_order',
  description: 'Look up an order',
  parameters: { type: 'object' },
  kind: 'readonly',
  execute: () => ({ status: 'shipped' }),
});

const store = new MemoryDurableEventStore();
const agent = createAgent({
  id: 'support',
  provider: scriptedModel([{ toolCalls: [{ name: 'find_order' }] }, 'It has shipped.']),
  model: 'scripted',
  tools: [findOrder],
  durableEventStore: store,
  observability: {
    openTelemetry: true,
    sink: ({ steps }) => console.table(steps, ['turn', 'kind', 'name', 'status']),
  },
});

const { sessionId } = await agent.run('Where is my order?');
for (const span of exporter.getFinishedSpans()) console.log('span:', span.name);
console.log(projectLedger(await store.read(sessionId)));
