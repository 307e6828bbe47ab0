import { deepFreeze } from '../base/deep-freeze.ts';
import type { SessionCommand } from '../contracts/commands.ts';
import type { SessionState as MutableState } from './mutable-state.ts';
import type { SessionState } from './state.ts';

/** The maps of the state whose finished records a snapshot moves to the store's index. */
export type ArchivedMap = 'commands' | 'inputs' | 'decisions' | 'subagents';

/** A record's key, from `getRecordKey`, and its JSON. */
export type IndexEntry = readonly [key: string, json: string];

export function getRecordKey(map: ArchivedMap, id: string): string {
  return `${map}:${id}`;
}

/** Returns the keys of the records that determine whether `command` is a duplicate. */
export function getCommandRecordKeys(command: SessionCommand): string[] {
  const keys = command.commandId === undefined ? [] : [getRecordKey('commands', command.commandId)];
  if (command.type === 'input' || command.type === 'cancel_input') keys.push(getRecordKey('inputs', command.inputId));
  if (command.type !== 'decide') return keys;
  // A command from an inbox has not been validated yet.
  const { decisions, approvalIds } = Object(command.answer);
  const ids: unknown = Array.isArray(decisions) ? decisions.map((decision) => decision?.approvalId) : approvalIds;
  return Array.isArray(ids) ? [...keys, ...ids.map((id) => getRecordKey('decisions', id))] : keys;
}

/** Returns the key of the input that an archived command refers to, if it refers to one. */
export function getLinkedRecordKeys([key, json]: IndexEntry): string[] {
  const inputId: string | undefined = parseRecordKey(key).map === 'commands' ? JSON.parse(json).inputId : undefined;
  return inputId === undefined ? [] : [getRecordKey('inputs', inputId)];
}

/** False if the id in `key` is too long or has characters that no command may use. No index contains such a key. */
export function isValidRecordKey(key: string): boolean {
  return /^[^\p{Cc}\p{Cs}]{1,300}$/u.test(key);
}

export function hasRecord(state: SessionState, key: string): boolean {
  const { map, id } = parseRecordKey(key);
  return state[map].has(id);
}

/** Puts archived records back into `state`, ahead of the newer ones. Records that it already has are skipped. */
export function restoreRecords(state: SessionState, entries: Iterable<IndexEntry>): void {
  const restored = new Map<ArchivedMap, Map<string, unknown>>();
  for (const [key, json] of entries) {
    const { map, id } = parseRecordKey(key);
    if (state[map].has(id)) continue;
    const records = restored.get(map) ?? new Map<string, unknown>();
    restored.set(map, records.set(id, deepFreeze(JSON.parse(json))));
  }
  for (const [map, records] of restored) {
    // Restoring adds no information: a fold of the whole log has the same records.
    Object.assign(state as MutableState, { [map]: new Map([...records, ...state[map]]) });
  }
}

function parseRecordKey(key: string): { map: ArchivedMap; id: string } {
  const separatorIndex = key.indexOf(':');
  // Every key is made by `getRecordKey`.
  return { map: key.slice(0, separatorIndex) as ArchivedMap, id: key.slice(separatorIndex + 1) };
}
