// npm run budgets [-- --update]: fails if a figure exceeds budgets.json by over 5%. --update rewrites the file.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../packaging/workspace.ts';
import { findViolations } from './violations.ts';
import { measureFigures } from './measure.ts';

const { update } = parseArgs({ options: { update: { type: 'boolean' } } }).values;
const file = join(ROOT, 'budgets.json');
const measured = await measureFigures();

if (update) {
  writeFileSync(file, `${JSON.stringify(measured, null, 2)}\n`);
  console.log('Rewrote budgets.json.');
} else {
  const violations = findViolations(JSON.parse(readFileSync(file, 'utf8')), measured);
  if (violations.length === 0) console.log('Every figure is within its budget.');
  else {
    console.error(violations.join('\n'));
    console.error('If the increase is intended, run `npm run budgets -- --update` and say why in the commit.');
    process.exitCode = 1;
  }
}
