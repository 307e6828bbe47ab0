import { basename } from 'node:path';
import type { AgentDefinition, AgentLogger } from '@longhaul/core';
import { describeType } from '@longhaul/core/internal';
import * as v from 'valibot';
import type { Workspace } from '../workspace/workspace.ts';
import { type DefinitionFile, type DefinitionKind, findDefinitions, getTextField } from './definition-files.ts';

/** Model names of other agents' file formats, which no provider accepts. */
const MODEL_ALIAS_PATTERN = /^(?:inherit|default|sonnet|opus|haiku|fable|)$/i;
/** A tool name with an optional scope, which may contain one level of parentheses: `Bash(git log:*)`. */
const TOOL_ENTRY_PATTERN = /([^\s,;()[\]"'“”‘’]+)[ \t]*(\((?:[^()]|\([^()]*\))*\))?/g;

const AGENT_FILES: DefinitionKind<AgentDefinition> = {
  directory: 'agents',
  selectFiles: (entries) => ({
    fileNames: entries.filter((name) => /^(?!readme\.md$).+\.md$/i.test(name)),
    shouldDescend: true,
  }),
  getDefaultName: (path) => basename(path).replace(/(?:\.agent)?\.md$/i, ''),
  createDefinition: createAgentDefinition,
};

/** Returns the subagents that a workspace's Markdown files define, by name. */
export async function findAgents(workspace: Workspace, logger: AgentLogger): Promise<Record<string, AgentDefinition>> {
  return Object.fromEntries(await findDefinitions(workspace, AGENT_FILES, logger));
}

/** Ignores fields that would grant permissions, such as `permissionMode`, `hooks` and `mcpServers`. */
function createAgentDefinition({ description, body, getField }: DefinitionFile): AgentDefinition {
  const tools = getField('tools');
  // In the mapping form, `write: false` removes a tool and `true` leaves the default.
  const switches =
    !Array.isArray(tools) && v.is(v.record(v.string(), v.picklist(['true', 'false'])), tools) ? tools : undefined;
  const allowedTools =
    parseToolEntries('allowedTools', getField('allowedTools')) ??
    (switches ? undefined : parseToolEntries('tools', tools));
  const disallowedTools = [
    ...(parseToolEntries('disallowedTools', getField('disallowedTools')) ?? []),
    ...Object.keys(switches ?? {}).filter((name) => switches?.[name] === 'false'),
  ];
  const model = getTextField(getField, 'model');
  return {
    description,
    ...(body && { systemPrompt: body }),
    ...(allowedTools && { allowedTools }),
    ...(disallowedTools.length > 0 && { disallowedTools }),
    ...(!MODEL_ALIAS_PATTERN.test(model) && { model }),
  };
}

function parseToolEntries(key: string, value: unknown): string[] | undefined {
  if (value === undefined) return undefined;
  if (!v.is(v.union([v.string(), v.array(v.string())]), value)) {
    throw new Error(
      `${key} must be a list of tool names, or names separated by commas; received ${describeType(value)}.`,
    );
  }
  const text = [value].flat().join(', ');
  if (/^all(?: tools)?$/i.test(text)) return ['*'];
  // Dropping an unbalanced scope would allow the whole tool.
  if (/[()]/.test(text.replace(TOOL_ENTRY_PATTERN, '')))
    throw new Error(`${key} has unbalanced parentheses: ${text.slice(0, 200)}`);
  return [...text.matchAll(TOOL_ENTRY_PATTERN)].flatMap(([, name = '', scope = '']) =>
    // `-` is the bullet of a list that is not valid YAML. `Agent` is another name for `Task`.
    name === '-' ? [] : (name === 'Agent' ? 'Task' : name) + scope,
  );
}
