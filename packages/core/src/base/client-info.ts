import manifest from '../../package.json' with { type: 'json' };

/** How Longhaul identifies itself to model, MCP and web servers. */
export const CLIENT_INFO = { name: 'longhaul', version: manifest.version };
export const USER_AGENT = `${CLIENT_INFO.name}/${CLIENT_INFO.version}`;
