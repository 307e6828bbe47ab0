export { localTools } from './local-tools.ts';
export type { LocalToolsOptions } from './options.ts';
export type { SandboxSettings } from './shell/sandbox.ts';
export type { WebFetchSecurityPolicy } from './web/host-policy.ts';
export type { WebSearchFunction, WebSearchResult } from './web/web-search-tool.ts';
