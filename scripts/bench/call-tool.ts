import { Readable } from 'node:stream';
import type { DurableOperations, ExecutionContext, JsonObject, ToolSource } from 'longhaul';

type Tool = NonNullable<ToolSource['tools']>[number];

/** The smallest tool context that the bundled tool sources accept. `roots` are the accessible directories. */
export function createToolContext(roots: string[] = []): Parameters<Tool['execute']>[1] {
  const context: Omit<ExecutionContext, keyof DurableOperations> = {
    dependencies: undefined,
    sessionId: 'bench',
    requestId: 'bench',
    idempotencyKey: 'bench',
    context: { capabilities: { filesystem: { roots } } },
    signal: new AbortController().signal,
    logger: { ...console, debug() {}, info() {} },
    isDenied: () => false,
    notes: { get: () => undefined, set() {}, async flush() {} },
  };
  // The measured tools are not durable, so they use none of the omitted operations.
  return context as ExecutionContext;
}

/** Calls the tool named `name` directly, without an agent. */
export async function callTool(
  tools: readonly Tool[] = [],
  name: string,
  input: JsonObject,
  roots?: string[],
): Promise<void> {
  const tool = tools.find((each) => each.name === name);
  if (!tool) throw new Error(`Unknown tool "${name}"; expected one of ${tools.map((each) => each.name).join(', ')}.`);
  const context = createToolContext(roots);
  await tool.checkAccess?.(input, context);
  const result: unknown = await tool.execute(input, context);
  // A generator tool runs only while it is iterated. The cast is safe after the Symbol.asyncIterator check.
  if (result instanceof Object && Symbol.asyncIterator in result)
    await Readable.from(result as AsyncIterable<unknown>).toArray();
}
