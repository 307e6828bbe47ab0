import { defineTool, NoEffectError, type ToolDefinition } from '@longhaul/core';
import * as v from 'valibot';
import { describeParameter } from '../base/parameter-schemas.ts';
import { assertWritableSize, type ChangeResult, createFileChangeBehavior } from './file-change.ts';
import { isNotebookPath, parseNotebook } from './notebook.ts';
import { assertEncodable, decodeText, detectLineEnding, convertLineEndings } from '../base/text-file.ts';
import type { WorkspaceResolver } from '../workspace/workspace.ts';

interface EditInput {
  file_path: string;
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

export function createEditTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'Edit',
    description:
      'Replaces exact text in a file and leaves the rest untouched. old_string must occur once, unless replace_all ' +
      'is set. Copy it with its indentation, and without the line numbers that Read adds.',
    parameters: v.object({
      file_path: describeParameter(v.string(), 'Absolute, or relative to the working folder.'),
      old_string: describeParameter(
        v.pipe(v.string(), v.minLength(1, 'is empty. Use Write to create a file')),
        'The text to replace.',
      ),
      new_string: describeParameter(v.string(), 'The text to put in its place.'),
      replace_all: v.optional(describeParameter(v.boolean(), 'Replace every occurrence.')),
    }),
    getFilePath: ({ file_path }) => file_path,
    ...createFileChangeBehavior<EditInput>(resolveWorkspace, {
      getPath: ({ file_path }) => file_path,
      requiredRead: 'none',
      applyChange: replaceText,
    }),
  });
}

function replaceText(
  { old_string, new_string, replace_all }: EditInput,
  path: string,
  current: Buffer | undefined,
): ChangeResult {
  if (!current) throw new NoEffectError(`${path} does not exist. Use Write to create it.`);
  if (old_string === new_string)
    throw new NoEffectError(`old_string and new_string are the same, so the edit would not change ${path}.`);
  // A lone surrogate would match half of a surrogate pair.
  if (!old_string.isWellFormed())
    throw new NoEffectError('old_string is not well-formed Unicode: it contains an unpaired surrogate.');
  const file = decodeText(path, current);
  assertEncodable(path, file, old_string + new_string);
  const ending = detectLineEnding(file.text);
  const search = ending === '\r' ? convertLineEndings(old_string, ending) : old_string;
  const spans = findSpans(file.text, search);
  if (spans.length === 0)
    throw new NoEffectError(`old_string does not occur in ${path}. Read the file and copy it exactly.`);
  if (spans.length > 1 && !replace_all) {
    throw new NoEffectError(
      `old_string occurs ${spans.length} times in ${path}. Include more surrounding text, or set replace_all.`,
    );
  }
  if (!replace_all && hasOverlappingMatch(file.text, search)) {
    throw new NoEffectError(`old_string matches ${path} at overlapping positions. Include more surrounding text.`);
  }
  assertWritableSize(path, spans.length * new_string.length);

  let text = '';
  let copied = 0;
  for (const [start, end] of spans) {
    // In a file with mixed line endings, use the ending of the replaced text.
    const inserted = convertLineEndings(new_string, detectLineEnding(file.text.slice(start, end)) ?? ending);
    text += file.text.slice(copied, start) + inserted;
    copied = end;
  }
  text += file.text.slice(copied);
  if (isNotebookPath(path) && isNotebook(file.text) && !isNotebook(text)) {
    throw new NoEffectError(`This edit would make ${path} an invalid notebook. Use NotebookEdit.`);
  }
  const count = spans.length === 1 ? '1 occurrence' : `${spans.length} occurrences`;
  return { bytes: file.encodeText(text), report: `Replaced ${count} in ${path}.` };
}

/** Returns the non-overlapping ranges of `search` in `text`, treating CRLF and LF as equal. */
function findSpans(text: string, search: string): [start: number, end: number][] {
  const plain = text.replaceAll('\r\n', '\n');
  const needle = search.replaceAll('\r\n', '\n');
  // Offsets arrive in ascending order, so one pass over the removed CRs maps them all to offsets in `text`.
  let dropped = 0;
  let nextPair = text.indexOf('\r\n');
  const toOriginalOffset = (offset: number): number => {
    for (; nextPair !== -1 && nextPair < offset + dropped; dropped++) nextPair = text.indexOf('\r\n', nextPair + 2);
    return offset + dropped;
  };
  const spans: [number, number][] = [];
  for (let index = plain.indexOf(needle); index !== -1; index = plain.indexOf(needle, index + needle.length)) {
    spans.push([toOriginalOffset(index), toOriginalOffset(index + needle.length)]);
  }
  return spans;
}

/** Called when `findSpans` found one match, so any second match overlaps it. */
function hasOverlappingMatch(text: string, search: string): boolean {
  const [haystack, needle] = [text.replaceAll('\r\n', '\n'), search.replaceAll('\r\n', '\n')];
  return haystack.includes(needle, haystack.indexOf(needle) + 1);
}

function isNotebook(text: string): boolean {
  try {
    parseNotebook('', text);
    return true;
  } catch {
    return false;
  }
}
