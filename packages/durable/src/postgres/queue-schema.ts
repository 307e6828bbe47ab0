import type { SchemaNames } from './schema-names.ts';

// This file is part of a migration, so it shares no SQL fragment with code that may change.

const NOW_MS = 'floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
/** A queue's size changes faster than its statistics, so plans are restricted to ordered index scans. */
const PLANNER_SETTINGS = 'SET enable_seqscan = off SET plan_cache_mode = force_generic_plan';
const CLAIM_SETTINGS = 'SET enable_bitmapscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off';
/** The most leases whose expiry one claim checks. */
const MAX_CHECKED_LEASES = 500;
/**
 * A claim makes this many of the newest due timers ready, besides the oldest, so that they do not wait behind another
 * tenant's burst of timers.
 */
const NEWEST_TIMER_COUNT = 8;

/**
 * `queue` has a row for each root session that is in one of these states, and is derived from `sessions` and `inbox`:
 *
 * - `ready`: claimable since `time_ms`. `priority` is 0 for an interrupted or answered request, and otherwise 1.
 * - `sleeping`: its timer is due at `time_ms`.
 * - `claimed` by a worker, or `held` by another process: its lease lasts at least until `time_ms`.
 */
export function buildQueueTables(names: SchemaNames): string {
  const { schema } = names;
  return `
    ALTER TABLE ${schema}.sessions ADD failure_count integer NOT NULL DEFAULT 0;
    ALTER TABLE ${schema}.inbox ADD is_answer boolean NOT NULL DEFAULT false;
    CREATE TABLE ${schema}.workers (
      id text PRIMARY KEY,
      expires_at timestamptz NOT NULL,
      routes text[] NOT NULL,
      body text NOT NULL
    );
    CREATE TABLE ${schema}.agents (id text PRIMARY KEY);
    CREATE TABLE ${schema}.queue (
      session_id text COLLATE "C" PRIMARY KEY REFERENCES ${schema}.sessions ON DELETE CASCADE,
      agent_id text COLLATE "C" NOT NULL,
      route text COLLATE "C" NOT NULL,
      tenant_id text COLLATE "C" NOT NULL,
      state text NOT NULL,
      time_ms bigint NOT NULL,
      priority integer NOT NULL DEFAULT 1,
      is_timer boolean NOT NULL DEFAULT false
    ) WITH (autovacuum_vacuum_scale_factor = 0.01, vacuum_index_cleanup = on, vacuum_truncate = off);
    -- Entered as expired leases, so that claims compute their real states in batches.
    INSERT INTO ${schema}.queue
    SELECT id, agent_id, agent_id, '', 'held', updated_at_ms FROM ${schema}.sessions
    WHERE parent_id IS NULL AND agent_id IS NOT NULL
      AND id = ANY (ARRAY (SELECT id FROM ${schema}.sessions WHERE runnable UNION SELECT session_id FROM ${schema}.inbox));
    CREATE INDEX ON ${schema}.queue (route, priority, tenant_id, time_ms) WHERE state = 'ready';
    CREATE INDEX ON ${schema}.queue (agent_id, time_ms) WHERE state = 'sleeping';
    CREATE INDEX ON ${schema}.queue (time_ms) WHERE state IN ('claimed', 'held');
    CREATE INDEX ON ${schema}.queue (tenant_id) WHERE state = 'claimed' AND tenant_id <> '';
    CREATE INDEX ON ${schema}.queue (route) WHERE route <> agent_id;
    ${buildEntryTriggers(names)}
    ${buildTakeFunction(names)}
    ${buildClaimFunction(names)}`;
}

/**
 * The triggers run after the statement that locked the session's row, and read the inbox with a new snapshot, so they see
 * every committed command. They do not run for a heartbeat, an append under a live lease, or a claim.
 */
