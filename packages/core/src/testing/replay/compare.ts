import { describeChanges } from '../../definition/fingerprint.ts';
import type { AgentRuntime } from '../../definition/runtime.ts';
import type { ErrorInfo } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import type { DefinitionSnapshot } from '../../contracts/run-bundle.ts';
import { clipText } from '../../base/text.ts';
import type { CallState, RequestState } from '../../state/state.ts';
import type { Playback } from './playback.ts';
import type { LogPosition, Recording } from './recording.ts';

/** The first difference between an agent's behavior and the recorded log. */
export interface ReplayDivergence {
  /** The part of the run that differs, such as `the call to refund`. */
  subject: string;
  /** The sequence of the recorded event that differs. */
  sequence: number;
  requestId?: string;
  turn?: number;
  /** A line for each difference, as `field: recorded → now`, and then any lines that explain them. */
  diff: string[];
}

const MAX_LINE_CHARS = 2_000;
/** Errors caused by an abort, a steer or a hook. They do not depend on the agent, so they are not compared. */
const CIRCUMSTANTIAL = /^(TOOL_CANCELLED|TOOL_CALL_PENDING|TOOL_LOCK_TIMEOUT|HOOK_|SESSION_)/;

/**
 * Compares the recorded and current definitions as the model receives them. Guardrails, permissions and limits are
 * compared by their effects instead.
 */
export function compareDefinitions({ state, definedAt }: Recording, agent: AgentRuntime): ReplayDivergence | undefined {
  const getModelVisibleFields = ({
    model,
    systemPrompt,
    tools,
    subagents,
    outputFormat,
  }: Partial<DefinitionSnapshot> = {}): object => ({
    model: model?.name,
    systemPrompt,
    tools,
    subagents,
    outputFormat,
  });
  const changes = describeChanges(
    getModelVisibleFields(state.identity?.definition),
    getModelVisibleFields(agent.definition),
  );
  if (changes.length === 0) return undefined;

  // The log holds only digests of prompts, descriptions and schemas, so the diff can show only their current values.
  const today = new Map<string, unknown>([
    ['systemPrompt', agent.options.systemPrompt],
    ['outputFormat', agent.output?.jsonSchema],
    ...agent.tools.flatMap(({ name, description, inputSchema }): [string, unknown][] => [
      [`tools.${name}.description`, description],
      [`tools.${name}.schema`, inputSchema],
    ]),
  ]);
  const diff = changes.flatMap((line) => {
    const now = today.get(line.slice(0, line.indexOf(': ')));
    return now === undefined ? [line] : [line, `  it is now ${JSON.stringify(now)}`];
  });
  return {
    subject: "the agent's definition",
    sequence: definedAt,
    diff: diff.map((line) => clipText(line, MAX_LINE_CHARS)),
  };
}

/** Compares a request's inputs, calls and outcome, in log order, and returns the first difference. */
export function compareRequests(playback: Playback, replayed: RequestState): ReplayDivergence | undefined {
  const { recorded, session } = playback;
  const findDivergence = (
    subject: string,
    at: LogPosition,
    expected: unknown,
    now: unknown,
    why?: ErrorInfo,
  ): ReplayDivergence | undefined => {
    const changes = describeChanges(expected, now);
    if (changes.length === 0) return undefined;
    const diff = [...changes, ...(why ? [`  ${why.message}`] : [])].map((line) => clipText(line, MAX_LINE_CHARS));
    return { subject, sequence: at.sequence, requestId: recorded.state.id, turn: at.turn, diff };
  };

  let index = 0;
  for (const round of recorded.rounds.slice(0, playback.accepted + 1)) {
    for (const input of round.inputs) {
      // The request's outcome already covers its first input, and any steer that it did not reach.
      const now = session.scope.log.state.inputs.get(input.state.id);
      if (input.state === recorded.state.input || now?.requestId === undefined) continue;
      const found = findDivergence('a steering input', input, { status: input.state.status }, { status: now.status });
      if (found) return found;
    }
    for (const call of round.calls) {
      const now = replayed.calls[index++];
      if (!now) break;
      const fields = getComparableFields(call.state, call.state.part.name in session.scope.agent.definition.tools);
      const expected = describeCall(call.state, fields);
      const found = findDivergence(
        `the call to ${now.part.name}`,
        call,
        expected,
        describeCall(now, fields),
        now.error,
      );
      if (found) return found;
    }
  }

  const responses = recorded.rounds.length - 1;
  if (!recorded.reproducible && playback.accepted === responses) return undefined;
  const expected = { modelResponses: responses, ...describeEnding(recorded.state) };
  const now = { modelResponses: playback.accepted, ...describeEnding(replayed) };
  return findDivergence("the request's ending", recorded.end, expected, now, replayed.outcome?.error);
}

type CallField = 'asksFirst' | 'outcome' | 'input';

/** The `kind` of a tool discovered at run time is not logged, so fewer fields of its calls can be compared. */
function getComparableFields({ sideEffect, status, error, decision }: CallState, defined: boolean): CallField[] {
  if (sideEffect) return defined ? ['asksFirst', 'outcome', 'input'] : ['outcome'];
  if (!defined) return [];
  if (status === 'settled' && !CIRCUMSTANTIAL.test(error?.code ?? '')) return ['asksFirst', 'outcome'];
  return decision ? ['asksFirst'] : [];
}

function describeCall({ decision, sideEffect, error, input }: CallState, fields: CallField[]): JsonObject {
  const ran = error?.code === 'TOOL_OUTPUT_WITHHELD' ? 'runs, and its output is withheld' : 'runs';
  const all = { asksFirst: decision !== undefined, outcome: sideEffect ? ran : `refused (${error?.code})`, input };
  return Object.fromEntries(fields.map((field) => [field, all[field]]));
}

function describeEnding({ outcome }: RequestState): JsonObject {
  const cause = outcome?.stopReason ?? outcome?.error?.code;
  return { status: `${outcome?.status ?? 'unfinished'}${cause ? ` (${cause})` : ''}`, output: outcome?.output };
}
