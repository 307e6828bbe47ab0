import { createDeferred, onAbort, raceSignal } from '../base/async.ts';
import type { RunResult } from '../contracts/run-result.ts';
import type { SessionStreamEvent } from '../contracts/stream-events.ts';
import type { Schema } from '../contracts/schema.ts';
import { getOutputSchema } from '../definition/output-schema.ts';
import { parseOutput } from '../definition/parse-output.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { createHandedOffError } from '../session/handoff.ts';
import { createLastEvent, hasOutcome, type RequestReader, streamRequest } from '../session/request-stream.ts';
import { assertSessionOpen } from '../session/session-commands.ts';
import type { RequestState } from '../state/state.ts';
import { getRequestView } from '../views/input-result.ts';
import { readRunResult } from '../views/read-views.ts';
import type { Run } from './runs.ts';
import type { SessionPool } from './session-pool.ts';

/** For each open session, a promise that resolves when the runs staged so far have built their results. */
const stagedRuns = new WeakMap<SessionScope, Promise<unknown>>();

/** Opens the session, runs the request, builds its outcome with `report`, and releases the session before returning. */
async function performRun<T>(
  pool: SessionPool,
  run: Run,
  report: (scope: SessionScope, request: RequestState) => T | Promise<T>,
  reader?: RequestReader,
): Promise<T> {
  const { signal } = run.options;
  const leaseWait = run.leaseWait && { ...run.leaseWait, signals: [signal, reader?.signal] };
  const { session, release } = await pool.acquireSession(run.sessionId, { ...run.open, leaseWait });
  const { scope } = session;
  const { log } = scope;
  const reported = createDeferred();
  let detachSignal: (() => void) | undefined;
  try {
    if (scope.resolver?.isPending && !run.isAbort) {
      const resolving = scope.resolver.resolveRuntime(scope, run.open.attributes);
      await (signal ? raceSignal(resolving, signal) : resolving);
    }
    if (run.command) await session.commands.prepareInput([run.command]);
    assertSessionOpen(scope);
    const earlierRuns = stagedRuns.get(scope);
    stagedRuns.set(scope, earlierRuns?.then(() => reported.promise) ?? reported.promise);
    const handle = run.stageRun(session, earlierRuns);
    detachSignal = onAbort(signal, () => void handle.cancelRequest().catch(() => {}));
    await (reader ? reader.followRequest(scope, handle, run.options) : handle.runRequest());
    await log.flushEvents();
    const request = handle.getRequest();
    if (!request || !hasOutcome(scope, request)) throw createHandedOffError(run.sessionId);
    const outcome = await report(scope, getRequestView(request, handle.getInput?.()));
    // The outcome may include events that another caller staged after the first flush.
    await log.flushEvents();
    return outcome;
  } finally {
    reported.resolve();
    detachSignal?.();
    await release();
  }
}

export function runToResult(pool: SessionPool, run: Run): Promise<RunResult> {
  return performRun(pool, run, (scope, request) => buildResult(scope, request, run.options.outputFormat));
}

/** `createRun` is called inside the stream, so that invalid options reject the first read instead of throwing. */
export function runToStream(
  pool: SessionPool,
  createRun: () => Run,
): AsyncGenerator<SessionStreamEvent, void, undefined> {
  return streamRequest(async (reader) => performRun(pool, createRun(), createLastEvent, reader));
}

async function buildResult(
  { log, agent }: SessionScope,
  request: RequestState,
  outputFormat: Schema | undefined,
): Promise<RunResult> {
  const result: RunResult = agent.redactor.redact(await readRunResult(log.history, request));
  const schema = result.output === undefined ? undefined : getOutputSchema(agent, request, outputFormat);
  if (!schema || !request.answer) return result;
  // The log holds only JSON, so an output with other values, such as a `Date`, is parsed again from the answer.
  const parsed = await parseOutput(schema, agent.redactor.redact(request.answer));
  const output = parsed.ok && !parsed.value.isPlain ? parsed.value.typed : structuredClone(result.output);
  return { ...result, output };
}
