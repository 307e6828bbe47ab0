import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { mcpTools } from '../../src/index.ts';

/** The entry script of an installed `@modelcontextprotocol` program. */
export function getProgramPath(name) {
  const manifest = createRequire(import.meta.url).resolve(`@modelcontextprotocol/${name}/package.json`);
  return join(dirname(manifest), 'dist', 'index.js');
}

/** Runs a durable tool's steps without a log, and rejects its questions. */
const createOperations = (signal) => ({
  runStep: async (_name, execute) => execute({ signal }),
  askQuestion: async () => ({ outcome: 'reject_once' }),
});

/** Calls a tool source's methods as a session does. */
export function createSourceDriver(servers) {
  const source = mcpTools(servers);
  const logs = [];
  const createLogMethod = (level) => (message, fields) => logs.push({ level, message, ...fields });
  const logger = {
    debug: createLogMethod('debug'),
    info: createLogMethod('info'),
    warn: createLogMethod('warn'),
    error: createLogMethod('error'),
  };
  const scope = { sessionId: 's1', context: {}, signal: new AbortController().signal, logger };
  const discoverTools = async () => source.discover(scope);
  const findTool = async (name) => (await discoverTools()).tools.find((each) => each.name === name);
  return {
    source,
    logger,
    logs,
    discover: discoverTools,
    findTool,
    listToolNames: async () => (await discoverTools()).tools.map(({ name }) => name),
    getStatus: () => source.mcp.status(logger),
    async callTool(name, input = {}, { onProgress, ...context } = {}) {
      const found = typeof name === 'string' ? await findTool(name) : name;
      if (!found) throw new Error(`No tool ${name}: ${JSON.stringify(await source.mcp.status(logger))}`);
      const operations = createOperations(context.signal ?? scope.signal);
      const run = found.execute(input, {
        ...scope,
        ...operations,
        requestId: 'r1',
        idempotencyKey: 'key1',
        ...context,
      });
      for (let step = await run.next(); ; step = await run.next()) {
        if (step.done) return step.value;
        onProgress?.(step.value);
      }
    },
  };
}
