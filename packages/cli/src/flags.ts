import type { JsonValue } from '@longhaul/sdk';

interface FlagSpec {
  type: 'string' | 'boolean';
  multiple?: true;
  short?: string;
  /** The placeholder for the value in the help text. */
  value?: string;
  help: string;
}

const createStringFlag = (value: string, help: string): { type: 'string'; value: string; help: string } => ({
  type: 'string',
  value,
  help,
});
const createBooleanFlag = (help: string): { type: 'boolean'; help: string } => ({ type: 'boolean', help });

/** Every option of every command. An option has the same meaning in every command that accepts it. */
export const FLAGS = {
  store: createStringFlag('directory|url', 'A directory or a PostgreSQL URL. Default: $LONGHAUL_STORE, or .longhaul'),
  'direct-url': createStringFlag(
    'url',
    "A URL of the store's database that bypasses a pooler. Default: $LONGHAUL_DIRECT_URL",
  ),
  json: createBooleanFlag('Print JSON, one value a line'),
  help: { ...createBooleanFlag('Show this help'), short: 'h' },
  version: createBooleanFlag('Print the version'),
  agent: createStringFlag(
    'module|directory',
    'A module that exports the agent, or a directory for the local profile to work in',
  ),
  model: createStringFlag(
    'provider:name',
    "The local profile's model. Default: $LONGHAUL_MODEL, or chosen by the API key set",
  ),
  'permission-mode': createStringFlag('mode', "default, autoEdit, plan or yolo. Default: the agent's own"),
  session: createStringFlag('id', 'Continue this session, or create it with this id'),
  search: createStringFlag('text', 'Words in a message, a call, an idempotency key, a title, a tenant id or metadata'),
  attention: createBooleanFlag('Only those that need an operator'),
  tenant: createStringFlag('id', "Act only on this tenant's sessions and schedules"),
  metadata: { ...createStringFlag('key=value', 'Only those with this metadata. Repeatable'), multiple: true },
  'read-only': createBooleanFlag('Offer no action that changes the store'),
  status: createStringFlag('status', 'idle, running, waiting, suspended, stalled, blocked, failed or damaged'),
  limit: createStringFlag('count', 'Number of latest entries to print. Default: 50, and all with --json'),
  'until-settled': createBooleanFlag('Exit once the session is idle or waits for someone'),
  only: {
    ...createStringFlag('approval-id', 'Answer only this decision, and continue the request. Repeatable'),
    multiple: true,
  },
  answer: createStringFlag('text', 'The answer to a question'),
  reason: createStringFlag('text', 'The reason, which is logged and sent to the model'),
  call: createStringFlag('call-id', 'The call to reconcile. Optional only for the first reconciliation in a session'),
  completed: createStringFlag('result', 'The call completed, with this result for the model'),
  failed: createStringFlag('message', 'The call ran and failed, with this error message'),
  'not-run': createBooleanFlag('The call never ran, and cannot run later'),
  name: createStringFlag('name', 'The name of the signal'),
  payload: createStringFlag('json', 'The payload of the signal'),
  'command-id': createStringFlag('id', 'Makes a repeated command have no effect. Default: a new one'),
  'agent-id': createStringFlag('id', "The agent's id"),
  cron: createStringFlag('expression', 'Five fields, or six with seconds first'),
  input: createStringFlag('text', 'The message to send at each occurrence'),
  'time-zone': createStringFlag('name', 'An IANA time zone. Default: UTC'),
  overlap: createStringFlag('policy', 'skip or queue, while the previous occurrence runs. Default: skip'),
  'catch-up': createStringFlag('policy', 'none, latest or all of the missed occurrences. Default: latest'),
  at: createStringFlag('message-id', 'Copy up to this message. Default: the last complete round'),
  as: createStringFlag('id', 'The id of the fork. Default: a new one'),
  'ignore-definition': createBooleanFlag('Compare behaviour alone, and allow a changed model, prompt or tool list'),
  verbatim: createBooleanFlag('Do not redact secrets'),
  force: createBooleanFlag('Delete even a session whose request is unfinished'),
  port: createStringFlag('port', 'Default: 8787 for serve, and otherwise any free one'),
  'health-host': createStringFlag('address', 'Where the health check and the metrics listen. Default: 127.0.0.1'),
  concurrency: createStringFlag('count', 'Sessions to run at once. Default: 100'),
  'rate-limits': createStringFlag('json', "The fleet's limits on model calls, as in createWorker(). Default: none"),
  'tenant-concurrency': createStringFlag('count', 'Sessions of one tenant at once, on all workers. Default: no limit'),
  'lease-seconds': createStringFlag('seconds', "How long a dead worker's sessions wait for another. Default: 30"),
  'drain-seconds': createStringFlag('seconds', 'How long work may take to finish after SIGTERM. Default: 25'),
} as const satisfies Record<string, FlagSpec>;

export type FlagName = keyof typeof FLAGS;

type ValueOf<Spec> = Spec extends { multiple: true } ? string[] : Spec extends { type: 'boolean' } ? boolean : string;

export type Flags = { [Name in FlagName]?: ValueOf<(typeof FLAGS)[Name]> };

export function getFlagSpec(name: FlagName): FlagSpec {
  return FLAGS[name];
}

/** An invalid command line. It does not extend `SdkError`, so that reporting it does not load the SDK. */
export class UsageError extends Error {
  readonly code = 'INPUT_INVALID';
}

export const DEFAULT_LIMIT = 50;

const RANGES = {
  port: [0, 65_535],
  limit: [1, 1e9],
  concurrency: [1, 1e6],
  'tenant-concurrency': [1, 1e6],
  'lease-seconds': [1, 86_400],
  'drain-seconds': [0, 86_400],
} as const;

export function parseIntegerFlag(flags: Flags, name: keyof typeof RANGES): number | undefined {
  const rawValue = flags[name];
  if (rawValue === undefined) return undefined;
  const [minimum, maximum] = RANGES[name];
  if (/^\d+$/.test(rawValue) && Number(rawValue) >= minimum && Number(rawValue) <= maximum) return Number(rawValue);
  throw new UsageError(`--${name} must be an integer from ${minimum} to ${maximum}; received "${rawValue}".`);
}

const JSON_EXAMPLES = {
  payload: `'{"amount":5}' or '"text"'`,
  'rate-limits': `'[{"provider":"anthropic","tokensPerMinute":400000}]'`,
};

export function parseJsonFlag(flags: Flags, name: keyof typeof JSON_EXAMPLES): JsonValue | undefined {
  const rawValue = flags[name];
  try {
    return rawValue === undefined ? undefined : JSON.parse(rawValue);
  } catch {
    const received = JSON.stringify(rawValue?.slice(0, 100));
    throw new UsageError(`--${name} must be JSON, such as ${JSON_EXAMPLES[name]}; received ${received}.`);
  }
}
