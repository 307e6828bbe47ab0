import { resolve } from 'node:path';
import { JsonlDurableEventStore, PostgresDurableEventStore } from '@longhaul/sdk';
import { UsageError } from './flags.ts';

export type Store = JsonlDurableEventStore | PostgresDurableEventStore;

export interface StoreAddress {
  /** Safe to print: an absolute directory, or a URL without its password. */
  label: string;
  createStore(options: { readOnly: boolean }): Store;
}

/** `directConnectionString` is ignored for a directory. */
export function parseStoreAddress(rawValue: string, directConnectionString?: string): StoreAddress {
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(rawValue)?.[1]?.toLowerCase();
  if (rawValue === '') throw new UsageError('--store is empty. Pass a directory or a PostgreSQL URL.');
  if (!scheme)
    return {
      label: resolve(rawValue),
      createStore: (options) => new JsonlDurableEventStore(rawValue, options),
    };
  if (scheme !== 'postgres' && scheme !== 'postgresql') {
    throw new UsageError(`--store must be a directory or a postgres:// URL; received a ${scheme}:// URL.`);
  }
  const label = rawValue.replace(/^([^/]*\/\/[^:/@]*):.*@/, '$1@').replace(/(?<=[?&])(ssl)?password=[^&]*&?/gi, '');
  return {
    label,
    createStore: (options) =>
      new PostgresDurableEventStore({ connectionString: rawValue, directConnectionString, ...options }),
  };
}
