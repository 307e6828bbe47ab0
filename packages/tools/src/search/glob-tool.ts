import { isAbsolute, join } from 'node:path';
import { defineTool, NoEffectError, type ToolDefinition, type ToolScope } from '@longhaul/core';
import * as v from 'valibot';
import { getPathAccess, createReadFilter } from '../workspace/file-access.ts';
import { statIfPresent } from '../base/open-file.ts';
import { expandPathRule } from '../workspace/path-rules.ts';
import {
  hasFilesystem,
  resolveWorkspacePath,
  getDisplayPath,
  type Workspace,
  type WorkspaceResolver,
} from '../workspace/workspace.ts';
import { describeParameter, createCountParameter } from '../base/parameter-schemas.ts';
import { createPathFilter } from './path-filter.ts';
import { ResultPage } from './result-page.ts';
import { runRipgrep } from './ripgrep.ts';

const PAGE_FILES = 200;

interface GlobInput {
  pattern: string;
  path?: string;
  offset?: number;
}

export function createGlobTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'Glob',
    description:
      'Lists the files that match a glob, in path order. "*.ts" matches in one folder and "**/*.ts" at any depth. ' +
      'Files that git ignores, symbolic links, key and .env files, and files that you may not read are left out.',
    parameters: v.object({
      pattern: describeParameter(v.pipe(v.string(), v.minLength(1)), 'A glob such as "src/**/*.{ts,tsx}".'),
      path: v.optional(describeParameter(v.string(), 'The folder to start from. Default: the working folder.')),
      offset: createCountParameter('How many results to skip.'),
    }),
    kind: 'readonly',
    source: 'builtin',
    interruptBehavior: 'cancel',
    isAvailable: hasFilesystem,
    expandRule: expandPathRule,
    async checkAccess(input, { context }) {
      const workspace = await resolveWorkspace(context);
      return getPathAccess(workspace, (await splitPattern(workspace, input)).directory);
    },
    execute: async (input, scope) => listFiles(await resolveWorkspace(scope.context), input, scope),
  });
}

/** Returns one page of the paths that match `input.pattern`. */
export async function listFiles(workspace: Workspace, input: GlobInput, scope: ToolScope): Promise<string> {
  const { directory, glob } = await splitPattern(workspace, input);
  if (!(await statIfPresent(directory))?.isDirectory()) return `No files match: there is no directory ${directory}.`;
  const filter = await createPathFilter(directory, glob);
  const depth = glob.includes('**') ? [] : [`--max-depth=${glob.split('/').length}`];
  const isReadable = createReadFilter(workspace, scope, 'Glob');
  const page = new ResultPage((path) => filter.acceptsPath(path) && isReadable(path), input.offset ?? 0, PAGE_FILES);
  const args = ['--files', ...depth, ...filter.args];
  const note = await runRipgrep({ args, target: directory, separator: '\0', scope }, (path) => page.addMatch(path));
  return [page.renderPage((path) => getDisplayPath(workspace, path)) ?? 'No files match.', note]
    .filter(Boolean)
    .join('\n');
}

/** Splits `pattern` into its literal directory prefix, which must be inside the roots, and the remaining glob. */
async function splitPattern(
  workspace: Workspace,
  { pattern, path = '.' }: GlobInput,
): Promise<{ directory: string; glob: string }> {
  const plain = /^[^*?[{!\\]*\//.exec(pattern)?.[0] ?? '';
  const glob = pattern.slice(plain.length) || '*';
  if (glob.split('/').includes('..'))
    throw new NoEffectError(`pattern "${pattern}" must not contain ".." after a wildcard.`);
  return { directory: await resolveWorkspacePath(workspace, isAbsolute(plain) ? plain : join(path, plain)), glob };
}
