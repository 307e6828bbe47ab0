import { WORK_TOPIC } from '../ports/work-queue.ts';
import type { RegistryContents, WorkerRecord } from '../ports/worker-registry.ts';
import type { Database } from './database.ts';
import { QUEUE_SCHEMA_VERSION } from './migrations.ts';
import { getChannelName } from './schema-names.ts';
import { buildExpirySql } from './sql.ts';

export async function registerWorker(database: Database, record: WorkerRecord, ttlMs: number): Promise<void> {
  const { schema } = database.settings.names;
  // Agents are inserted in sorted order, so that workers which start at once cannot deadlock.
  const text = `
    WITH known AS (INSERT INTO ${schema}.agents SELECT unnest($5::text[]) ORDER BY 1 ON CONFLICT DO NOTHING)
    INSERT INTO ${schema}.workers VALUES ($1, ${buildExpirySql('$2')}, $3, $4)
    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at, routes = excluded.routes, body = excluded.body`;
  const { instanceId, agents } = record;
  const [routes, agentIds] = [agents.map((agent) => agent.route), agents.map((agent) => agent.id)];
  await database.writeRows({ text }, [instanceId, ttlMs, routes, JSON.stringify(record), agentIds]);
  await removeWorkers(database, undefined);
}

/** Removes the expired records and that of `instanceId`, and returns their routed sessions to all workers. */
export async function removeWorkers(database: Database, instanceId: string | undefined): Promise<void> {
  const { names } = database.settings;
  const { schema } = names;
  const isRemoved = '(expires_at <= now() OR id IS NOT DISTINCT FROM $1)';
  const text = `
    WITH removed AS (
      DELETE FROM ${schema}.workers WHERE id IN (SELECT id FROM ${schema}.workers WHERE ${isRemoved} FOR UPDATE SKIP LOCKED)
    ), unrouted AS (
      UPDATE ${schema}.queue SET route = agent_id WHERE session_id = ANY (ARRAY (
        SELECT session_id FROM ${schema}.queue
        WHERE route <> agent_id AND route <> ALL (ARRAY (SELECT unnest(routes) FROM ${schema}.workers WHERE NOT ${isRemoved}))
        FOR NO KEY UPDATE SKIP LOCKED))
      RETURNING 1
    )
    SELECT pg_notify('${getChannelName(names, WORK_TOPIC)}', '') FROM unrouted LIMIT 1`;
  await database.writeRows({ text }, [instanceId]);
}

export async function readRegistry(database: Database): Promise<RegistryContents> {
  // A read-only store may see the tables of an earlier version.
  if ((await database.getServerInfo()).schemaVersion < QUEUE_SCHEMA_VERSION) return { workers: [], knownAgentIds: [] };
  const { schema } = database.settings.names;
  const text = `
    SELECT (SELECT json_agg(body ORDER BY id) FROM ${schema}.workers WHERE expires_at > now()) AS bodies,
      (SELECT json_agg(id ORDER BY id) FROM ${schema}.agents) AS "agentIds"`;
  const [row] = await database.readRows<{ bodies: string[] | null; agentIds: string[] | null }>({ text }, []);
  // `registerWorker` wrote the bodies.
  const workers = (row?.bodies ?? []).map((body) => JSON.parse(body) as WorkerRecord);
  return { workers, knownAgentIds: row?.agentIds ?? [] };
}
