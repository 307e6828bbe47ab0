import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';
import type { Guardrail } from '../contracts/guardrail.ts';
import { isJsonObject, type JsonObject } from '../base/json.ts';
import type { DefinitionSnapshot } from '../contracts/run-bundle.ts';
import type { ToolSource } from '../contracts/tool-source.ts';
import type { ToolDefinition } from '../contracts/tool.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';

/** Returns the SHA-256 of the canonical JSON of `value`, so key order does not matter. */
export function computeDigest(value: unknown): string {
  return `sha256:${createHash('sha256')
    .update(stringify(value) ?? '')
    .digest('hex')}`;
}

// Every session stores its agent's definition, so these digests are truncated to 64 bits, enough to detect a change.
const computeShortDigest = (value: unknown): string => computeDigest(value).slice(0, 'sha256:'.length + 16);

/** Pairs each source with a unique key: its name, or `name#2`, `name#3` and so on for a repeated name. */
export function indexSourcesByKey(sources: readonly ToolSource[]): [key: string, source: ToolSource][] {
  // The session's own instructions are logged under the keys `subagents` and `deferred`.
  const counts = new Map([
    ['subagents', 1],
    ['deferred', 1],
  ]);
  return sources.map((source) => {
    const count = (counts.get(source.name) ?? 0) + 1;
    counts.set(source.name, count);
    return [count === 1 ? source.name : `${source.name}#${count}`, source];
  });
}

export function describeGuardrails(guardrails: readonly Guardrail[] = []): DefinitionSnapshot['guardrails'] {
  return guardrails.map(({ name, stage, revision }) => ({ name, stage, revision }));
}

export function describeDefinition(
  options: AgentOptions,
  tools: readonly ToolDefinition[],
  outputSchema: JsonObject | undefined,
): DefinitionSnapshot {
  const described: DefinitionSnapshot = {
    agent: { id: options.id, revision: options.revision },
    model: { provider: options.provider.id, name: options.model },
    systemPrompt: options.systemPrompt ? computeDigest(options.systemPrompt) : undefined,
    tools: Object.fromEntries(
      tools.map(({ name, kind, sideEffect, description, inputSchema }) => [
        name,
        { kind, sideEffect, description: computeShortDigest(description), schema: computeShortDigest(inputSchema) },
      ]),
    ),
    subagents: Object.fromEntries(
      Object.entries(options.agents ?? {}).map(([name, each]) => [name, computeShortDigest(each)]),
    ),
    guardrails: describeGuardrails(options.guardrails),
    sources: Object.fromEntries(
      indexSourcesByKey(options.toolSources ?? []).map(([key, { settings = {} }]) => [key, settings]),
    ),
    outputFormat: outputSchema && computeShortDigest(outputSchema),
  };
  return JSON.parse(JSON.stringify(described));
}

/** Returns one line for each field that differs, such as `tools.refund.schema: "sha256:…" → "sha256:…"`. */
export function describeChanges(before: unknown, after: unknown, path = ''): string[] {
  if (stringify(before) === stringify(after)) return [];
  if (before === undefined) return [`${path}: added${isJsonObject(after) ? '' : ` ${stringify(after)}`}`];
  if (after === undefined) return [`${path}: removed`];
  if (!isJsonObject(before) || !isJsonObject(after)) return [`${path}: ${stringify(before)} → ${stringify(after)}`];
  const keys = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return keys.flatMap((key) => describeChanges(before[key], after[key], path ? `${path}.${key}` : key));
}
