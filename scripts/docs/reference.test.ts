import { existsSync, globSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { ERROR_CODES } from '../../packages/core/src/index.ts';
import { OPTION_NAMES } from '../../packages/sdk/src/compose.ts';

const root = join(import.meta.dirname, '../..');
const readText = (path) => readFileSync(join(root, path), 'utf8');
const findFiles = (...patterns) => globSync(patterns, { cwd: root });

it('lists every option', () => {
  const page = readText('docs/options.md');
  expect(OPTION_NAMES.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

it('lists every error code with its description from ERROR_CODES', () => {
  const rows = readText('docs/errors.md').match(/^\| `[A-Z_]+` \|.*/gm);
  expect(rows).toEqual(Object.entries(ERROR_CODES).map(([code, meaning]) => `| \`${code}\` | ${meaning} |`));
});

it('has no error code that is unused in the source', () => {
  const source = findFiles('packages/*/src/**/*.ts')
    .filter((path) => !/\.test\.ts$|error-codes/.test(path))
    .map(readText)
    .join();
  expect(Object.keys(ERROR_CODES).filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});

it('has no broken link', () => {
  const listAnchors = (path) =>
    readText(path)
      .match(/^#+ .*/gm)
      .map((line) =>
        line
          .toLowerCase()
          .replace(/^#+ |[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = findFiles('*.md', 'docs/*.md', 'packages/*/README.md').flatMap((page) =>
    [...readText(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(root, target)) && (!anchor || listAnchors(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('links to every page from the index', () => {
  const index = readText('docs/README.md');
  const pages = findFiles('docs/*.md').map((path) => basename(path));
  expect(pages.filter((page) => page !== 'README.md' && !index.includes(`](${page})`))).toEqual([]);
});
