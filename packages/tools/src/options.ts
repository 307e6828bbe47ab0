import { createCallbackSchema, type InferOptions, createOptionsSchema } from '@longhaul/core/internal';
import * as v from 'valibot';
import { sandboxSettings } from './shell/sandbox.ts';
import { webFetchPolicy } from './web/host-policy.ts';
import type { WebSearchFunction } from './web/web-search-tool.ts';
import { absolutePaths } from './workspace/workspace.ts';

export const localToolsOptions = createOptionsSchema({
  /** The hosts that `WebFetch` may connect to. Default: any public address. */
  webFetch: v.optional(webFetchPolicy),
  /** Implements `WebSearch`. Default: the tool is not offered. */
  webSearch: v.optional(createCallbackSchema<WebSearchFunction>()),
  /** Confines `Bash`. Default: off. */
  sandbox: v.optional(sandboxSettings),
  /** Absolute directories that must contain every path, whatever roots a context names. Default: no restriction. */
  confineTo: v.optional(absolutePaths),
  /** Absolute directories that are inaccessible even inside the roots, such as a store's. Default: none. */
  exclude: v.optional(absolutePaths),
});

/** The options of `localTools`. */
export type LocalToolsOptions = InferOptions<typeof localToolsOptions>;
