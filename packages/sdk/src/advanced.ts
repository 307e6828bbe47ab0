// The main entry, plus what the author of a store needs: the ports' parameter types and `createJournal`.
export * from '@longhaul/durable';
export * from './index.ts';
