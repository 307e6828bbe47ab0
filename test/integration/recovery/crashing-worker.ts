// A worker on a JSONL directory that serves the five-step agent, and prints one line once it has started.
import { createWorker } from '@longhaul/sdk';
import { createStepAgent } from './crashing-steps.ts';

const options = JSON.parse(process.argv[2]);
const agents = [createStepAgent(options, { id: 'orders', durableEventStore: undefined })];
const logger = { ...console, warn() {}, info() {} };
await createWorker({ storagePath: options.directory, agents, logger }).start();
console.log('started');
