import * as v from 'valibot';
import { createAgent } from '../agent/agent.ts';
import { SdkError } from '../base/errors.ts';
import type { JsonObject, JsonValue } from '../base/json.ts';
import {
  createCallbackSchema,
  createUncheckedOption,
  type InferOptions,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
} from '../base/parse-options.ts';
import { milliseconds, signalName } from '../contracts/durable-tool.ts';
import type { ConfirmationHandler } from '../contracts/permissions.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import { runtimeContext } from '../contracts/runtime-context.ts';
import { scriptedModel } from './scripted-model.ts';
import { createTestClock, type TestClock } from './test-clock.ts';

const callToolOptions = createOptionsSchema({
  /** The tool's runtime context. */
  context: v.optional(runtimeContext),
  /** The tool's `dependencies`. */
  dependencies: v.optional(v.unknown()),
  /** Signals to send, each `afterMs` (default 0) of virtual time after the call starts. */
  signals: v.optional(
    v.array(
      createOptionsSchema({
        name: signalName,
        payload: createUncheckedOption<unknown>(),
        afterMs: v.optional(milliseconds),
      }),
    ),
  ),
  /** Answers the tool's decisions. By default, decisions stay unanswered and expire. */
  confirmationHandler: v.optional(createCallbackSchema<ConfirmationHandler>()),
  /** Default: a new test clock. */
  clock: v.optional(createPortSchema<TestClock>('a clock from createTestClock()', 'advance')),
});

/** Options of `callTool`. */
export interface CallToolOptions<Dependencies = unknown> extends InferOptions<typeof callToolOptions> {
  dependencies?: Dependencies;
}

type ToolResultEvent = Extract<SessionStreamEvent, { type: 'tool_result' }>;

/** The result of `callTool`. `output` is what a model would receive. */
export interface CallToolResult extends Pick<ToolResultEvent, 'output' | 'display' | 'isError' | 'error'> {
  /** The virtual time that the call waited. */
  elapsedMs: number;
  /** Every stream event of the call, such as `step_end` and `tool_progress`. */
  events: SessionStreamEvent[];
}

/**
 * Calls one tool in an in-memory session, without a model or a permission check. Waits take no real time: the clock
 * advances to each timer, expiry and signal, and a durable tool runs again from its start, as it does in production.
 */
export async function callTool<Dependencies = unknown>(
  tool: ToolDefinition<unknown, Dependencies>,
  input: JsonObject = {},
  options: CallToolOptions<NoInfer<Dependencies>> = {},
): Promise<CallToolResult> {
  const {
    context,
    signals = [],
    confirmationHandler,
    clock = createTestClock(),
  } = parseOptions(callToolOptions, options, 'callTool()');
  const startedAt = clock.now();
  const unsent = signals
    .map(({ afterMs = 0, ...signal }) => ({ ...signal, sendAt: startedAt + afterMs }))
    .sort((a, b) => a.sendAt - b.sendAt);
  const provider = scriptedModel([{ toolCalls: [{ name: tool.name, input }] }, 'Done.']);
  const tools = [{ ...tool, exposure: 'eager' as const }];
  const agent = createAgent({
    provider,
    model: 'scripted',
    tools,
    permissionMode: 'yolo',
    confirmationHandler,
    clock,
    resolveSession: () => ({ dependencies: options.dependencies }),
  });
  const events: SessionStreamEvent[] = [];
  try {
    const session = await agent.createSession();
    await session.send(`Call ${tool.name}.`, { context });
    for (;;) {
      for await (const event of session.stream()) events.push(event);
      const result = events.findLast((event) => event.type === 'tool_result');
      if (result) {
        const { output, display, isError, error } = result;
        return { output, display, isError, error, elapsedMs: clock.now() - startedAt, events };
      }
      const last = events.at(-1);
      if (last?.type === 'error') throw new SdkError(last.code, last.message);
      const deadlines = [
        ...session.getPendingWaits().map((wait) => wait.wakeAt),
        ...session.getPendingDecisions().map((decision) => decision.expiresAt),
      ];
      const nextAt = Math.min(...[unsent[0]?.sendAt, ...deadlines].map((time) => time ?? Infinity));
      if (nextAt === Infinity) {
        throw new SdkError(
          'CONFIG_INVALID',
          `callTool(): tool "${tool.name}" waits with no timeout. Pass "signals" or a "confirmationHandler".`,
        );
      }
      await clock.advance(Math.max(0, nextAt - clock.now()));
      const signal = unsent[0]?.sendAt === nextAt ? unsent.shift() : undefined;
      // `sendSignal` validates the payload. Valibot's types cannot express an optional `JsonValue`.
      if (signal) await session.sendSignal(signal.name, signal.payload as JsonValue | undefined);
    }
  } finally {
    await agent.close();
  }
}
