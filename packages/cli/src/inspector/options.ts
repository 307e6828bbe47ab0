import { createCallbackSchema, createOptionsSchema, parseOptions, createPortSchema } from '@longhaul/core/internal';
import {
  type Actor,
  type Agent,
  type AgentLogger,
  type FleetStore,
  SdkError,
  type SecretRedactor,
} from '@longhaul/sdk';
import * as v from 'valibot';
import type { Access } from './types.ts';

/** The role and tenant scope of a signed-in user. Exactly one of `tenantId` and `allTenants` is required. */
export type InspectorAccess = {
  /** Logged with each decision. */
  actor: Actor;
  /** A `viewer` only reads. An `operator` also decides, reconciles, aborts, retries, signals and pauses schedules. */
  role: 'viewer' | 'operator';
} & ({ tenantId: string; allTenants?: never } | { allTenants: true; tenantId?: never });

type AuthorizeResult = InspectorAccess | Response | null;

export interface InspectorOptions {
  /** The store that your workers or agents use. */
  store: FleetStore;
  /** Runs for every request, and must not read its body. `null` is an HTTP 403, and a `Response` is sent as it is. */
  authorize: (request: Request) => AuthorizeResult | PromiseLike<AuthorizeResult>;
  /** Agents that resume their sessions in this process, on `store`, after a command. Default: none; workers resume them. */
  agents?: readonly Agent[];
  /** If false, a decision is written straight to the log, without `approvals.canDecide`. Default true. */
  enforceCanDecide?: boolean;
  /** Serves all reads, so that only a command uses `store`. It must not lag behind `store`. Default: `store`. */
  readOnlyStore?: FleetStore;
  /** Secrets to redact, in addition to the secrets of each log and of `agents`. */
  redactor?: SecretRedactor;
  /** Receives unexpected failures, whose details are never sent to the browser. Default `console`. */
  logger?: Pick<AgentLogger, 'error'>;
}

const store = createPortSchema<FleetStore>(
  'a bundled store, such as PostgresDurableEventStore',
  'read',
  'listSessions',
  'postCommand',
);
const optionsSchema = createOptionsSchema({
  store,
  authorize: createCallbackSchema<InspectorOptions['authorize']>(),
  agents: v.optional(v.array(createPortSchema<Agent>('a value returned by createAgent()', 'extend')), []),
  enforceCanDecide: v.optional(v.boolean(), true),
  readOnlyStore: v.optional(store),
  redactor: v.optional(createPortSchema<SecretRedactor>('a value returned by createSecretRedactor()', 'secrets')),
  logger: v.optional(createPortSchema<Pick<AgentLogger, 'error'>>('a logger', 'error'), () => console),
});

const name = v.pipe(v.string(), v.nonEmpty('is empty.'));
const accessSchema = createOptionsSchema({
  actor: v.object({ id: name, name: v.optional(name) }),
  role: v.picklist(['viewer', 'operator']),
  tenantId: v.optional(name),
  allTenants: v.optional(v.literal(true)),
});

export function parseInspectorOptions(options: InspectorOptions): v.InferOutput<typeof optionsSchema> {
  return parseOptions(optionsSchema, options, 'createInspectorHandler()');
}

/** Validates the result of `authorize`. A missing `tenantId` is an error, and never means every tenant. */
export function parseAccess(result: InspectorAccess): Access {
  const { allTenants, ...access } = parseOptions(accessSchema, result, 'The result of "authorize"');
  if ((access.tenantId === undefined) === (allTenants === undefined)) {
    const received = allTenants ? 'both' : 'neither';
    const message = `"authorize" must return exactly one of "tenantId" and "allTenants: true"; received ${received}.`;
    throw new SdkError('CONFIG_INVALID', message);
  }
  return access;
}
