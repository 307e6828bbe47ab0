// Assembles tool calls from the fragments of a Chat Completions stream.
import type { JsonObject, ModelCallContext } from '@longhaul/core';
import { parseArguments } from '@longhaul/core/adapter';
import { assertPartCount } from '@longhaul/core/internal';

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | JsonObject | null } | null;
  extra_content?: JsonObject;
}

export interface PartialCall {
  index: CallDelta['index'];
  id: string;
  name: string;
  json: string;
  /** How much of `json` was passed to `onToolInput`. */
  emittedChars: number;
  extra?: JsonObject;
}

/** Adds `delta` to its call in `calls`. Servers omit or repeat `index` and `id`, so neither identifies a call alone. */
export function applyCallDelta(calls: PartialCall[], delta: CallDelta, { onToolInput }: ModelCallContext): void {
  const { index, id } = delta;
  const name = delta.function?.name ?? '';
  const rawArguments = delta.function?.arguments ?? '';
  const json = typeof rawArguments === 'string' ? rawArguments : JSON.stringify(rawArguments);
  const hasIndex = typeof index === 'number';
  const candidates = hasIndex ? calls.filter((candidate) => candidate.index === index) : calls;
  let call = id ? candidates.findLast((candidate) => candidate.id === id) : candidates.at(-1);
  // A fragment without a name continues a call, unless both its id and its index are new.
  if (!name && !(id && hasIndex && candidates.length === 0)) call ??= candidates.at(-1) ?? calls.at(-1);
  if (call?.name && name && startsNewCall(call, name, json)) {
    // A server that assigns ids gives each call its own, so an identical call with the same id is a duplicate.
    if (call.id && name === call.name && json.trim() === call.json.trim()) return;
    call = undefined;
  }
  if (!call) {
    call = { index, id: id ?? '', name, json: '', emittedChars: 0 };
    assertPartCount(calls.push(call));
  }
  call.name ||= name;
  call.json += json;
  if (delta.extra_content) call.extra = delta.extra_content;
  if (!onToolInput || !call.name || call.json.length === call.emittedChars) return;
  // Arguments that arrived before the name are emitted together with the fragment that has it.
  onToolInput({ index: calls.lastIndexOf(call), name: call.name, delta: call.emittedChars === 0 ? call.json : json });
  call.emittedChars = call.json.length;
}

function startsNewCall(call: PartialCall, name: string, json: string): boolean {
  if (name !== call.name) return true;
  if (!json.trimStart().startsWith('{') || !call.json.trimEnd().endsWith('}')) return false;
  return parseArguments(call.json, true).invalid !== 'truncated';
}
