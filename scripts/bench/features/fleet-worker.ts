import { createWorker } from 'longhaul';
import { PostgresDurableEventStore } from 'longhaul/advanced';
import { createInstantAgent } from '../instant-agent.ts';

process.on('disconnect', () => process.exit());
const store = new PostgresDurableEventStore({ connectionString: process.argv[2] ?? '' });
await createWorker({ store, agents: [createInstantAgent()] }).start();
process.send?.('ready');
