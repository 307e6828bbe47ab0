import { SdkError } from '@longhaul/core';
import { isJsonObject, MAX_TIMER_MS } from '@longhaul/core/internal';

type Entry = Record<string, unknown>;

/** Other clients' names for Longhaul's options. */
const KEY_ALIASES = new Map([
  ['serverUrl', 'url'],
  ['httpUrl', 'url'],
  ['baseUrl', 'url'],
  ['uri', 'url'],
  ['transport', 'type'],
  ['transportType', 'type'],
  ['cmd', 'command'],
  ['environment', 'env'],
  ['envs', 'env'],
  ['http_headers', 'headers'],
  ['workingDirectory', 'cwd'],
  ['working_directory', 'cwd'],
]);
const TYPE_ALIASES = new Map([
  ['local', 'stdio'],
  ['streamablehttp', 'http'],
  ['remote', undefined],
]);
export const TIMEOUT_KEYS = new Map([
  ['tool_timeout_sec', ['toolTimeoutMs', 'idleTimeoutMs']],
  ['timeout', ['toolTimeoutMs', 'idleTimeoutMs']],
  ['startup_timeout_sec', ['connectTimeoutMs']],
]);
/** Keys that change how another client starts or reaches the server, so it would not work without them. */
export const CONNECTION_KEY =
  /auth|token|secret|credential|password|key$|header|env|arg|tls|ssl|cert|proxy|shell|user$/i;
const COMMENT_KEY = /^([_$#]|\/\/|x-)/;
const DESCRIPTIVE_KEY = new RegExp(
  '^(id|(display|server)?name|title|label|(short|long)?description|summary|comments?|notes?|icons?|iconurl|iconpath|logo' +
    '|version|authors?|publisher|vendor|maintainers?|license|homepage|website(url)?|repo(sitory)?(url)?|source(url)?' +
    '|doc(s|umentation)(url)?|categor(y|ies)|tags|keywords|examples?|meta(data)?|gallery|official|featured)$',
);
const SECURITY_KEY =
  /allow|approv|trust|permi(t|ssion)|deny|denied|block|(white|black)list|include|exclude|restrict|sandbox|read_?only|polic|confirm|tools$|^disabled./i;

/** Whether `key` holds a comment or a description, which has no effect in any client. */
export function isDescriptiveKey(key: string): boolean {
  return COMMENT_KEY.test(key) || DESCRIPTIVE_KEY.test(key.replace(/[_-]/g, '').toLowerCase());
}

/** Throws if `key` grants or restricts access in another client, because ignoring it would change what may run. */
export function assertNoSecuritySetting(subject: string, key: string, value: unknown): void {
  if (!SECURITY_KEY.test(key) || isNeutralSetting(key, value)) return;
  throw new SdkError(
    'CONFIG_INVALID',
    `${subject}: "${key}" cannot grant permissions or restrict tools. Remove it, and use the agent's "allowedTools", "disallowedTools" or "permissionHandler".`,
  );
}

/** Whether `value` of the security setting `key` matches Longhaul's default behavior. */
function isNeutralSetting(key: string, value: unknown): boolean {
  const isAllowList = /^(tools|(include|enabled|allowed)_?tools)$/i.test(key);
  if (!Array.isArray(value)) return value === false;
  if (!isAllowList) return value.length === 0;
  // A catalog describes a server's tools as a list of objects.
  return value.includes('*') || (key === 'tools' && value.length > 0 && value.every(isJsonObject));
}

/** Rewrites an entry of another client's config with Longhaul's keys, and omits the keys that have no effect. */
export function translateEntry(subject: string, given: Entry, ownKeys: readonly string[]): Entry {
  const entry: Entry = {};
  const { enabled, ...rest } = given;
  for (const [key, value] of Object.entries(rest)) {
    if (value === null || value === undefined) continue;
    if (ownKeys.includes(key)) entry[key] = value;
    else if (KEY_ALIASES.has(key)) entry[KEY_ALIASES.get(key) ?? key] ??= value;
    else if (isDescriptiveKey(key)) continue;
    else if (SECURITY_KEY.test(key)) assertNoSecuritySetting(subject, key, value);
    else entry[key] = value;
  }
  if (typeof entry.type === 'string') {
    const type = entry.type.replace(/[\s_-]/g, '').toLowerCase();
    entry.type = TYPE_ALIASES.has(type) ? TYPE_ALIASES.get(type) : type;
  }
  if (Array.isArray(entry.command)) {
    const [command, ...args] = entry.command;
    Object.assign(entry, { command, args: args.concat(entry.args ?? []) });
  }
  if (entry.oauth === false) delete entry.oauth;
  if (enabled === false) entry.disabled = true;
  else if (enabled !== undefined && enabled !== null && enabled !== true) entry.enabled = enabled;
  for (const [key, optionNames] of TIMEOUT_KEYS) {
    const value = Number(entry[key]);
    // An invalid value stays in the entry, and makes it unusable.
    if (!(value >= 0)) continue;
    delete entry[key];
    const timeoutMs = Math.min(Math.ceil(isInSeconds(key, value) ? value * 1_000 : value), MAX_TIMER_MS);
    for (const name of optionNames) if (timeoutMs > 0) entry[name] ??= timeoutMs;
  }
  return entry;
}

/** Cline and Roo Code write `timeout` in seconds, up to 3,600. Claude Code and Gemini CLI write milliseconds. */
function isInSeconds(key: string, value: number): boolean {
  return key !== 'timeout' || value < 1_000 || (value <= 3_600 && value % 500 !== 0);
}
