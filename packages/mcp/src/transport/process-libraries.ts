import { importCommonJs } from '@longhaul/core/internal';
import type spawn from 'cross-spawn';

export interface ProcessLibraries {
  spawn: typeof spawn;
  getDefaultEnvironment: () => Record<string, string>;
}

const OWNER = '@longhaul/mcp';

/** Loads the packages that start a stdio server. */
export async function loadProcessLibraries(): Promise<ProcessLibraries> {
  const crossSpawn = await importCommonJs(OWNER, 'cross-spawn', () => import('cross-spawn'), import.meta.url);
  const { getDefaultEnvironment } = await importCommonJs(
    OWNER,
    '@modelcontextprotocol/sdk/client/stdio.js',
    () => import('@modelcontextprotocol/sdk/client/stdio.js'),
    import.meta.url,
  );
  return { spawn: crossSpawn.default, getDefaultEnvironment };
}
