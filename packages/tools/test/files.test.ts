import { execFileSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PNG, createFixture } from './fixture.ts';

const createEdit = (old_string, new_string, more = {}) => ({ file_path: 'a.txt', old_string, new_string, ...more });

describe('Read', () => {
  it('shows a range of numbered lines and the next offset', async () => {
    const { callForText } = createFixture({ 'a.txt': 'one\ntwo\nthree\n', empty: '' });
    expect(await callForText('Read', { file_path: 'a.txt', offset: 2, limit: 1 })).toBe(
      '     2\ttwo\n[More lines follow. Continue with offset 3.]',
    );
    expect(await callForText('Read', { file_path: 'a.txt', offset: 3, limit: 1 })).toBe('     3\tthree');
    expect(await callForText('Read', { file_path: 'a.txt', offset: 9 })).toContain('has 3 lines');
    expect(await callForText('Read', { file_path: 'empty' })).toBe('[The file is empty.]');
  });

  it.each([
    ['a BOM and CRLF', Buffer.from('\uFEFFé\r\n日本\r\n')],
    ['CR', Buffer.from('é\r日本\r')],
    ['UTF-16LE', Buffer.from('\uFEFFé\r\n日本', 'utf16le')],
    ['UTF-16BE', Buffer.from('\uFEFFé\n日本', 'utf16le').swap16()],
  ])('reads and edits a file with %s like a UTF-8 file with LF', async (_name, content) => {
    const { callForText, readBytes } = createFixture({ 'a.txt': content });
    expect(await callForText('Read', { file_path: 'a.txt' })).toBe('     1\té\n     2\t日本');
    await callForText('Edit', createEdit('é\n日', 'x\ny\n😀'));
    expect(await callForText('Read', { file_path: 'a.txt' })).toBe('     1\tx\n     2\ty\n     3\t😀本');
    await callForText('Edit', createEdit('x\ny\n😀', 'é\n日'));
    expect(readBytes('a.txt')).toEqual(content);
  });

  it('keeps characters whole across chunks, and truncates a long line', async () => {
    const { callForText } = createFixture({ 'a.txt': `${'€€€€\n'.repeat(6_000)}x${'😀'.repeat(60_000)}\nend` });
    const shown = await callForText('Read', { file_path: 'a.txt', offset: 4_900 });
    expect(shown).not.toContain('\uFFFD');
    expect(shown.isWellFormed()).toBe(true);
    expect(shown).toMatch(/😀 \[… line cut\]\n {2}6002\tend$/);
  });

  it('reads the start of a file that is too large to change', async () => {
    const { callForText, root } = createFixture({ 'a.txt': 'line\n'.repeat(20_000) });
    truncateSync(join(root, 'a.txt'), 2 ** 30);
    expect(await callForText('Read', { file_path: 'a.txt', limit: 100 })).toContain('offset 101');
    await expect(callForText('Edit', createEdit('line', 'x'))).rejects.toThrow('over the limit');
  });

  it('returns an image by its content, and refuses a huge one', async () => {
    const { callTool } = createFixture({ 'shot.jpg': PNG, 'big.png': Buffer.concat([PNG, Buffer.alloc(6e6)]) });
    expect((await callTool('Read', { file_path: 'shot.jpg' })).content).toEqual([
      { type: 'image', mediaType: 'image/png', data: PNG.toString('base64') },
    ]);
    await expect(callTool('Read', { file_path: 'big.png' })).rejects.toThrow('at most');
  });

  it.each([
    ['missing', 'does not exist'],
    ['directory', 'is a directory'],
    ['directory/binary', 'binary file'],
    ['pipe', 'not a regular file'],
    ['loop', 'symbolic links'],
    ['a\0b', 'NUL'],
  ])('reports why %j cannot be read or edited', async (file_path, reason) => {
    const { callForText, root } = createFixture({ 'directory/binary': Buffer.from([1, 0, 97]) });
    execFileSync('mkfifo', [join(root, 'pipe')]);
    symlinkSync('loop', join(root, 'loop'));
    await expect(callForText('Read', { file_path })).rejects.toThrow(reason);
    await expect(callForText('Edit', createEdit('a', 'b', { file_path }))).rejects.toThrow(reason);
  });
});

