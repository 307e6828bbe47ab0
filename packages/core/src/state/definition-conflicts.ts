import { stringify } from 'safe-stable-stringify';
import type { DefinitionChangePolicy, DefinitionSnapshot } from '../contracts/run-bundle.ts';
import { getOpenCalls } from './queries.ts';
import type { SessionState, SubagentState } from './state.ts';

/** An agent's definition as plain data, so that a process can evaluate another process's agent. */
export interface DefinitionCandidate {
  fingerprint: string;
  definition: DefinitionSnapshot;
  /** Default `compatible`. */
  onDefinitionChange?: DefinitionChangePolicy;
}

/**
 * True if an agent with the candidate definition would run the session: the definition equals the stored one, or the
 * agent adopts the change.
 */
export function canRunSession(
  state: SessionState,
  { fingerprint, definition, onDefinitionChange = 'compatible' }: DefinitionCandidate,
  request = state.request,
): boolean {
  const isUnfinished = request ? !request.ending : state.activeSubagents.size > 0;
  if (!isUnfinished || state.identity?.fingerprint === fingerprint || onDefinitionChange === 'adopt') return true;
  return onDefinitionChange === 'compatible' && findIncompatibleChanges(state, definition).length === 0;
}

/** Returns one line for each difference from the stored definition that the session's unfinished work depends on. */
export function findIncompatibleChanges(state: SessionState, next: DefinitionSnapshot): string[] {
  const stored = state.identity?.definition;
  if (!stored) return [];
  const changes: string[] = [];
  if (stored.agent.revision !== next.agent.revision) {
    changes.push(`agent.revision: ${stringify(stored.agent.revision)} → ${stringify(next.agent.revision)}`);
  }
  for (const { name, stage } of stored.guardrails) {
    if (!next.guardrails.some((each) => each.name === name && each.stage === stage))
      changes.push(`guardrails: ${stage} guardrail "${name}" was removed`);
  }
  if (stored.outputFormat !== next.outputFormat && !state.request?.input.settings?.outputSchema)
    changes.push('outputFormat: changed');
  for (const agent of new Set(Array.from(state.activeSubagents.values(), (subagent) => subagent.agent))) {
    if (stored.subagents[agent] && !next.subagents[agent]) changes.push(`subagents.${agent}: removed while it runs`);
  }
  for (const name of getPendingToolNames(state, stored)) {
    const change = describeToolChange(name, stored, next);
    if (change) changes.push(`tools.${name}: ${change}, and a call to it is pending`);
  }
  return changes;
}

function getPendingToolNames(state: SessionState, stored: DefinitionSnapshot): Set<string> {
  const ownNames = getOpenCalls(state).map(({ part }) => part.name);
  const subagentNames = [...state.activeSubagents.values()].flatMap(
    (subagent) => getReportedToolNames(state, subagent) ?? Object.keys(stored.tools),
  );
  return new Set([...ownNames, ...subagentNames]);
}

/**
 * Returns the tool names of a subagent's open calls, or `undefined` if the subagent has not reported its open calls.
 */
function getReportedToolNames({ decisions }: SessionState, subagent: SubagentState): string[] | undefined {
  if (subagent.openCallKeys) return subagent.openCallKeys.map((key) => key.slice(0, key.indexOf(' ')));
  // A report in format 1 has no `openCallKeys`.
  const asked = [...decisions.values()].filter(({ subagentId }) => subagentId === subagent.id);
  const names = [...asked.map(({ pending }) => pending), ...subagent.unknown].map(({ toolName }) => toolName);
  return names.length > 0 ? names : undefined;
}

/** A description is part of the prompt, so a change to it is compatible. */
function describeToolChange(name: string, stored: DefinitionSnapshot, next: DefinitionSnapshot): string | undefined {
  if (!Object.hasOwn(stored.tools, name)) {
    const remaining = getServerNames(next);
    const removed = getServerNames(stored).find((each) => name.includes(`__${each}__`) && !remaining.includes(each));
    return removed === undefined ? undefined : `its server "${removed}" was removed`;
  }
  if (!Object.hasOwn(next.tools, name)) return 'removed';
  const fields = (['kind', 'sideEffect', 'schema'] as const).filter(
    (field) => stored.tools[name]?.[field] !== next.tools[name]?.[field],
  );
  return fields.length > 0 ? `${fields.join(', ')} changed` : undefined;
}

function getServerNames({ sources }: DefinitionSnapshot): string[] {
  return Object.values(sources).flatMap(({ servers }) =>
    Array.isArray(servers) ? servers.filter((server) => typeof server === 'string') : [],
  );
}
