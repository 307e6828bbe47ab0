import { type AgentLogger, createSecretRedactor, SdkError } from '@longhaul/core';
import {
  createSafeLogger,
  findUrlCredentials,
  type InferOptions,
  MIN_SECRET_CHARS,
  createOptionsSchema,
  parseOptions,
  createPortSchema,
  positiveInteger,
} from '@longhaul/core/internal';
import * as v from 'valibot';
import { loggerOption } from '../option-schemas.ts';
import type { PostgresPool } from './connections.ts';
import { createSchemaNames, type SchemaNames } from './schema-names.ts';

const connectionStringOption = v.optional(
  v.pipe(v.string(), v.regex(/^(postgres(ql)?|socket):/, 'must be a postgres:// URL.')),
);

const optionsSchema = createOptionsSchema({
  /** A `postgres://` URL, of the server or of a pooler in any mode. Set either this or `pool`. */
  connectionString: connectionStringOption,
  /** A `pg.Pool` of your own, which `close()` leaves open. */
  pool: v.optional(createPortSchema<PostgresPool>('a pg.Pool', 'query', 'connect')),
  /**
   * A URL that bypasses a transaction-mode pooler, for the one connection that runs `LISTEN`. Default: the settings of
   * the pool's connections.
   */
  directConnectionString: connectionStringOption,
  /** The schema of the store's tables, which it creates and upgrades on first use. Default `longhaul`. */
  schema: v.optional(
    v.pipe(v.string(), v.regex(/^[\w-]{1,63}$/, 'must be 1 to 63 letters, digits, _ or -.')),
    'longhaul',
  ),
  /** The size of the pool made from `connectionString`. One more connection runs `LISTEN`. Default 10. */
  maxConnections: v.optional(positiveInteger),
  /** The deadline for connecting, and for each statement. Default 10,000. */
  timeoutMs: v.optional(positiveInteger, 10_000),
  /** Creates and changes nothing, and rejects a database that contains no store. Default false. */
  readOnly: v.optional(v.boolean(), false),
  /** Receives a warning if the store polls because `LISTEN` does not work. Default `console`. */
  logger: loggerOption,
});

export type PostgresStoreOptions = InferOptions<typeof optionsSchema>;

export type DatabaseSettings = Omit<v.InferOutput<typeof optionsSchema>, 'schema' | 'logger'> & {
  names: SchemaNames;
  logger: AgentLogger;
  secrets: string[];
};

export function parsePostgresOptions(options: PostgresStoreOptions): DatabaseSettings {
  const { schema, logger = console, ...settings } = parseOptions(optionsSchema, options, 'PostgresDurableEventStore');
  const { pool, connectionString, directConnectionString, maxConnections } = settings;
  if (!pool && connectionString === undefined) {
    throw new SdkError(
      'CONFIG_INVALID',
      'PostgresDurableEventStore: give either "connectionString" or "pool". Both are undefined; check that the variable with the URL is set.',
    );
  }
  if (pool && (connectionString !== undefined || maxConnections !== undefined)) {
    throw new SdkError(
      'CONFIG_INVALID',
      'PostgresDurableEventStore: give either "connectionString" (and optionally "maxConnections") or "pool", and not both.',
    );
  }
  const poolOptions = pool?.options ?? {};
  const urls = [connectionString, directConnectionString, Reflect.get(poolOptions, 'connectionString')];
  const secrets = findSecrets(urls, Reflect.get(poolOptions, 'password'));
  return {
    ...settings,
    names: createSchemaNames(schema),
    secrets,
    logger: createSafeLogger(logger, createSecretRedactor(secrets)),
  };
}

/** A short password is redacted only as part of its URL, because on its own it may be an ordinary word such as "postgres". */
function findSecrets(urls: unknown[], poolPassword: unknown): string[] {
  const secretUrls = urls.filter((url): url is string => typeof url === 'string' && findUrlCredentials(url).length > 0);
  const passwords = [...secretUrls.flatMap((url) => findUrlCredentials(url)), poolPassword].filter(
    (password): password is string => typeof password === 'string' && password.length >= MIN_SECRET_CHARS,
  );
  return [...new Set([...secretUrls, ...passwords])];
}
