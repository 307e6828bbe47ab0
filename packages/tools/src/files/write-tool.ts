import { defineTool, NoEffectError, type ToolDefinition } from '@longhaul/core';
import * as v from 'valibot';
import { describeParameter } from '../base/parameter-schemas.ts';
import { type ChangeResult, createFileChangeBehavior } from './file-change.ts';
import { assertNoMaskWritten } from './read-history.ts';
import { decodeText, detectLineEnding, convertLineEndings } from '../base/text-file.ts';
import type { WorkspaceResolver } from '../workspace/workspace.ts';

export function createWriteTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  const parameters = v.object({
    file_path: describeParameter(v.string(), 'Absolute, or relative to the working folder.'),
    content: describeParameter(v.string(), 'The whole text of the file.'),
  });
  return defineTool({
    name: 'Write',
    description:
      'Creates a text file, with any missing folders, or replaces one that you have read. A replaced file keeps its ' +
      'encoding and line endings. Prefer Edit for a change to part of a file.',
    parameters,
    getFilePath: ({ file_path }) => file_path,
    ...createFileChangeBehavior<v.InferOutput<typeof parameters>>(resolveWorkspace, {
      getPath: ({ file_path }) => file_path,
      requiredRead: 'all',
      applyChange: ({ content }, path, current) => replaceContent(path, content, current),
    }),
  });
}

function replaceContent(path: string, content: string, current: Buffer | undefined): ChangeResult {
  if (!current) return { bytes: Buffer.from(content), report: `Created ${path}.` };
  const file = decodeText(path, current);
  // Read shows the bytes of an unknown encoding as U+FFFD, so the model cannot have reproduced them.
  if (!file.isUnicode)
    throw new NoEffectError(`${path} is not UTF-8, so replacing it would lose its non-ASCII text. Use Edit.`);
  assertNoMaskWritten(path, file.text, content);
  // Read omits CRs, so `content` without one takes the file's line endings. A CR in `content` is deliberate.
  const text = content.includes('\r') ? content : convertLineEndings(content, detectLineEnding(file.text));
  return { bytes: file.encodeText(text), report: `Replaced ${path}.` };
}
