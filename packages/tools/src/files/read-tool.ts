import { defineTool, type ToolDefinition, toolResult } from '@longhaul/core';
import * as v from 'valibot';
import { describeParameter, createCountParameter } from '../base/parameter-schemas.ts';
import { getFileAccess } from '../workspace/file-access.ts';
import { refreshCellNames } from './cell-names.ts';
import { recordRead } from './read-history.ts';
import { hashContent } from '../base/open-file.ts';
import { expandPathRule } from '../workspace/path-rules.ts';
import { viewFile } from './view-file.ts';
import { hasFilesystem, resolveWorkspacePath, type WorkspaceResolver } from '../workspace/workspace.ts';

export function createReadTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'Read',
    description:
      'Reads a file. Text comes as numbered lines (number, tab, content), up to 2000 at a time; the numbers are not ' +
      'part of the file. Also shows PNG, JPEG, GIF and WebP images, PDFs, and Jupyter notebooks with their outputs.',
    parameters: v.object({
      file_path: describeParameter(v.string(), 'Absolute, or relative to the working folder.'),
      offset: createCountParameter('The first line to show, from 1. In a notebook, the first cell.'),
      limit: createCountParameter('How many lines or cells to show.', 1),
    }),
    kind: 'readonly',
    source: 'builtin',
    interruptBehavior: 'cancel',
    isAvailable: hasFilesystem,
    getFilePath: ({ file_path }) => file_path,
    expandRule: expandPathRule,
    checkAccess: async ({ file_path }, scope) =>
      getFileAccess(await resolveWorkspace(scope.context), file_path, 'read', scope),
    async execute({ file_path, offset, limit }, { context, signal, notes }) {
      const path = await resolveWorkspacePath(await resolveWorkspace(context), file_path);
      const { content, bytes, lines } = await viewFile(path, { offset: offset || 1, limit }, signal, (notebook) =>
        refreshCellNames(notes, path, hashContent(notebook)),
      );
      if (bytes) recordRead(notes, path, hashContent(bytes), lines);
      return toolResult({ content });
    },
  });
}
