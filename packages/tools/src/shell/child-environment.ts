import { findUrlCredentials, isCredentialName } from '@longhaul/core/internal';

// Git fails if only some `GIT_CONFIG_*` variables are set, so they are all removed together.
const CREDENTIAL_NAME = /^(?:ANTHROPIC|OPENAI|AZURE_OPENAI)_|^GIT_CONFIG_(?:COUNT|KEY_|VALUE_|PARAMETERS)/i;
const KEY_VALUE = /^sk-[\w-]{16}|PRIVATE KEY-----/i;

/** Returns `process.env` without credentials, overridden by the `granted` variables. */
export function createChildEnvironment(granted: Record<string, string> | undefined): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name, value = '']) => !isCredential(name, value));
  return { ...Object.fromEntries(inherited), ...granted };
}

function isCredential(name: string, value: string): boolean {
  return (
    CREDENTIAL_NAME.test(name) ||
    isCredentialName(name) ||
    KEY_VALUE.test(value) ||
    findUrlCredentials(value).length > 0
  );
}
