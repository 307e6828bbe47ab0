// The inspector's static files. The build replaces this module with its result, so an installed
// package needs no bundler and reads no file: see scripts/packaging/build-config.ts.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'rolldown';

const directory = join(import.meta.dirname, '../../page');
const readPageFile = (name: string): Promise<string> => readFile(join(directory, name), 'utf8');
const { output } = await build({
  input: join(directory, 'main.tsx'),
  cwd: directory,
  platform: 'browser',
  tsconfig: join(directory, 'tsconfig.json'),
  output: { minify: true, postBanner: '/*! Includes Preact, (c) Jason Miller, under the MIT license. */' },
  write: false,
});
const styleNames = (await readdir(join(directory, 'styles'))).sort();
const styles = await Promise.all(styleNames.map((name) => readPageFile(`styles/${name}`)));

export const PAGE_FILES: Record<string, { type: string; text: string }> = {
  'index.html': { type: 'text/html', text: await readPageFile('index.html') },
  'style.css': { type: 'text/css', text: styles.join('\n') },
  'icon.svg': { type: 'image/svg+xml', text: await readPageFile('icon.svg') },
  'main.js': { type: 'text/javascript', text: output[0].code },
};