function buildEntryTriggers({ schema }: SchemaNames): string {
  return `
    CREATE FUNCTION ${schema}.update_queue_entry(s ${schema}.sessions) RETURNS boolean LANGUAGE plpgsql ${PLANNER_SETTINGS} AS $$
    DECLARE
      has_answer boolean; new_state text; new_time_ms bigint;
    BEGIN
      IF s.lease_expires_at > clock_timestamp() THEN
        new_state := 'held'; new_time_ms := floor(extract(epoch FROM s.lease_expires_at) * 1000);
      ELSIF s.claim_count <= 5 THEN
        SELECT bool_or(is_answer) INTO has_answer FROM ${schema}.inbox WHERE session_id = s.id;
        IF s.runnable OR has_answer IS NOT NULL THEN new_state := 'ready'; new_time_ms := ${NOW_MS};
        ELSIF s.wake_at_ms IS NOT NULL THEN new_state := 'sleeping'; new_time_ms := s.wake_at_ms;
        END IF;
      END IF;
      IF new_state IS NULL THEN
        DELETE FROM ${schema}.queue WHERE session_id = s.id;
        RETURN false;
      END IF;
      INSERT INTO ${schema}.queue AS q VALUES (s.id, s.agent_id, s.agent_id, coalesce(s.tenant_id, ''), new_state, new_time_ms,
        CASE WHEN new_state = 'ready' AND (s.runnable OR has_answer) THEN 0 ELSE 1 END)
      ON CONFLICT (session_id) DO UPDATE SET agent_id = s.agent_id, tenant_id = excluded.tenant_id, is_timer = false,
        priority = excluded.priority, route = CASE WHEN q.agent_id = excluded.agent_id THEN q.route ELSE excluded.route END,
        state = CASE WHEN q.state = 'claimed' AND new_state = 'held' THEN q.state ELSE new_state END,
        time_ms = CASE WHEN q.state = 'ready' AND new_state = 'ready' THEN q.time_ms ELSE new_time_ms END;
      RETURN true;
    END $$;
    CREATE FUNCTION ${schema}.handle_session_change() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE has_entry boolean := ${schema}.update_queue_entry(NEW);
    BEGIN RETURN NULL; END $$;
    CREATE TRIGGER add_queue_entry AFTER INSERT ON ${schema}.sessions FOR EACH ROW
      WHEN (NEW.agent_id IS NOT NULL AND NEW.parent_id IS NULL) EXECUTE FUNCTION ${schema}.handle_session_change();
    CREATE TRIGGER update_queue_entry AFTER UPDATE ON ${schema}.sessions FOR EACH ROW
      WHEN (NEW.agent_id IS NOT NULL AND NEW.parent_id IS NULL AND (
        NEW.lease_expires_at < greatest(OLD.lease_expires_at, clock_timestamp()) OR OLD.agent_id IS NULL
        OR (NEW.fencing_token <> OLD.fencing_token AND NEW.claim_count = OLD.claim_count)))
      EXECUTE FUNCTION ${schema}.handle_session_change();`;
}

/**
 * One round over the tenants of a route, starting after `last_tenant_id`: marks up to `tenant_quota` entries of each as
 * claimed, and stops at `quota`. The recursion finds each next tenant with one index lookup, and is evaluated on demand.
 */
