// Runs one suite in this process, and sends its measurements to the parent.
import { Readable } from 'node:stream';
import type { Suite } from './suite.ts';

process.on('disconnect', () => process.exit());
const [name, context = ''] = process.argv.slice(2);
const suite: Suite = (await import(`./suites/${name}.ts`)).default;
process.send?.(await Readable.from(suite(JSON.parse(context))).toArray(), () => process.exit());
