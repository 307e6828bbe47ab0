import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createFixture } from './fixture.ts';

describe('Write', () => {
  const rewrite = { file_path: 'a.txt', content: 'new\n' };

  it('replaces a file only after consecutive reads have shown all of it', async () => {
    const { callTool, readBytes } = createFixture({ 'a.txt': '1\n2\n3\n4\n5' });
    await callTool('Read', { file_path: 'a.txt', limit: 2 });
    await callTool('Read', { file_path: 'a.txt', offset: 4 });
    await expect(callTool('Write', rewrite)).rejects.toThrow('offset 3');
    await callTool('Read', { file_path: 'a.txt', offset: 3 });
    await callTool('Edit', { file_path: 'a.txt', old_string: '3', new_string: 'three' });
    await callTool('Write', rewrite);
    await callTool('Write', { ...rewrite, content: 'newer\n' });
    expect(readBytes('a.txt').toString()).toBe('newer\n');
  });

  it.each([
    ['a line that Read cut', `short\n${'x'.repeat(2_500)}\n`, /first 1 lines/],
    ['more text than one Read shows', `${'y'.repeat(1_000)}\n`.repeat(100), /would lose the rest/],
    ['bytes that are not UTF-8', Buffer.from('caf\xe9\n', 'latin1'), /not UTF-8/],
  ])('keeps a file with %s', async (_, content, message) => {
    const { callTool, readBytes } = createFixture({ 'a.txt': content });
    await callTool('Read', { file_path: 'a.txt' });
    await expect(callTool('Write', rewrite)).rejects.toThrow(message);
    expect(readBytes('a.txt')).toEqual(Buffer.from(content));
  });

  it('refuses a redaction mask in place of a value, and keeps one that the file already had', async () => {
    const { callTool, readBytes } = createFixture({ 'a.txt': '# Logs show [REDACTED]\r\ntoken=abc\r\n' });
    await callTool('Read', { file_path: 'a.txt' });
    await expect(callTool('Write', { ...rewrite, content: 'token=[REDACTED]\n' })).rejects.toThrow('Line 1');
    await callTool('Write', { ...rewrite, content: '# Logs show [REDACTED]\n' });
    expect(readBytes('a.txt').toString()).toBe('# Logs show [REDACTED]\r\n');
  });

  it.each(['~/draft.md', '~', '~deploy/draft.md', '$HOME/draft.md'])(
    'does not take %s literally',
    async (file_path) => {
      const { callTool, root } = createFixture();
      await expect(callTool('Write', { file_path, content: 'x' })).rejects.toThrow(
        /outside the workspace|needs a shell/,
      );
      expect(existsSync(join(root, file_path.split('/')[0]))).toBe(false);
    },
  );
});

it('refuses an Edit whose matches overlap, unless replace_all is set', async () => {
  const { callTool, readBytes } = createFixture({ 'a.txt': 'x = 0, 0, 0' });
  const edit = { file_path: 'a.txt', old_string: '0, 0', new_string: '1' };
  await expect(callTool('Edit', edit)).rejects.toThrow('overlapping');
  await callTool('Edit', { ...edit, replace_all: true });
  expect(readBytes('a.txt').toString()).toBe('x = 1, 0');
});

describe('a notebook without cell ids', () => {
  async function readNotebook(sources) {
    const cells = sources.map((source) => ({ cell_type: 'raw', metadata: {}, source }));
    const fixture = createFixture({
      'n.ipynb': JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 1 }),
    });
    await fixture.callTool('Read', { file_path: 'n.ipynb' });
    return {
      ...fixture,
      editCell: (input) => fixture.callForText('NotebookEdit', { notebook_path: 'n.ipynb', ...input }),
      getSources: () => JSON.parse(fixture.readBytes('n.ipynb')).cells.map(({ source }) => String(source)),
    };
  }

  it('keeps the name of each cell while others are inserted and deleted', async () => {
    const { editCell, getSources, callForText } = await readNotebook(['a', 'b', 'c']);
    expect(await editCell({ edit_mode: 'insert', new_source: 'top' })).toContain('cell-3');
    await editCell({ edit_mode: 'delete', cell_id: 'cell-0' });
    await editCell({ cell_id: 'cell-2', new_source: 'C' });
    await expect(editCell({ cell_id: 'cell-0', new_source: 'gone' })).rejects.toThrow('no cell');
    expect(getSources()).toEqual(['top', 'b', 'C']);
    expect((await callForText('Read', { file_path: 'n.ipynb' })).match(/cell-\d/g)).toEqual([
      'cell-3',
      'cell-1',
      'cell-2',
    ]);
  });

  it('refuses a redaction mask in a replaced cell', async () => {
    const { editCell, getSources } = await readNotebook(['key = "abc"']);
    await expect(editCell({ cell_id: 'cell-0', new_source: 'key = "[REDACTED]"' })).rejects.toThrow('secret');
    expect(getSources()).toEqual(['key = "abc"']);
  });
});
