import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { AgentLogger } from '@longhaul/core';
import { getErrorMessage } from '@longhaul/core/internal';
import type * as Yaml from 'js-yaml';
import { readWholeFile, statIfPresent } from '../base/open-file.ts';
import { decodeUnicode } from '../base/text-file.ts';
import { resolvesToSecret } from '../workspace/file-access.ts';
import { resolveWorkspacePath, type Workspace } from '../workspace/workspace.ts';
import { type GetField, parseFrontMatter } from './front-matter.ts';

const CONFIG_DIRECTORIES = ['.longhaul', '.agents', '.claude'];
const MAX_FILE_BYTES = 256 * 1024;
const MAX_DESCRIPTION_CHARS = 32_000;
const MAX_ENTRIES = 10_000;

/** A Markdown file with front matter that defines a Skill or an agent. */
export interface DefinitionFile {
  path: string;
  name: string;
  description: string;
  getField: GetField;
  body: string;
}

export interface DefinitionKind<Definition> {
  directory: 'skills' | 'agents';
  /** Returns the `entries` of a directory that are definitions, and whether its subdirectories may contain more. */
  selectFiles(entries: string[], isRoot: boolean): { fileNames: string[]; shouldDescend: boolean };
  getDefaultName(path: string): string;
  createDefinition(file: DefinitionFile): Definition;
}

type WarnSkipped = (path: string, error: unknown) => void;

/** Returns a workspace's definitions of one kind, sorted by name. Logs a warning for each invalid file. */
export async function findDefinitions<Definition>(
  workspace: Workspace,
  kind: DefinitionKind<Definition>,
  logger: Pick<AgentLogger, 'warn'>,
): Promise<Map<string, Definition>> {
  const definitions = new Map<string, Definition>();
  const warnSkipped: WarnSkipped = (path, error) =>
    logger.warn(`${path} was skipped: ${getErrorMessage(error)}`, { path });
  const bases = [...new Set([workspace.cwd, ...workspace.roots])];
  for (const directory of bases.flatMap((base) => CONFIG_DIRECTORIES.map((name) => join(base, name, kind.directory)))) {
    // A definition in an earlier directory takes precedence. A duplicate name within one directory is an error.
    const pathsByName = new Map<string, string>();
    for (const path of await listDefinitionPaths(workspace, directory, kind, warnSkipped)) {
      // Imported outside the `try`, because a parser that cannot be loaded must fail the request.
      const yaml = await import('js-yaml');
      try {
        const file = await readDefinition(workspace, path, kind.getDefaultName(path), yaml);
        const duplicatePath = pathsByName.get(file.name);
        if (duplicatePath) throw new Error(`${duplicatePath} already has the name "${file.name}".`);
        if (!definitions.has(file.name)) definitions.set(file.name, kind.createDefinition(file));
        pathsByName.set(file.name, path);
      } catch (error) {
        warnSkipped(path, error);
      }
    }
  }
  return new Map([...definitions].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Lists the definition files under `root`, breadth first, so that a file takes precedence over more deeply nested ones. */
async function listDefinitionPaths(
  workspace: Workspace,
  root: string,
  kind: DefinitionKind<unknown>,
  warnSkipped: WarnSkipped,
): Promise<string[]> {
  const paths: string[] = [];
  const visitedRealPaths = new Set<string>();
  const directories = [root];
  let entryCount = 0;
  for (const directory of directories) {
    try {
      if (!(await statIfPresent(directory))?.isDirectory()) continue;
      const realPath = await resolveWorkspacePath(workspace, directory);
      if (visitedRealPaths.has(realPath)) continue;
      visitedRealPaths.add(realPath);
      const entries = (await readdir(realPath, { withFileTypes: true }))
        .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
        .sort((a, b) => (a.name < b.name ? -1 : 1));
      const { fileNames, shouldDescend } = kind.selectFiles(
        entries.map(({ name }) => name),
        directory === root,
      );
      const subdirectories = shouldDescend ? entries.filter((entry) => !entry.isFile()) : [];
      const newEntryCount = entryCount + fileNames.length + subdirectories.length;
      if (newEntryCount > MAX_ENTRIES) throw new Error(`${root} has more than ${MAX_ENTRIES} files and directories.`);
      entryCount = newEntryCount;
      paths.push(...fileNames.map((name) => join(directory, name)));
      directories.push(...subdirectories.map(({ name }) => join(directory, name)));
    } catch (error) {
      warnSkipped(directory, error);
    }
  }
  return paths;
}

async function readDefinition(
  workspace: Workspace,
  requestedPath: string,
  defaultName: string,
  yaml: typeof Yaml,
): Promise<DefinitionFile> {
  const path = await resolveWorkspacePath(workspace, requestedPath);
  if (resolvesToSecret(requestedPath, path)) throw new Error(`it resolves to ${path}, which is a key or .env file.`);
  const { text } = decodeUnicode(path, (await readWholeFile(path, MAX_FILE_BYTES)).bytes);
  const { getField, body } = parseFrontMatter(text, yaml);
  const name = (getTextField(getField, 'name') || defaultName).normalize();
  if (!/^[^\p{Cc}]{1,64}$/u.test(name))
    throw new Error(`name ${JSON.stringify(name.slice(0, 100))} must be one line of 1 to 64 characters.`);
  const description = getTextField(getField, 'description');
  if (description === '')
    throw new Error('its front matter must have a description, but the field "description" is missing or empty.');
  if (description.length > MAX_DESCRIPTION_CHARS) {
    throw new Error(`description has ${description.length} characters, over the limit of ${MAX_DESCRIPTION_CHARS}.`);
  }
  return { path, name, description, getField, body };
}

/** Returns the trimmed value of the field `key`, or an empty string if it is absent. Throws if it is not a scalar. */
export function getTextField(getField: GetField, key: string): string {
  const value = getField(key) ?? '';
  if (typeof value !== 'string') throw new Error(`${key} must be text; received a list or a mapping.`);
  return value.trim();
}
