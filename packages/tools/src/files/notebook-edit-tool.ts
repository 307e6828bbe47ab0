import { randomUUID } from 'node:crypto';
import { defineTool, type JsonObject, NoEffectError, type ToolDefinition, type ToolNotes } from '@longhaul/core';
import * as v from 'valibot';
import { describeParameter } from '../base/parameter-schemas.ts';
import { type ChangeResult, createFileChangeBehavior } from './file-change.ts';
import { getCellName, type Notebook, parseNotebook } from './notebook.ts';
import { type CellChange, spliceCell } from './notebook-splice.ts';
import { createCellName, getRecordedCellNames, recordCellNames } from './cell-names.ts';
import { MAX_VIEW_CHARS } from './line-range.ts';
import { hashContent } from '../base/open-file.ts';
import { assertNoMaskWritten } from './read-history.ts';
import { decodeUnicode } from '../base/text-file.ts';
import type { WorkspaceResolver } from '../workspace/workspace.ts';

interface NotebookEditInput {
  notebook_path: string;
  cell_id?: string;
  new_source?: string;
  cell_type?: 'code' | 'markdown' | 'raw';
  edit_mode?: 'replace' | 'insert' | 'delete';
}

interface CellEdit {
  change: CellChange;
  report: string;
  /** The names of the cells after the edit. */
  names: string[];
}

export function createNotebookEditTool(resolveWorkspace: WorkspaceResolver): ToolDefinition {
  return defineTool({
    name: 'NotebookEdit',
    description:
      'Replaces, inserts or deletes one cell of a Jupyter notebook that you have read. Replacing clears its outputs.',
    parameters: v.object({
      notebook_path: describeParameter(v.string(), 'Absolute, or relative to the working folder.'),
      cell_id: v.optional(
        describeParameter(v.string(), 'As Read shows it. A new cell goes after it, or first without it.'),
      ),
      new_source: v.optional(describeParameter(v.string(), "The cell's whole text. Not needed to delete.")),
      cell_type: v.optional(describeParameter(v.picklist(['code', 'markdown', 'raw']), 'Default: unchanged, or code.')),
      edit_mode: v.optional(describeParameter(v.picklist(['replace', 'insert', 'delete']), 'Default: replace.')),
    }),
    ...createFileChangeBehavior<NotebookEditInput>(resolveWorkspace, {
      getPath: ({ notebook_path }) => notebook_path,
      requiredRead: 'part',
      applyChange: editNotebook,
    }),
  });
}

async function editNotebook(
  input: NotebookEditInput,
  path: string,
  current: Buffer | undefined,
  notes: ToolNotes,
): Promise<ChangeResult> {
  if (!current) throw new NoEffectError(`${path} does not exist. Use Write to create it.`);
  const file = decodeUnicode(path, current);
  const notebook = parseNotebook(path, file.text);
  const recordedNames = getRecordedCellNames(notes, path, hashContent(current));
  if (recordedNames === 'stale')
    throw new NoEffectError(`The cells of ${path} may have moved since it was read. Read it again.`);
  const { change, report, names } = planEdit(notebook, recordedNames ?? notebook.cells.map(getCellName), input);
  const text = await spliceCell(file.text, change);
  const { cells } = parseNotebook(`After this edit, which was not saved, ${path}`, text);
  const bytes = file.encodeText(text);
  if (recordedNames || cells.some((cell, index) => getCellName(cell, index) !== names[index]))
    recordCellNames(notes, path, hashContent(bytes), names);
  return { bytes, report: `${report} in ${path}.` };
}

function planEdit(notebook: Notebook, names: string[], input: NotebookEditInput): CellEdit {
  const { notebook_path, cell_id, new_source, cell_type, edit_mode } = input;
  const index = cell_id === undefined ? -1 : names.indexOf(cell_id);
  if (index === -1 && (cell_id !== undefined || edit_mode !== 'insert')) {
    throw new NoEffectError(
      `${cell_id ? `There is no cell "${cell_id}"` : 'cell_id is required'}. Read shows each cell's id.`,
    );
  }
  if (edit_mode === 'delete')
    return {
      change: { mode: 'delete', index },
      report: `Deleted cell ${cell_id}`,
      names: names.toSpliced(index, 1),
    };
  if (new_source === undefined) throw new NoEffectError('new_source is required, unless edit_mode is "delete".');
  const source = new_source.match(/[^\n]*\n|[^\n]+/g) ?? [];

  if (edit_mode === 'insert') {
    const type = cell_type ?? 'code';
    const id = (notebook.nbformat_minor ?? 0) >= 5 ? randomUUID().slice(0, 8) : undefined;
    const fields = { cell_type: type, id, metadata: {}, ...getFieldsForCellType(type), source };
    const name = id ?? createCellName(names);
    return {
      change: { mode: 'insert', index: index + 1, fields },
      report: `Inserted cell ${name}`,
      names: names.toSpliced(index + 1, 0, name),
    };
  }
  const oldSource = notebook.cells[index]?.source ?? '';
  if (oldSource.length > MAX_VIEW_CHARS)
    throw new NoEffectError(`Read shows only part of cell ${cell_id}, so replacing it would lose the rest. Use Edit.`);
  assertNoMaskWritten(notebook_path, oldSource, new_source);
  const type = cell_type ?? notebook.cells[index]?.cell_type;
  const fields = { cell_type: type, source, ...getFieldsForCellType(type) };
  return { change: { mode: 'replace', index, fields }, report: `Replaced cell ${cell_id}`, names };
}

/** Returns the cell fields that nbformat requires for `type`, with `undefined` for those that it forbids. */
function getFieldsForCellType(type: string | undefined): JsonObject {
  return type === 'code'
    ? { execution_count: null, outputs: [], attachments: undefined }
    : { execution_count: undefined, outputs: undefined };
}
