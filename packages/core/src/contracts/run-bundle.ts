import type { GuardrailStage } from './guardrail.ts';
import type { JsonObject } from '../base/json.ts';
import type { SideEffect, ToolKind } from './permissions.ts';

/** What an agent does with an unfinished request that another definition started. */
export type DefinitionChangePolicy = 'refuse' | 'compatible' | 'adopt';

/** The parts of an agent that decide what a request does. The fingerprint is their digest. */
export interface DefinitionSnapshot {
  agent: { id?: string; revision?: string };
  model: { provider: string; name: string };
  /** The digest of the system prompt. */
  systemPrompt?: string;
  /** The tools, by name. `description` and `schema` are digests. */
  tools: Record<string, { kind: ToolKind; sideEffect: SideEffect; description: string; schema: string }>;
  /** The digest of each subagent's definition, by name. */
  subagents: Record<string, string>;
  guardrails: { name: string; stage: GuardrailStage; revision?: string }[];
  /** The settings of each tool source, by name: Skills, the sandbox, MCP servers. */
  sources: Record<string, JsonObject>;
  /** The digest of the output schema. */
  outputFormat?: string;
}
