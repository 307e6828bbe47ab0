import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import { hasPrerequisite } from '@longhaul/test-support/prerequisites';
import { createTestDatabase } from '@longhaul/test-support/postgres';
import { JsonlDurableEventStore, MemoryDurableEventStore, PostgresDurableEventStore } from '../src/index.ts';
import { storeConformance } from '../src/testing.ts';
import { createTempDirectory } from './support.ts';

function runConformanceCases(features, createStore) {
  it.each(storeConformance({ createStore, features }).map(({ name, run }) => [name, run]))('%s', (_, run) => run());
}

describe('the memory store', () => {
  runConformanceCases(
    ['snapshots', 'watch', 'leases', 'catalog', 'queue', 'registry', 'schedules', 'tenants', 'rateLimits'],
    () => new MemoryDurableEventStore(),
  );
});

describe('the JSONL store', () => {
  runConformanceCases(
    ['snapshots', 'watch', 'leases', 'catalog', 'queue', 'registry', 'schedules', 'tenants', 'rateLimits'],
    () => new JsonlDurableEventStore(createTempDirectory()),
  );
});

describe.skipIf(!hasPrerequisite('postgres'))('the PostgreSQL store', () => {
  let connectionString;
  beforeAll(async () => {
    connectionString = await createTestDatabase();
  });
  runConformanceCases(
    ['snapshots', 'watch', 'leases', 'catalog', 'queue', 'registry', 'schedules', 'tenants', 'rateLimits'],
    () => new PostgresDurableEventStore({ connectionString, schema: randomUUID() }),
  );
});

it('fails a store that does not check the head', async () => {
  class UncheckedStore extends MemoryDurableEventStore {
    append(...args) {
      return super.append(...args).catch(() => {});
    }
  }
  const outcomes = await Promise.allSettled(
    storeConformance({ createStore: () => new UncheckedStore() }).map((c) => c.run()),
  );
  expect(outcomes.filter(({ status }) => status === 'rejected')).toHaveLength(2);
});
