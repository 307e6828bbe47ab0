// The time of a list page, a search and a usage report, among 200,000 sessions on PostgreSQL and 10,000 on JSONL.
import {
  type Client,
  createAgent,
  createClient,
  defineTool,
  type FleetStore,
  JsonlDurableEventStore,
  PostgresDurableEventStore,
} from 'longhaul';
import { scriptedModel } from 'longhaul/testing';
import { runInBatches } from '../instant-agent.ts';
import { scaleSize } from '../scale.ts';
import { createDatabase, runSql } from '../stores.ts';
import type { Measurement, SuiteContext } from '../suite.ts';

const TEMPLATE_COUNT = 500;
const REPLY =
  'Your parcel left our warehouse on Tuesday, and the carrier expects to deliver it within three working days. ';

const LIST_QUERIES: Record<string, (client: Client) => Promise<unknown[]>> = {
  'list ms': (client) => client.list({ limit: 50 }),
  'tenant ms': (client) => client.list({ tenantId: 'tenant-7', limit: 50 }),
  'metadata ms': (client) => client.list({ metadata: { customer: 'oldest' }, limit: 50 }),
  'attention ms': (client) => client.list({ needsAttention: true, limit: 50 }),
  'usage ms': (client) => client.getUsage({ groupBy: ['tenantId', 'day'] }),
};
const SEARCH_QUERIES: typeof LIST_QUERIES = {
  'search for a common word ms': (client) => client.search('parcel'),
  'search for the oldest order ms': (client) => client.search('ORD-990017'),
  'search in a tenant ms': (client) => client.search('ORD-990017', { tenantId: 'tenant-7' }),
};

export default async function* measureSearch({ directory }: SuiteContext): AsyncGenerator<Measurement> {
  const jsonl = new JsonlDurableEventStore(directory);
  await writeSessions(jsonl, scaleSize(10_000));
  yield await measureQueries(`${scaleSize(10_000)} sessions on JSONL`, jsonl);
  await jsonl.close();

  const connectionString = await createDatabase();
  const postgres = new PostgresDurableEventStore({ connectionString });
  await writeSessions(postgres, TEMPLATE_COUNT);
  copySessions(connectionString, Math.ceil(scaleSize(200_000) / TEMPLATE_COUNT) - 1);
  yield await measureQueries(`${scaleSize(200_000)} sessions on PostgreSQL`, postgres);
  await postgres.close();
}

/**
 * Writes sessions that each have one request with a tool call. The oldest session fails, and has a unique order number.
 */
export async function writeSessions(store: FleetStore, count: number): Promise<void> {
  const provider = scriptedModel(({ sessionId, messages }) => {
    provider.requests.length = 0;
    if (messages.at(-1)?.role === 'user') return { toolCalls: [{ name: 'lookup', input: { order: sessionId } }] };
    return sessionId === 'oldest'
      ? { error: new Error('The model call of session "oldest" failed.') }
      : REPLY.repeat(3);
  });
  const lookup = defineTool({
    name: 'lookup',
    description: 'Finds an order',
    kind: 'readonly',
    parameters: { type: 'object' },
    execute: () => ({ status: 'shipped', tracking: crypto.randomUUID() }),
  });
  const agent = createAgent({ id: 'support', provider, model: 'scripted', tools: [lookup], durableEventStore: store });
  const runSession = (sessionId: string, order: number): Promise<unknown> =>
    agent.run(`Hello, where is my order ORD-${order}? It was due last week.`, {
      sessionId,
      tenantId: `tenant-${order % 10}`,
      metadata: { customer: sessionId },
    });
  await runSession('oldest', 990_017);
  await runInBatches(count, (index) => runSession(`session-${index}`, index));
  await agent.close();
}

/** Copies every session but the oldest, with all its columns. */
export function copySessions(url: string, copyCount: number): void {
  for (const [table, idColumn] of [
    ['sessions', 'id'],
    ['batches', 'session_id'],
  ]) {
    const columns = runSql(
      url,
      `SELECT string_agg(quote_ident(attname), ',') FROM pg_attribute WHERE attrelid = 'longhaul.${table}'::regclass AND attnum > 0 AND NOT attisdropped AND attname <> '${idColumn}'`,
    );
    runSql(
      url,
      `INSERT INTO longhaul.${table} (${idColumn}, ${columns}) SELECT ${idColumn} || '-' || copy, ${columns} FROM generate_series(1, ${copyCount}) copy, longhaul.${table} WHERE ${idColumn} <> 'oldest' ORDER BY 1`,
    );
  }
  runSql(url, 'VACUUM ANALYZE');
}

async function measureQueries(name: string, store: FleetStore): Promise<Measurement> {
  const client = createClient({ store });
  const measurement = { name, figures: {}, limits: {} };
  for (const [label, runQuery] of Object.entries({ ...LIST_QUERIES, ...SEARCH_QUERIES })) {
    const durations: number[] = [];
    for (let run = 0; run < 3; run++) {
      const startedAt = performance.now();
      if ((await runQuery(client)).length === 0) throw new Error(`The query "${label}" returned no rows.`);
      durations.push(performance.now() - startedAt);
    }
    Object.assign(measurement.figures, { [label]: durations.sort((a, b) => a - b)[1] });
    Object.assign(measurement.limits, { [label]: label in SEARCH_QUERIES ? 2_000 : 1_000 });
  }
  await client.close();
  return measurement;
}
