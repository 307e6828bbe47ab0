import * as v from 'valibot';
import type { Awaitable, JsonObject } from '../base/json.ts';
import { createPortSchema, createOptionsSchema, createArraySchema } from '../base/parse-options.ts';
import type { ModelProvider } from './provider.ts';
import type { ToolSource } from './tool-source.ts';
import { nonEmptyString } from './value-schemas.ts';

/** The session that `resolveSession` is called for. */
export interface ResolveSessionInput {
  sessionId: string;
  tenantId: string | undefined;
  /** The session's metadata, or an empty object. */
  metadata: JsonObject;
  /** Aborts at the timeout, and when the session is released. */
  signal: AbortSignal;
}

/** The settings of one session. An absent field defaults to the agent's option. */
export interface SessionResolution<Dependencies = unknown> {
  systemPrompt?: string;
  provider?: ModelProvider;
  model?: string;
  /** Additional tool sources. They supply tools through `discover`, and are released with the session, never closed. */
  toolSources?: readonly ToolSource[];
  /** Passed to the tools, hooks, guardrails and handlers of the session and its subagents. Never stored. */
  dependencies?: Dependencies;
}

export type ResolveSession<Dependencies = unknown> = (
  input: ResolveSessionInput,
) => Awaitable<SessionResolution<Dependencies>>;

const discoveringSource = v.custom<ToolSource>(
  (value) => v.is(v.object({ name: nonEmptyString, tools: v.optional(v.undefined()) }), value),
  'must be a ToolSource with a "name" and without "tools".',
);

export const sessionResolution = createOptionsSchema({
  systemPrompt: v.optional(v.string()),
  provider: v.optional(createPortSchema<ModelProvider>('a ModelProvider', 'generate')),
  model: v.optional(nonEmptyString),
  toolSources: v.optional(createArraySchema(discoveringSource)),
  dependencies: v.optional(v.unknown()),
});
