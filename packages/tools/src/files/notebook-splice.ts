import type { ArrayNode, ObjectNode, ValueNode } from '@humanwhocodes/momoa';
import type { JsonObject } from '@longhaul/core';
import { detectLineEnding } from '../base/text-file.ts';
import { maskNonFiniteNumbers } from './notebook.ts';

/** In `fields`, a value of `undefined` omits or deletes the field. */
export type CellChange =
  { mode: 'delete'; index: number } | { mode: 'insert' | 'replace'; index: number; fields: JsonObject };

/**
 * Applies `change` to the JSON `text` of a valid notebook. Other values keep their source text, because parsing and
 * serializing would turn 1.0 into 1, round large integers and reorder numeric keys.
 */
export async function spliceCell(text: string, change: CellChange): Promise<string> {
  const { parse } = await import('@humanwhocodes/momoa');
  // The casts hold because `parseNotebook` has validated the structure.
  const root = parse(maskNonFiniteNumbers(text)).body as ObjectNode;
  const list = root.members.findLast(({ name }) => name.type === 'String' && name.value === 'cells')
    ?.value as ArrayNode;
  const indent = /[\r\n]([ \t]+)"/.exec(text)?.[1] ?? '';
  const getLineBreak = (depth: number): string => (indent ? detectLineEnding(text) + indent.repeat(depth) : '');
  const getSource = ({ loc }: Pick<ValueNode, 'loc'>): string => text.slice(loc.start.offset, loc.end.offset);
  const serializeValue = (value: unknown, depth: number): string =>
    JSON.stringify(value, null, indent).replaceAll('\n', getLineBreak(depth));
  const joinItems = (items: string[], depth: number): string =>
    items.length === 0 ? '' : items.map((item) => getLineBreak(depth) + item).join(',') + getLineBreak(depth - 1);

  const cells = list.elements.map(getSource);
  if (change.mode === 'delete') cells.splice(change.index, 1);
  else if (change.mode === 'insert') cells.splice(change.index, 0, serializeValue(change.fields, 2));
  else {
    const cell = list.elements[change.index]?.value as ObjectNode;
    const members = new Map(cell.members.map((member) => [JSON.parse(getSource(member.name)), getSource(member)]));
    for (const [key, value] of Object.entries(change.fields)) {
      if (value === undefined) members.delete(key);
      else members.set(key, `"${key}":${indent && ' '}${serializeValue(value, 3)}`);
    }
    cells[change.index] = `{${joinItems([...members.values()], 3)}}`;
  }
  return `${text.slice(0, list.loc.start.offset)}[${joinItems(cells, 2)}]${text.slice(list.loc.end.offset)}`;
}
