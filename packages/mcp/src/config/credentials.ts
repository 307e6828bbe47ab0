import { findSettingCredentials, findUrlCredentials, getTokenVariants } from '@longhaul/core/internal';
import type { ServerSettings } from './parse-entry.ts';

// Lower than the agent's minimum secret length, because a server's error message may quote a short credential.
const MIN_CREDENTIAL_CHARS = 8;
const PUBLIC_SETTING_NAME = /(file|path|dir|url|uri|author)$/i;
const PUBLIC_HEADER_NAME = /^(accept.*|content-type|user-agent|origin|.*version)$/i;

export function findCredentials(settings: ServerSettings): string[] {
  const credentials =
    'url' in settings
      ? [...findUrlCredentials(settings.url), ...Object.entries(settings.headers).flatMap(findInHeader)]
      : [...Object.entries(settings.env), ...pairArgumentsWithFlags(settings.args)].flatMap(findInSetting);
  return [...new Set(credentials)].filter((credential) => credential.length >= MIN_CREDENTIAL_CHARS);
}

function findInHeader([name, value]: [string, string]): string[] {
  return PUBLIC_HEADER_NAME.test(name) ? [] : getTokenVariants(value);
}

function findInSetting([name, value]: [string, string]): string[] {
  // `mcp-remote` and similar proxies take `--header "Name: value"`.
  const [, headerName, headerValue] = (/^(-H|--headers?)$/.test(name) && /^([\w-]+):\s*(.+)$/s.exec(value)) || [];
  if (headerName !== undefined && headerValue !== undefined) return findInHeader([headerName, headerValue]);
  return PUBLIC_SETTING_NAME.test(name) ? findUrlCredentials(value) : findSettingCredentials([name, value]);
}

/** Returns `[name, value]` for each argument. The name comes from `name=value` or `--name value`, or is empty. */
function pairArgumentsWithFlags(args: string[]): [string, string][] {
  return args.map((arg, index) => {
    const [, name, value] = /^([\w-]+)=(.*)$/s.exec(arg) ?? [];
    if (name !== undefined && value !== undefined) return [name, value];
    const previous = args[index - 1] ?? '';
    return [/^-[\w-]+$/.test(previous) && !arg.startsWith('-') ? previous : '', arg];
  });
}
