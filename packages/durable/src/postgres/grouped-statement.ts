import { createDeferred, type Deferred } from '@longhaul/core/internal';
import type { Database } from './database.ts';
import { getSqlState } from './errors.ts';
import { prepareStatement, type Statement } from './sql.ts';

const MAX_IN_FLIGHT = 2;
const MAX_GROUP_SIZE = 32;
const MAX_GROUP_CHARS = 1 << 20;
/** The SQLSTATE classes for invalid data, a violated constraint and an exceeded limit. */
const INVALID_VALUE_STATES = /^(22|23|54)/;

/** The SQL through which a statement refers to the requests of one group. */
export interface GroupSql {
  /** The table `a`, which has a row for each request: its `slot`, and then the columns of the definition. */
  requests: string;
  size: number;
}

export interface GroupDefinition<Column extends string> {
  /** The SQL type of each parameter of a request. `id` is the session id. */
  columnTypes: Record<Column | 'id', string>;
  isWrite: boolean;
  /** The statement must return at most one row for each request, with its `slot`. */
  buildSql(group: GroupSql): string;
}

interface PendingRequest<Column extends string, Row> {
  request: Record<Column, unknown>;
  signal?: AbortSignal;
  outcome: Deferred<Row | undefined>;
}

/**
 * Runs the requests of many sessions in one statement. A group is the requests of one tick, and those that arrived while
 * two statements were in flight. No request waits for a timer, and under load many share one round trip and one sync.
 */
export class GroupedStatement<Column extends string, Row extends object = object> {
  readonly #database: Database;
  readonly #definition: GroupDefinition<Column>;
  readonly #columns: Column[];
  readonly #statementsBySize = new Map<number, Statement>();
  readonly #queue: PendingRequest<Column, Row>[] = [];
  #inFlightCount = 0;
  #isSendScheduled = false;

  constructor(database: Database, definition: GroupDefinition<Column>) {
    this.#database = database;
    this.#definition = definition;
    // `Object.keys` is typed as `string[]`.
    this.#columns = Object.keys(definition.columnTypes) as Column[];
  }

  /** Resolves after the commit with the request's row, or with undefined if the statement returned none for it. */
  runRequest(request: Record<Column, unknown>, signal?: AbortSignal): Promise<Row | undefined> {
    const outcome = createDeferred<Row | undefined>();
    this.#queue.push({ request, signal, outcome });
    this.#scheduleSend();
    return outcome.promise;
  }

  #scheduleSend(): void {
    if (this.#isSendScheduled || this.#queue.length === 0) return;
    this.#isSendScheduled = true;
    process.nextTick(() => {
      this.#isSendScheduled = false;
      while (this.#inFlightCount < MAX_IN_FLIGHT && this.#queue.length > 0) void this.#sendNextGroup();
    });
  }

  async #sendNextGroup(): Promise<void> {
    const group: PendingRequest<Column, Row>[] = [];
    const values: unknown[] = [];
    for (let charCount = 0; group.length < MAX_GROUP_SIZE && charCount < MAX_GROUP_CHARS; ) {
      const next = this.#queue.shift();
      if (!next) break;
      if (next.signal?.aborted) {
        next.outcome.reject(next.signal.reason);
        continue;
      }
      group.push(next);
      for (const column of this.#columns) {
        const value = next.request[column];
        values.push(value);
        if (typeof value === 'string') charCount += value.length;
      }
    }
    if (group.length === 0) return;
    this.#inFlightCount++;
    await this.#runGroup(group, values);
    this.#inFlightCount--;
    this.#scheduleSend();
  }

  async #runGroup(group: PendingRequest<Column, Row>[], values: unknown[]): Promise<void> {
    // Padded to a power of two with requests of nulls, so that a connection prepares only a few statements.
    const size = 2 ** Math.ceil(Math.log2(group.length));
    const columnCount = this.#columns.length;
    while (values.length < size * columnCount) values.push(null);
    try {
      const method = this.#definition.isWrite ? 'writeRows' : 'readRows';
      const rows = await this.#database[method]<Row & { slot: number }>(this.#getStatement(size), values);
      const rowsBySlot = new Map(rows.map((row) => [row.slot, row]));
      for (const [slot, { outcome }] of group.entries()) outcome.resolve(rowsBySlot.get(slot));
    } catch (error) {
      // One session's invalid value must not fail the other requests of its group.
      const shouldSplit = group.length > 1 && INVALID_VALUE_STATES.test(getSqlState(error) ?? '');
      for (const [slot, pending] of group.entries()) {
        if (shouldSplit) await this.#runGroup([pending], values.slice(slot * columnCount, (slot + 1) * columnCount));
        else pending.outcome.reject(error);
      }
    }
  }

  #getStatement(size: number): Statement {
    const cached = this.#statementsBySize.get(size);
    if (cached) return cached;
    const { columnTypes, buildSql } = this.#definition;
    const columns = this.#columns;
    const parameters = Array.from({ length: size }, (_, slot) =>
      columns.map((name, index) => `$${slot * columns.length + index + 1}::${columnTypes[name]}`),
    );
    const rows = parameters.map((row, slot) => `(${slot}, ${row.join(', ')})`);
    // The filter removes the padding. The planner estimates that one row passes it, so it looks each request up in an index
    // even while a table is small. `OFFSET 0` hides the values, for which it would otherwise plan each execution again.
    const requests = `(
      SELECT * FROM (VALUES ${rows.join(', ')}) a (slot, ${columns.join(', ')}) WHERE (id IS NULL)::int = 0 OFFSET 0
    ) a`;
    const statement = prepareStatement(buildSql({ requests, size }));
    this.#statementsBySize.set(size, statement);
    return statement;
  }
}
