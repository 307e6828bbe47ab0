import { basename, dirname } from 'node:path';
import { type AgentLogger, defineTool, NoEffectError, type ToolDefinition } from '@longhaul/core';
import { suggestName } from '@longhaul/core/internal';
import * as v from 'valibot';
import { hasFilesystem, type Workspace, type WorkspaceResolver } from '../workspace/workspace.ts';
import { describeParameter } from '../base/parameter-schemas.ts';
import { type DefinitionFile, type DefinitionKind, findDefinitions, getTextField } from './definition-files.ts';

const SKILL_FILES: DefinitionKind<DefinitionFile & { isHidden: boolean }> = {
  directory: 'skills',
  selectFiles(entries, isRoot) {
    const fileNames = isRoot ? [] : entries.filter((name) => /^skill\.md$/i.test(name)).slice(0, 1);
    // The subdirectories of a Skill contain its resources.
    return { fileNames, shouldDescend: fileNames.length === 0 };
  },
  getDefaultName: (path) => basename(dirname(path)),
  createDefinition: (file) => ({
    ...file,
    isHidden: /^(?:true|yes|on)$/i.test(getTextField(file.getField, 'disable-model-invocation')),
  }),
};

/**
 * Returns the Skills that the model may load. `allowed-tools` is ignored, because workspace files grant no permission.
 */
export async function findSkills(workspace: Workspace, logger: Pick<AgentLogger, 'warn'>): Promise<DefinitionFile[]> {
  const skills = await findDefinitions(workspace, SKILL_FILES, logger);
  return [...skills.values()].filter(({ isHidden }) => !isHidden);
}

/** Formats the Skills for the system prompt. Paths are omitted so that the prompt is identical on every host. */
export function formatSkillList(skills: DefinitionFile[]): string | undefined {
  if (skills.length === 0) return undefined;
  const rows = skills.map(({ name, description }) => `- ${name}: ${description.replace(/\s+/g, ' ')}`);
  return ['When a task fits one of these Skills, load it with the Skill tool before you start:', ...rows].join('\n');
}

export function createSkillTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'Skill',
    loadsSkills: true,
    description: 'Loads the instructions of one of the Skills that you have been told about.',
    parameters: v.object({ skill: describeParameter(v.string(), "The Skill's name.") }),
    kind: 'readonly',
    source: 'builtin',
    isAvailable: hasFilesystem,
    pinsResult: true,
    checkAccess: ({ skill }) => ({ subjects: [skill.normalize()] }),
    async execute({ skill: requestedName }, { context }) {
      // Discovery has already logged the invalid Skills.
      const skills = await findSkills(await resolveWorkspace(context), { warn() {} });
      const skill = skills.find(({ name }) => name === requestedName.normalize());
      if (skill) return `[Paths in this Skill are relative to ${dirname(skill.path)}]\n\n${skill.body}`;
      const names = skills.map(({ name }) => name);
      throw new NoEffectError(`There is no Skill "${requestedName}".${suggestName(requestedName, names)}`);
    },
  });
}
