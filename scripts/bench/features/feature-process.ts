// Times one feature in this process, once for each context that growth.ts passes.
import { measureTime, type Timing } from '../statistics.ts';
import { FEATURES } from './catalog.ts';
import type { FeatureContext } from './feature.ts';

process.on('disconnect', () => process.exit());
const [name, contextsJson = ''] = process.argv.slice(2);
const feature = FEATURES.find((candidate) => candidate.name === name);
if (!feature) throw new Error(`Unknown feature "${name}"; expected the name of an entry in FEATURES.`);

const contexts: FeatureContext[] = JSON.parse(contextsJson);
const timings: Timing[] = [];
for (const context of contexts) timings.push(await measureTime(await feature.prepareRun(context)));
process.send?.(timings, () => process.exit());
