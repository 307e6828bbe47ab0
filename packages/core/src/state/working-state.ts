import { decodeGraph, type EncodedGraph, encodeGraph } from '../base/object-graph.ts';
import { type ArchivedMap, getRecordKey, type IndexEntry, isValidRecordKey } from './archived-records.ts';
import { getCurrentCalls } from './deferred-calls.ts';
import { getMessageCount } from './queries.ts';
import type { CallState, InputState, RequestState, SessionState, SubagentState } from './state.ts';

/** The working state keeps this many finished requests, so that a late `client.result` does not fold the log. */
const RECENT_REQUEST_COUNT = 4;
const MAX_RECENT_REQUEST_CALLS = 16;

/** A session's state without its history. */
export interface EncodedWorkingState {
  graph: EncodedGraph;
  /** The finished records that `graph` omits. */
  entries: IndexEntry[];
  /** The objects that `entries` were made from. */
  records: object[];
}

/**
 * Serializes the part of `state` that the loop needs. It omits the messages and tool results, which are read back
 * from the log, old requests, and finished records, which become index entries unless `archived` has them. Any other
 * field is included, so a new field needs no code here unless it grows with the history.
 */
export function encodeWorkingState(state: SessionState, archived?: WeakSet<object>): EncodedWorkingState {
  const entries: IndexEntry[] = [];
  const records: object[] = [];
  function archiveRecords<Value extends object>(
    map: ArchivedMap,
    values: ReadonlyMap<string, Value>,
    shouldKeep: (value: Value, id: string) => boolean,
    shrinkRecord: (value: Value) => object = (value) => value,
  ): Map<string, Value> {
    const kept = new Map<string, Value>();
    for (const [id, value] of values) {
      if (archived?.has(value)) continue;
      const key = getRecordKey(map, id);
      if (shouldKeep(value, id) || !isValidRecordKey(key)) {
        kept.set(id, value);
      } else {
        entries.push([key, JSON.stringify(shrinkRecord(value))]);
        records.push(value);
      }
    }
    return kept;
  }

  const requests = getRetainedRequests(state);
  const lastClosedId = [...state.decisions.keys()].findLast((id) => !state.openDecisions.has(id));
  const isRetained = ({ requestId }: InputState | SubagentState): boolean => requests.has(requestId ?? '');
  const openReplies = getOpenReplies(state);
  // A long wait can collect any number of messages, so each is archived once its reply is final.
  const shouldKeepInput = (input: InputState): boolean =>
    isQueued(input) || (isRetained(input) && (!input.reply || openReplies.has(input.reply)));
  const working: SessionState = {
    ...state,
    messages: [],
    messageOffset: getMessageCount(state),
    requests,
    commands: archiveRecords('commands', state.commands, () => false),
    inputs: archiveRecords('inputs', state.inputs, shouldKeepInput, shrinkInput),
    // The handling of an answer without decision ids depends on whether there was an earlier decision, and on that
    // decision's outcome.
    decisions: archiveRecords(
      'decisions',
      state.decisions,
      (_decision, id) => state.openDecisions.has(id) || id === lastClosedId,
      (decision) => ({ ...decision, pending: { ...decision.pending, input: null } }),
    ),
    subagents: archiveRecords('subagents', state.subagents, isRetained, (subagent) => ({
      ...subagent,
      call: shrinkCall(subagent.call),
      pendingCommands: [],
    })),
  };
  return { graph: encodeGraph(working, getPayloadReplacements(working)), entries, records };
}

export function decodeWorkingState(graph: EncodedGraph): SessionState {
  // `encodeWorkingState` serialized a `SessionState`.
  return decodeGraph(graph) as SessionState;
}

/**
 * Returns the latest request, the requests with an active subagent, and up to `RECENT_REQUEST_COUNT` recent requests
 * with a small result.
 */
function getRetainedRequests({ requests, lastRequest, activeSubagents }: SessionState): Map<string, RequestState> {
  const all = [...requests.values()];
  const recent = all.filter((request) => request !== lastRequest && request.calls.length <= MAX_RECENT_REQUEST_CALLS);
  const ids = new Set([
    lastRequest?.id,
    ...recent.slice(-RECENT_REQUEST_COUNT).map(({ id }) => id),
    ...Array.from(activeSubagents.values(), ({ requestId }) => requestId),
  ]);
  return new Map(all.filter(({ id }) => ids.has(id)).map((request) => [request.id, request]));
}

/** Maps each input and call whose payload has joined the conversation to a copy without that payload. */
function getPayloadReplacements({ inputs, requests }: SessionState): Map<object, object> {
  const replacements = new Map<object, object>();
  for (const input of inputs.values()) if (!isQueued(input)) replacements.set(input, { ...input, content: '' });
  for (const { calls, turn } of requests.values()) {
    for (const call of calls) {
      if (call.result && !turn?.calls.has(call.part.id)) replacements.set(call, { ...call, result: undefined });
    }
  }
  return replacements;
}

/** Returns the replies that a later event may change, and the replies to the requests' first inputs. */
function getOpenReplies(state: SessionState): Set<InputState['reply']> {
  const owners = [state.lastRequest, ...getCurrentCalls(state).values()];
  const firstReplies = Array.from(state.requests.values(), ({ input }) => input.reply);
  return new Set([...firstReplies, ...owners.flatMap((owner) => owner?.replies ?? [])]);
}

function isQueued({ status }: InputState): boolean {
  return status === 'pending' || status === 'claimed';
}

function shrinkInput(input: InputState): InputState {
  return { ...input, content: '', settings: undefined, policies: undefined };
}

function shrinkCall(call: CallState): CallState {
  return {
    ...call,
    part: { ...call.part, input: null },
    input: null,
    result: undefined,
    decision: undefined,
    context: undefined,
  };
}
