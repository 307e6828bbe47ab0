import { isJsonObject, parseOptions } from '@longhaul/core/internal';
import * as v from 'valibot';
import { assertNoSecuritySetting, isDescriptiveKey } from './foreign-keys.ts';

/** The keys, besides `mcpServers`, under which other clients' config files list their servers. */
const CONTAINER_KEYS = ['mcp_servers', 'servers', 'context_servers', 'mcp'];

const objectSchema = v.pipe(
  v.custom((value) => !Array.isArray(value), 'must be an object of servers by name.'),
  v.record(v.pipe(v.string(), v.regex(/^\P{Cc}{1,100}$/u, 'must have a name of 1 to 100 characters.')), v.unknown()),
);
const serverEntrySchema = v.union(
  ['command', 'url', 'serverUrl', 'httpUrl', 'type'].map((key) => v.object({ [key]: v.string() })),
);

/** Returns the entries of `mcpServers`, or of a whole config file, sorted by name for a stable prompt. */
export function listEntries(config: unknown): [name: string, entry: unknown][] {
  const entries = Object.entries(parseOptions(objectSchema, config, 'mcpServers'));
  const isFile = entries.every(([, value]) => !v.is(serverEntrySchema, value));
  const container = isFile ? entries.find(isContainer) : undefined;
  if (container) {
    for (const [key, value] of entries) assertNoSecuritySetting('mcpServers', key, value);
    return listEntries(container[1]);
  }
  return entries
    .filter(([name, value]) => isJsonObject(value) || !isDescriptiveKey(name))
    .sort(([left], [right]) => (left < right ? -1 : 1));
}

function isContainer([key, value]: [string, unknown]): boolean {
  if (key === 'mcpServers') return true;
  // Each of `CONTAINER_KEYS` is also a plausible server name, so the shape of `value` is checked.
  return CONTAINER_KEYS.includes(key) && isJsonObject(value) && Object.values(value).every(isJsonObject);
}