describe('Edit', () => {
  it('matches across line endings, in replace_all too, and keeps the BOM and every untouched byte', async () => {
    const { callForText, readBytes } = createFixture({ 'a.txt': '\uFEFFa\r\nb\r\nkeep\na\nb\r\n' });
    await callForText('Edit', createEdit('a\nb', 'x\ny\nz', { replace_all: true }));
    expect(readBytes('a.txt').toString()).toBe('\uFEFFx\r\ny\r\nz\r\nkeep\nx\ny\nz\r\n');
  });

  it('gives a CRLF file the same edit as an LF file', async () => {
    const { callForText, writeFile, readBytes } = createFixture();
    const piece = fc.string({ unit: fc.constantFrom('a', 'é', '\n', '$'), maxLength: 5 });
    const property = fc.asyncProperty(piece, piece, piece, piece, async (before, old, after, replacement) => {
      fc.pre(old !== '' && old !== replacement);
      const plain = `${before}${old}${after}${old}\n`;
      writeFile('a.txt', plain.replaceAll('\n', '\r\n'));
      await callForText('Edit', createEdit(old, replacement, { replace_all: true }));
      expect(readBytes('a.txt').toString()).toBe(plain.split(old).join(replacement).replaceAll('\n', '\r\n'));
    });
    await fc.assert(property, { seed: 8, numRuns: 60 });
  });

  it('splices bytes in a file that is not UTF-8, and refuses text that it cannot encode', async () => {
    const rest = Buffer.from(`${'line\n'.repeat(997)}\x99\n`, 'latin1');
    const { callForText, readBytes } = createFixture({ 'a.txt': Buffer.concat([Buffer.from('first\n'), rest]) });
    expect(await callForText('Read', { file_path: 'a.txt' })).toContain('not UTF-8');
    await callForText('Edit', createEdit('first', 'changed'));
    await expect(callForText('Edit', createEdit('changed', 'é'))).rejects.toThrow('not UTF-8');
    await expect(callForText('Write', { file_path: 'a.txt', content: 'changed\n\uFFFD\n' })).rejects.toThrow(
      'not UTF-8',
    );
    expect(readBytes('a.txt')).toEqual(Buffer.concat([Buffer.from('changed\n'), rest]));
  });

  it('inserts dollar signs literally', async () => {
    const { callForText, readBytes } = createFixture({ 'a.txt': 'x y x\n' });
    await callForText('Edit', createEdit('x', "$& $$ $' $1", { replace_all: true }));
    expect(readBytes('a.txt').toString()).toBe("$& $$ $' $1 y $& $$ $' $1\n");
  });

  it('refuses text that is absent, ambiguous or empty', async () => {
    const { callForText, readBytes } = createFixture({ 'a.txt': 'x x' });
    await expect(callForText('Edit', createEdit('y', 'z'))).rejects.toThrow('does not occur');
    await expect(callForText('Edit', createEdit('x', 'z'))).rejects.toThrow('occurs 2 times');
    await expect(callForText('Edit', createEdit('', 'z'))).rejects.toThrow('is empty');
    expect(readBytes('a.txt').toString()).toBe('x x');
  });

  it('keeps the mode, and edits through a link without replacing it', async () => {
    const { callForText, root, readBytes, checkAccess } = createFixture({ 'run.sh': 'old' });
    chmodSync(join(root, 'run.sh'), 0o751);
    symlinkSync('run.sh', join(root, 'a.txt'));
    expect((await checkAccess('Edit', createEdit('old', 'new'))).affectedPaths).toEqual([join(root, 'run.sh')]);
    await callForText('Edit', createEdit('old', 'new'));
    expect(readBytes('run.sh').toString()).toBe('new');
    expect(statSync(join(root, 'run.sh')).mode & 0o777).toBe(0o751);
    expect(lstatSync(join(root, 'a.txt')).isSymbolicLink()).toBe(true);
  });

  it('refuses a file whose content changed since it was read, and not one that was only touched', async () => {
    const { callForText, writeFile, root } = createFixture({ 'a.txt': 'a b' });
    await callForText('Read', { file_path: 'a.txt' });
    utimesSync(join(root, 'a.txt'), 1, 1);
    await callForText('Edit', createEdit('a', 'c'));
    writeFile('a.txt', 'c d');
    await expect(callForText('Edit', createEdit('c', 'e'))).rejects.toThrow('changed since it was read');
    await expect(callForText('Write', { file_path: 'a.txt', content: '' })).rejects.toThrow(
      'changed since it was read',
    );
  });

  it('does not overwrite a concurrent change', async () => {
    const { callForText, writeFile, scope, readBytes, root } = createFixture({ 'a.txt': 'a' });
    const notes = { ...scope.notes, flush: async () => writeFile('a.txt', 'theirs') };
    await expect(callForText('Edit', createEdit('a', 'b'), { notes })).rejects.toThrow('changed since it was read');
    expect(readBytes('a.txt').toString()).toBe('theirs');
    expect(readdirSync(root)).toEqual(['a.txt']);
  });
});