function buildTakeFunction({ schema }: SchemaNames): string {
  const isReady = `q.state = 'ready' AND q.route = from_route AND q.priority = from_priority`;
  const selectFirstTenant = (condition: string): string =>
    `(SELECT q.tenant_id FROM ${schema}.queue q WHERE ${isReady} AND ${condition} ORDER BY q.tenant_id LIMIT 1)`;
  const selectNextTenant = (previous: string): string =>
    `(SELECT coalesce(${selectFirstTenant(`q.tenant_id > ${previous}`)}, ${selectFirstTenant('true')}) AS id OFFSET 0)`;
  return `
    CREATE FUNCTION ${schema}.take_queue_entries(
      from_route text, from_priority int, INOUT last_tenant_id text, quota int, tenant_quota int, tenant_concurrency int,
      max_format int, expires_at_ms bigint, OUT session_ids text[], OUT full_tenant_count int
    ) LANGUAGE plpgsql AS $$ BEGIN
      WITH RECURSIVE tenants (id, first_id, turn) AS (
        SELECT n.id, n.id, 1 FROM ${selectNextTenant('last_tenant_id')} n WHERE n.id IS NOT NULL
        UNION ALL SELECT n.id, t.first_id, t.turn + 1 FROM tenants t, LATERAL ${selectNextTenant('t.id')} n WHERE n.id <> t.first_id
      ), chosen AS MATERIALIZED (
        SELECT e.session_id, t.id AS tenant_id, t.turn FROM tenants t, LATERAL (
          SELECT q.session_id FROM ${schema}.queue q, LATERAL (
            SELECT FROM ${schema}.sessions s WHERE s.id = q.session_id AND s.format <= max_format FOR NO KEY UPDATE SKIP LOCKED
          ) s
          WHERE ${isReady} AND q.tenant_id = t.id ORDER BY q.time_ms
          LIMIT least(tenant_quota, CASE WHEN t.id <> '' AND tenant_concurrency IS NOT NULL THEN greatest(0, tenant_concurrency - (
            SELECT count(*) FROM ${schema}.queue c WHERE c.state = 'claimed' AND c.tenant_id <> '' AND c.tenant_id = t.id)) END)
          FOR NO KEY UPDATE OF q SKIP LOCKED
        ) e LIMIT quota
      ), marked AS (
        UPDATE ${schema}.queue q SET state = 'claimed', time_ms = expires_at_ms, route = q.agent_id
        WHERE q.session_id = ANY (ARRAY (SELECT session_id FROM chosen))
      )
      SELECT coalesce((SELECT tenant_id FROM chosen ORDER BY turn DESC LIMIT 1), last_tenant_id), ARRAY (SELECT session_id FROM chosen),
        (SELECT count(*) FROM (SELECT FROM chosen GROUP BY turn HAVING count(*) = tenant_quota) full_tenants)
      INTO last_tenant_id, session_ids, full_tenant_count;
    END $$;`;
}

/**
 * Returns the claimed sessions. `cursors` holds the last route of each priority and the last tenant of each route, and the
 * first row returns their new values. No step waits for a row lock, so a claim cannot deadlock with a session's writer.
 */
