import { defineTool, NoEffectError, SdkError, type ToolDefinition, type ToolScope } from '@longhaul/core';
import * as v from 'valibot';
import { getFileAccess, createReadFilter } from '../workspace/file-access.ts';
import { statIfPresent, useRegularFile } from '../base/open-file.ts';
import { expandPathRule } from '../workspace/path-rules.ts';
import {
  hasFilesystem,
  resolveWorkspacePath,
  getDisplayPath,
  type Workspace,
  type WorkspaceResolver,
} from '../workspace/workspace.ts';
import { describeParameter, createCountParameter } from '../base/parameter-schemas.ts';
import { type PathFilter, createPathFilter } from './path-filter.ts';
import { MAX_RESULTS, ResultPage } from './result-page.ts';
import { runRipgrep } from './ripgrep.ts';

const PAGE_ROWS = 250;
const MAX_COLUMNS = 500;

interface GrepInput {
  pattern: string;
  path?: string;
  glob?: string;
  type?: string;
  output_mode?: 'files_with_matches' | 'content' | 'count';
  '-i'?: boolean;
  '-A'?: number;
  '-B'?: number;
  '-C'?: number;
  multiline?: boolean;
  head_limit?: number;
  offset?: number;
}

export function createGrepTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'Grep',
    description:
      'Searches the contents of files with a ripgrep regular expression. Files that git ignores, binary files, ' +
      'symbolic links, key and .env files, and files that you may not read are left out.',
    parameters: v.object({
      pattern: describeParameter(v.string(), 'A regular expression. Escape literal brackets, as in "call\\(".'),
      path: v.optional(describeParameter(v.string(), 'A file or folder. Default: the working folder.')),
      glob: v.optional(describeParameter(v.string(), 'Only files that match, such as "*.{ts,tsx}" or "src/**/*.py".')),
      type: v.optional(describeParameter(v.string(), 'Only files of a ripgrep type, such as "js" or "rust".')),
      output_mode: v.optional(
        describeParameter(
          v.picklist(['files_with_matches', 'content', 'count']),
          'Paths (the default), matching lines with their numbers, or a count for each file.',
        ),
      ),
      '-i': v.optional(describeParameter(v.boolean(), 'Ignore case.')),
      '-A': createCountParameter('Lines to show after each match, in content mode.'),
      '-B': createCountParameter('Lines to show before each match, in content mode.'),
      '-C': createCountParameter('Lines to show around each match, in content mode.'),
      multiline: v.optional(describeParameter(v.boolean(), 'Let a match span lines.')),
      head_limit: createCountParameter(`How many results to show. Default ${PAGE_ROWS}.`),
      offset: createCountParameter('How many results to skip.'),
    }),
    kind: 'readonly',
    source: 'builtin',
    interruptBehavior: 'cancel',
    isAvailable: hasFilesystem,
    expandRule: expandPathRule,
    checkAccess: async ({ path = '.' }, scope) =>
      getFileAccess(await resolveWorkspace(scope.context), path, 'read', scope),
    execute: async (input, scope) => searchFiles(await resolveWorkspace(scope.context), input, scope),
  });
}

async function searchFiles(workspace: Workspace, input: GrepInput, scope: ToolScope): Promise<string> {
  if (input.pattern.includes('\0'))
    throw new NoEffectError(`pattern ${JSON.stringify(input.pattern)} must not contain a NUL character.`);
  const target = await resolveWorkspacePath(workspace, input.path ?? '.');
  const filter = await createTargetFilter(target, input);
  const isReadable = createReadFilter(workspace, scope, 'Grep');
  if (filter.acceptsPath(target) && !isReadable(target)) {
    throw new SdkError('TOOL_PERMISSION_DENIED', `A deny rule forbids reading ${getDisplayPath(workspace, target)}.`);
  }
  const acceptsPath = (path: string): boolean => filter.acceptsPath(path) && isReadable(path);
  const page = new ResultPage(acceptsPath, input.offset ?? 0, (input.head_limit ?? PAGE_ROWS) || MAX_RESULTS);
  const args = [...createGrepArguments(input, page.end), ...filter.args];
  const listsPaths = (input.output_mode ?? 'files_with_matches') === 'files_with_matches';
  const note = await runRipgrep({ args, target, separator: listsPaths ? '\0' : '\n', scope }, (record) => {
    const cut = listsPaths ? record.length : findPathEnd(record);
    const path = record.slice(0, Math.max(cut, 0));
    page.addMatch(path, listsPaths ? '' : `:${record.slice(cut + 1).replace(/\r$/, '')}`);
  });
  return [page.renderPage((path) => getDisplayPath(workspace, path)) ?? 'No matches.', note].filter(Boolean).join('\n');
}

async function createTargetFilter(target: string, { glob, type }: GrepInput): Promise<PathFilter> {
  if (!(await statIfPresent(target))?.isDirectory()) {
    // `checkAccess` has already checked a `path` that names a single file.
    return useRegularFile(target, async () => ({ args: [], acceptsPath: (path) => path === target }));
  }
  return createPathFilter(target, glob ? glob.replace(/^(!?)(?=[^/]+$)/, '$1**/') : undefined, type);
}

function createGrepArguments(input: GrepInput, rowsNeeded: number): string[] {
  const args = [`--regexp=${input.pattern}`, '--with-filename', '--crlf'];
  if (input['-i']) args.push('--ignore-case');
  if (input.multiline) args.push('--multiline', '--multiline-dotall');
  if (input.output_mode === 'count') return [...args, '--count'];
  if (input.output_mode !== 'content') return [...args, '--files-with-matches'];
  return [
    ...args,
    '--line-number',
    '--no-heading',
    '--no-context-separator',
    `--max-count=${rowsNeeded + 1}`,
    `--max-columns=${MAX_COLUMNS}`,
    '--max-columns-preview',
    `--before-context=${input['-B'] ?? input['-C'] ?? 0}`,
    `--after-context=${input['-A'] ?? input['-C'] ?? 0}`,
  ];
}

/** Returns the index at which the path ends. Only ripgrep's "binary file matches" record has no NUL separator. */
function findPathEnd(record: string): number {
  return record.includes('\0') ? record.indexOf('\0') : record.lastIndexOf(': binary');
}
