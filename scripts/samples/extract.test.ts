import { expect, it } from 'vitest';
import { extractTypeScriptBlocks } from './extract.ts';

const page = ['# Title', '```ts', 'run();', '```', '- item', '  ```ts check', '  listen();', '  ```'];

it.each(['\n', '\r\n'])('finds each sample and its line, in lists too, with %j line ends', (end) => {
  expect(extractTypeScriptBlocks(page.join(end))).toEqual([
    { line: 2, code: 'run();\n', runs: true },
    { line: 6, code: 'listen();\n', runs: false },
  ]);
});

it('ignores blocks in other languages, including fences nested in them', () => {
  expect(
    extractTypeScriptBlocks(['```sh', 'ls', '```', '````md', '```ts', 'quoted();', '```', '````'].join('\n')),
  ).toEqual([]);
});
