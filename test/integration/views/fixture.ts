import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HttpAgent } from '@ag-ui/client';
import { context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { onTestFinished } from 'vitest';
import { createAgUiHandler } from '@longhaul/sdk/ag-ui';
import { createAgent, MemoryDurableEventStore } from '@longhaul/sdk';
import { scriptedModel } from '@longhaul/sdk/testing';

/** Creates an agent on a scripted model. `run` uses the session `s`, and `log` reads its events. */
export function createFixture(script, options = {}) {
  const store = new MemoryDurableEventStore();
  const model = scriptedModel(script);
  const agent = createAgent({ provider: model, model: 'test', durableEventStore: store, ...options });
  onTestFinished(() => agent.close({ timeoutMs: 0 }));
  const runMessage = (message = 'Go', more = {}) => agent.run(message, { sessionId: 's', ...more });
  return { agent, model, store, run: runMessage, log: (sessionId = 's') => store.read(sessionId) };
}

export function readAllFiles(directory) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join('\n');
}

/** Runs `child.ts` in a child process until it exits or kills itself. */
export function runChild(...parameters) {
  const argv = ['--conditions=longhaul-source', join(import.meta.dirname, 'child.ts'), ...parameters];
  return promisify(execFile)(process.execPath, argv).catch((error) => {
    if (error.signal !== 'SIGKILL') throw error;
    return error;
  });
}

/** Registers the OpenTelemetry SDK for one test, and returns a function that lists the finished spans. */
export function captureSpans() {
  const exporter = new InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  onTestFinished(() => {
    trace.disable();
    context.disable();
  });
  return () => exporter.getFinishedSpans();
}

/** Returns the response body that the stock AG-UI client receives for one run. */
export async function readAgUiResponse(agent, content) {
  const handler = createAgUiHandler({ agent, authorize: () => ({ ownerId: 'u1' }) });
  let body;
  const client = new HttpAgent({
    url: 'http://127.0.0.1/agent',
    threadId: 'thread',
    initialMessages: [{ id: crypto.randomUUID(), role: 'user', content }],
    async fetch(url, init) {
      const response = await handler(new Request(url, init));
      body = response.clone().text();
      return response;
    },
  });
  await client.runAgent();
  return body;
}