function buildClaimFunction({ schema }: SchemaNames): string {
  const selectDueTimers = (order: string, limit: string): string => `
    SELECT d.session_id FROM unnest(agent_ids) agent, LATERAL (
      SELECT q.session_id FROM ${schema}.queue q WHERE q.state = 'sleeping' AND q.agent_id = agent AND q.time_ms <= due_by_ms
      ORDER BY q.time_ms ${order} LIMIT ${limit} FOR NO KEY UPDATE SKIP LOCKED
    ) d`;
  return `
    CREATE FUNCTION ${schema}.claim_sessions(
      agent_ids text[], routes text[], session_limit int, new_lease_id text, new_owner_id text, ttl_ms float8, max_format int,
      max_inbox_bytes int, due_by_ms bigint, tenant_concurrency int, cursors jsonb, work_channel text
    ) RETURNS TABLE (session ${schema}.sessions, bodies json, new_cursors jsonb)
    LANGUAGE plpgsql ${PLANNER_SETTINGS} ${CLAIM_SETTINGS} AS $$
    DECLARE
      now_ms bigint := ${NOW_MS}; claimed_ids text[] := '{}'; promoted_count int; open_routes text[]; current_route text;
      cursor_key text; quota int; tenant_quota int; taken record;
    BEGIN
      -- Serializes claims, so that each counts the sessions that the others have claimed.
      IF tenant_concurrency IS NOT NULL THEN PERFORM pg_advisory_xact_lock('${schema}.queue'::regclass::oid::bigint); END IF;
      WITH expired AS MATERIALIZED (
        SELECT s.session FROM ${schema}.queue q, LATERAL (
          SELECT s AS session FROM ${schema}.sessions s WHERE s.id = q.session_id FOR NO KEY UPDATE SKIP LOCKED
        ) s
        WHERE q.state IN ('claimed', 'held') AND q.time_ms <= now_ms
        ORDER BY q.time_ms LIMIT ${MAX_CHECKED_LEASES} FOR NO KEY UPDATE OF q SKIP LOCKED
      ), due AS (
        UPDATE ${schema}.queue SET state = 'ready', is_timer = true WHERE session_id = ANY (ARRAY (
          ${selectDueTimers('ASC', 'session_limit')} UNION ALL ${selectDueTimers('DESC', String(NEWEST_TIMER_COUNT))}))
        RETURNING 1
      )
      SELECT (SELECT count(*) FROM due) + (SELECT count(*) FROM expired e WHERE ${schema}.update_queue_entry(e.session))
      INTO promoted_count;
      FOR current_priority IN 0..1 LOOP
        open_routes := ARRAY (
          SELECT r FROM unnest(routes) r, LATERAL (
            SELECT FROM ${schema}.queue q WHERE q.state = 'ready' AND q.route = r AND q.priority = current_priority LIMIT 1
          ) q ORDER BY r <= cursors ->> current_priority::text, r);
        WHILE cardinality(open_routes) > 0 AND cardinality(claimed_ids) < session_limit LOOP
          quota := ceil((session_limit - cardinality(claimed_ids))::float8 / cardinality(open_routes));
          current_route := open_routes[1]; open_routes := open_routes[2:];
          cursor_key := current_priority::text || current_route; tenant_quota := 1;
          LOOP
            taken := ${schema}.take_queue_entries(current_route, current_priority, cursors ->> cursor_key, quota, tenant_quota,
              tenant_concurrency, max_format, now_ms + floor(ttl_ms)::bigint);
            EXIT WHEN cardinality(taken.session_ids) = 0;
            cursors := cursors || jsonb_build_object(cursor_key, taken.last_tenant_id, current_priority::text, current_route);
            claimed_ids := claimed_ids || taken.session_ids; quota := quota - cardinality(taken.session_ids);
            EXIT WHEN quota = 0 OR taken.full_tenant_count = 0;
            tenant_quota := greatest(1, quota / taken.full_tenant_count);
          END LOOP;
          -- A route that used its whole quota may have more, for the slots that other routes leave.
          IF quota = 0 THEN open_routes := open_routes || current_route; END IF;
        END LOOP;
      END LOOP;
      -- Concurrent claims could not see the entries that this one promoted.
      IF promoted_count > cardinality(claimed_ids) THEN PERFORM pg_notify(work_channel, ''); END IF;
      IF cardinality(claimed_ids) = 0 THEN RETURN; END IF;
      RETURN QUERY UPDATE ${schema}.sessions s
      SET fencing_token = 1 + coalesce(nullif(s.fencing_token, 0), (SELECT token_floor FROM ${schema}.meta)),
        lease_id = new_lease_id, owner_id = new_owner_id, lease_expires_at = clock_timestamp() + ttl_ms * interval '1 millisecond',
        claim_count = s.claim_count + 1, failure_count = least(s.failure_count, s.claim_count),
        status = CASE WHEN s.claim_count < 5 THEN s.status ELSE 'blocked' END
      WHERE s.id = ANY (claimed_ids)
      RETURNING s, CASE WHEN (SELECT coalesce(sum(octet_length(body)), 0) FROM ${schema}.inbox WHERE session_id = s.id) <= max_inbox_bytes
          THEN (SELECT coalesce(json_agg(body ORDER BY position), '[]') FROM ${schema}.inbox WHERE session_id = s.id) END,
        CASE WHEN s.id = claimed_ids[1] THEN cursors END;
    END $$;`;
}
