import { expect, it } from 'vitest';
import { PNG, createFixture } from './fixture.ts';

const METADATA = '"metadata": {"ratio": 1.0, "big": 12345678901234567890, "2": 0, "1": 0}';
const outputs = [
  { output_type: 'stream', name: 'stdout', text: ['\u001b[31mé\u001b[0m\n'] },
  { output_type: 'display_data', metadata: {}, data: { 'image/png': `${PNG.toString('base64')}\n` } },
];
const cells = [
  { cell_type: 'markdown', id: 'intro', metadata: {}, source: '# Title' },
  { cell_type: 'code', execution_count: 3, id: 'plot', metadata: { tags: ['a'] }, outputs, source: ['a\n', 'b'] },
];
const notebook = JSON.stringify({ cells, metadata: 0, nbformat: 4, nbformat_minor: 5 }, null, 1).replace(
  '"metadata": 0',
  METADATA,
);

async function readNotebook(content = notebook) {
  const fixture = createFixture({ 'n.ipynb': content });
  await fixture.callTool('Read', { file_path: 'n.ipynb' });
  const editCell = (input) => fixture.callForText('NotebookEdit', { notebook_path: 'n.ipynb', ...input });
  const readSaved = () => fixture.readBytes('n.ipynb').toString();
  return { ...fixture, editCell, readSaved, getCells: () => JSON.parse(readSaved().trim()).cells };
}

it('shows cells with their ids, outputs and images', async () => {
  const { callTool } = await readNotebook();
  const [text, image] = (await callTool('Read', { file_path: 'n.ipynb', offset: 2 })).content;
  expect(text.text).toBe('<cell id="plot" type="code">\na\nb\n<output>\né\n\n[image 1]\n</output>\n</cell>');
  expect(image.data).toBe(PNG.toString('base64'));
});

it('replaces a cell, clears its outputs and keeps the other bytes', async () => {
  const { editCell, readSaved, getCells } = await readNotebook(`\uFEFF${notebook.replaceAll('\n', '\r\n')}`);
  await editCell({ cell_id: 'plot', new_source: 'x = 1\ny = "$&"' });
  expect(getCells()[1]).toEqual({ ...cells[1], execution_count: null, outputs: [], source: ['x = 1\n', 'y = "$&"'] });
  expect(readSaved()).toContain(METADATA);
  expect(readSaved()).toMatch(/^\uFEFF/);
  expect(readSaved()).not.toMatch(/[^\r]\n/);
});

it.each([
  ['indented', notebook],
  ['minified', JSON.stringify(JSON.parse(notebook))],
])('inserts, retypes and deletes cells of a notebook that is %s', async (_name, content) => {
  const { editCell, getCells } = await readNotebook(content);
  await editCell({ cell_id: 'plot', cell_type: 'markdown', new_source: 'words' });
  expect(getCells()[1]).toEqual({ cell_type: 'markdown', id: 'plot', metadata: { tags: ['a'] }, source: ['words'] });
  await editCell({ edit_mode: 'insert', new_source: 'first' });
  await editCell({ edit_mode: 'insert', cell_id: 'intro', new_source: 'third' });
  await editCell({ edit_mode: 'delete', cell_id: 'plot' });
  expect(getCells().map(({ source }) => String(source))).toEqual(['first', '# Title', 'third']);
  expect(getCells()[0]).toMatchObject({ id: expect.any(String), outputs: [], execution_count: null });
});

it('names cells by position when the notebook has no ids', async () => {
  const old = { cells: [{ cell_type: 'raw', metadata: {}, source: [] }], metadata: {}, nbformat: 4, nbformat_minor: 2 };
  const { editCell, getCells } = await readNotebook(JSON.stringify(old));
  expect(await editCell({ edit_mode: 'insert', cell_id: 'cell-0', new_source: 'x' })).toContain('cell-1');
  expect(getCells()[1]).not.toHaveProperty('id');
});

it('refuses an unknown cell, and a text edit that would invalidate the notebook', async () => {
  const { editCell, readSaved, callForText } = await readNotebook();
  await expect(editCell({ cell_id: 'nope', new_source: '' })).rejects.toThrow('no cell "nope"');
  const breaking = { file_path: 'n.ipynb', old_string: '# Title', new_string: '"' };
  await expect(callForText('Edit', breaking)).rejects.toThrow('invalid notebook');
  expect(readSaved()).toBe(notebook);
});

it('shows an invalid notebook as text and does not modify it', async () => {
  const { editCell, readSaved, callForText } = await readNotebook('{"cells": [');
  expect(await callForText('Read', { file_path: 'n.ipynb' })).toMatch(/not a valid[^]*1\t\{"cells"/);
  await expect(editCell({ edit_mode: 'insert', new_source: '' })).rejects.toThrow('not a valid');
  expect(readSaved()).toBe('{"cells": [');
});

it.each([
  [{ ename: 'KeyError', evalue: "'id'" }, "KeyError: 'id'"],
  [{ ename: 'Error', evalue: 'no rows', traceback: ['at main'] }, 'at main\nError: no rows'],
  [{ ename: 'OSError', evalue: 'full', traceback: ['\u001b[31mOSError\u001b[0m: full'] }, 'OSError: full'],
  [{ data: { 'text/html': ['<b>3</b>'] } }, '<b>3</b>'],
])('shows the output %j', async (output, expected) => {
  const { callForText } = await readNotebook(
    JSON.stringify({ cells: [{ cell_type: 'code', source: '', outputs: [output] }] }),
  );
  expect(await callForText('Read', { file_path: 'n.ipynb' })).toContain(`<output>\n${expected}\n</output>`);
});

it.each([1, '\t', 0])('keeps the layout of a notebook with the indentation %j', async (indent) => {
  const { editCell, readSaved } = await readNotebook(
    JSON.stringify({ cells: [cells[0]], nbformat_minor: 5 }, null, indent),
  );
  for (const input of [
    { cell_id: 'intro', cell_type: 'code', new_source: 'a\nb' },
    { cell_id: 'intro', edit_mode: 'delete' },
    { edit_mode: 'insert', new_source: 'c' },
  ]) {
    await editCell(input);
    expect(readSaved()).toBe(JSON.stringify(JSON.parse(readSaved()), null, indent));
  }
});

it("edits a notebook with Python's NaN and Infinity, and keeps them", async () => {
  const metadata = '"metadata":{"loss":NaN,"range":[-Infinity,Infinity]}';
  const { editCell, readSaved, callForText } = await readNotebook(
    `{"cells":[{"cell_type":"raw",${metadata},"source":"[NaN]"}]}`,
  );
  expect(await callForText('Read', { file_path: 'n.ipynb' })).toContain('\n[NaN]\n');
  await editCell({ cell_id: 'cell-0', new_source: 'x' });
  expect(readSaved()).toBe(`{"cells":[{"cell_type":"raw",${metadata},"source":["x"]}]}`);
});
