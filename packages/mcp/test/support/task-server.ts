import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { onTestFinished } from 'vitest';
import { startHttpServer } from './fixtures.ts';

/** Starts a 2.x server whose tool `book` creates a task, and whose tool `hold` runs `onHold`. `tasks` has the handles. */
export async function startTaskServer({ pollIntervalMs = 10, onHold } = {}) {
  const store = new InMemoryTaskStore();
  onTestFinished(() => store.close());
  const tasks = [];
  const handler = createMcpHandler(() => {
    const extension = new TasksExtension(store, { defaultPollIntervalMs: pollIntervalMs });
    const server = new McpServer({ name: 'bookings', version: '2.0.0' }, { extensions: [extension] });
    server.registerTool('book', {}, async (context) => {
      const task = await extension.create(context);
      tasks.push(store.handle(task.taskId));
      await tasks.at(-1).status('Queued');
      return task;
    });
    server.registerTool('hold', {}, async () => ({ content: [{ type: 'text', text: await onHold() }] }));
    return server;
  });
  return { ...(await startHttpServer(toNodeHandler(handler))), store, tasks };
}
