import * as v from 'valibot';
import { type InferOptions, createOptionsSchema } from '../base/parse-options.ts';
import { jsonObject, strings } from './value-schemas.ts';

export const runtimeContext = createOptionsSchema({
  id: v.optional(v.string()),
  capabilities: v.optional(
    createOptionsSchema({
      /** Absolute directories that the file tools are confined to. `cwd` defaults to the first. */
      filesystem: v.optional(createOptionsSchema({ roots: strings, cwd: v.optional(v.string()) })),
      /** Passed to tools, and not used by Longhaul. */
      browser: v.optional(createOptionsSchema({ pageId: v.optional(v.string()), tabId: v.optional(v.string()) })),
      /** Restricts `WebFetch` to these domains and their subdomains. */
      network: v.optional(createOptionsSchema({ allowDomains: v.optional(strings) })),
    }),
  ),
  environment: v.optional(v.record(v.string(), v.string())),
  metadata: v.optional(jsonObject),
});

/** The resources that tools may access. No value is inherited from the process. */
export type RuntimeContext = InferOptions<typeof runtimeContext>;

/** Merges `patch` over `base`. Each capability is replaced whole; environment and metadata merge by key. */
export function mergeContext(base: RuntimeContext, patch: RuntimeContext | undefined): RuntimeContext {
  if (!patch) return base;
  const merged = { ...base, ...patch };
  if (base.capabilities) merged.capabilities = { ...base.capabilities, ...patch.capabilities };
  if (base.environment) merged.environment = { ...base.environment, ...patch.environment };
  if (base.metadata) merged.metadata = { ...base.metadata, ...patch.metadata };
  return merged;
}
