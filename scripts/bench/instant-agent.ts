// An agent whose in-process model responds immediately, so that only the runtime is timed.
import {
  type AssistantPart,
  createAgent,
  defineTool,
  type ModelProvider,
  type ModelRequest,
  type RunResult,
} from 'longhaul';
import { jsonSchema, createToolOutput } from './measured/shared/fixture.js';

export type AgentOptions = Parameters<typeof createAgent>[0];
export type Agent = ReturnType<typeof createAgent>;
export type Call = Pick<Extract<AssistantPart, { type: 'tool_call' }>, 'name' | 'input'>;

export const createLookupCall = (step: number): Call => ({ name: 'look_up', input: { query: 'orders', step } });

export function createLookupTool(
  name = 'look_up',
  output: (step: number) => unknown = createToolOutput,
): ReturnType<typeof defineTool> {
  return defineTool({
    name,
    description: 'Looks things up.',
    parameters: jsonSchema,
    kind: 'execute',
    execute: async ({ step }) => output(Number(step)),
  });
}

/** For a numeric prompt N, makes N tool calls, one per turn, then answers. Answers any other prompt immediately. */
export function createInstantModel(call: (step: number) => Call = createLookupCall): ModelProvider {
  const remainingCalls = new Map<string, number>();
  const getNextCall = ({ sessionId, messages, tools }: ModelRequest): Call | undefined => {
    // A compaction request has no tools.
    if (tools.length === 0) return undefined;
    const remaining = remainingCalls.get(sessionId) ?? Number(messages.at(-1)?.content);
    if (remaining > 0) remainingCalls.set(sessionId, remaining - 1);
    else remainingCalls.delete(sessionId);
    return remaining > 0 ? call(remaining) : undefined;
  };
  return {
    id: 'instant',
    async generate(request, { onText }) {
      const text = 'Here is what I found.';
      onText(text);
      const next = getNextCall(request);
      if (!next) return { content: [{ type: 'text', text }], finishReason: 'stop' };
      return {
        content: [
          { type: 'text', text },
          { type: 'tool_call', id: 'call', ...next },
        ],
        finishReason: 'tool_calls',
      };
    },
  };
}

export function createInstantAgent(options: Partial<AgentOptions> = {}): Agent {
  return createAgent({
    id: 'bench',
    provider: createInstantModel(),
    model: 'instant',
    tools: [createLookupTool()],
    permissionMode: 'yolo',
    maxTurns: 1_000_000,
    compaction: false,
    ...options,
  });
}

/** Throws unless the run succeeded with `expected` tool calls, none of which failed. */
export function assertToolCalls({ status, toolCalls, error }: RunResult, expected: number): void {
  const failure = error ?? toolCalls.find((call) => call.isError);
  if (status === 'succeeded' && toolCalls.length === expected && !failure) return;
  throw new Error(
    `The run ended with status "${status}" after ${toolCalls.length} of ${expected} tool calls: ${JSON.stringify(failure)}`,
  );
}

export async function runTurns(agent: Agent, turns: number, sessionId?: string): Promise<void> {
  assertToolCalls(await agent.run(String(turns), { sessionId }), turns);
}

export function assertCount(itemName: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${itemName}; received ${actual}.`);
}

/** Runs `work` for each index below `count`, 50 at a time. */
export async function runInBatches(count: number, work: (index: number) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < count; start += 50) {
    await Promise.all(Array.from({ length: Math.min(50, count - start) }, (_, offset) => work(start + offset)));
  }
}