describe('Write', () => {
  it('creates missing directories, and replaces only a file that has been read', async () => {
    const { callForText, readBytes } = createFixture({ 'a.txt': '\uFEFFold\r\n' });
    await callForText('Write', { file_path: 'new dir/深/b.txt', content: 'b\n' });
    expect(readBytes('new dir/深/b.txt').toString()).toBe('b\n');
    await expect(callForText('Write', { file_path: 'a.txt', content: 'new\n' })).rejects.toThrow('has not been read');
    await callForText('Read', { file_path: 'a.txt' });
    await callForText('Write', { file_path: 'a.txt', content: 'new\n' });
    expect(readBytes('a.txt').toString()).toBe('\uFEFFnew\r\n');
  });
});

describe.each([
  ['Edit', createEdit('a', 'aa')],
  ['Write', { file_path: 'a.txt', content: 'aa' }],
])('%s after a crash', (name, input) => {
  const createCrashFixture = async () => {
    const fixture = createFixture({ 'a.txt': 'a' });
    await fixture.callForText('Read', { file_path: 'a.txt' });
    const reconcile = (idempotencyKey = 'k') =>
      fixture.getTool(name).reconcile(input, { ...fixture.scope, idempotencyKey });
    return { ...fixture, reconcile };
  };

  it('distinguishes a completed call from one that never started', async () => {
    const { callForText, reconcile } = await createCrashFixture();
    expect(await reconcile()).toEqual({ status: 'not_started' });
    const result = await callForText(name, input, { idempotencyKey: 'k' });
    expect(await reconcile()).toEqual({ status: 'completed', result });
    expect(await reconcile('other')).toEqual({ status: 'not_started' });
  });

  it('prevents a paused attempt from completing', async () => {
    const { callForText, reconcile, scope, readBytes, root } = await createCrashFixture();
    const answers = [];
    const notes = { ...scope.notes, flush: async () => answers.push(await reconcile(), await reconcile()) };
    await expect(callForText(name, input, { idempotencyKey: 'k', notes })).rejects.toThrow('ENOENT');
    expect(answers).toEqual([{ status: 'not_started' }, { status: 'not_started' }]);
    expect(readBytes('a.txt').toString()).toBe('a');
    expect(readdirSync(root)).toEqual(['a.txt']);
  });

  it('returns an error result if the file was modified afterwards', async () => {
    const { callForText, reconcile, writeFile } = await createCrashFixture();
    await callForText(name, input, { idempotencyKey: 'k' });
    writeFile('a.txt', 'theirs');
    expect(await reconcile()).toMatchObject({ status: 'completed', result: { isError: true } });
  });
});

describe('a name that was retyped in ASCII', () => {
  const realName = 'My\u00a0files/Shot at 3.15\u202fPM.txt';
  const file_path = 'My files/Shot at 3.15 PM.txt';

  it('names the existing file for reading and for writing', async () => {
    const { callForText, readBytes, root } = createFixture({ [realName]: 'old' });
    expect(await callForText('Read', { file_path })).toContain('old');
    await callForText('Write', { file_path, content: 'new' });
    expect([readBytes(realName).toString(), readdirSync(root).length]).toEqual(['new', 1]);
  });

  it('prefers an exact match, and is not guessed among several', async () => {
    const { callForText } = createFixture({ 'a b': 'exact', 'a\u202fb': 'narrow', 'c\u00a0d': '', 'c\u202fd': '' });
    expect(await callForText('Read', { file_path: 'a b' })).toContain('exact');
    await expect(callForText('Read', { file_path: 'c d' })).rejects.toThrow('does not exist');
  });

  it('cannot leave the roots through a symbolic link', async () => {
    const { callForText, root, outside } = createFixture();
    symlinkSync(outside, join(root, 'a\u202fb'));
    await expect(callForText('Read', { file_path: 'a b/private.txt' })).rejects.toMatchObject({
      code: 'PATH_OUTSIDE_ROOTS',
    });
  });
});
