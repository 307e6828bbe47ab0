import type { JsonObject } from '../base/json.ts';
import type { RunLimits } from '../contracts/limits.ts';
import type { PermissionMode } from '../contracts/permissions.ts';
import type { DefinitionSnapshot } from '../contracts/run-bundle.ts';
import { deepFreeze } from '../base/deep-freeze.ts';
import { toStorableCopy } from '../base/json-serialization.ts';
import { resolveLimits } from '../scope/limits.ts';
import type { RequestOptions } from '../contracts/request-options.ts';
import { type Agent, getAgentInternals } from './agent.ts';
import { describeChanges, describeGuardrails, computeDigest } from '../definition/fingerprint.ts';

/** An agent's definition and settings, as frozen plain data with secrets redacted. */
export interface RunBundleSnapshot extends DefinitionSnapshot {
  schemaVersion: 1;
  /** The digest of every other field. */
  digest: string;
  /** The digest of the definition alone. An unfinished request resumes only under the same fingerprint. */
  fingerprint: string;
  /** The directories in which Skills are discovered. A bundle does not read the Skill files. */
  skills: { roots: string[] };
  permissionMode: PermissionMode;
  limits: RunLimits;
  storage: { kind: string; persistent: boolean; fenced: boolean };
  config?: JsonObject;
}

export interface RunBundleInput {
  agent: Agent;
  /** The host's own settings, to be recorded with the agent's. */
  config?: JsonObject;
  /** The options of one run: its limits and guardrails are merged with the agent's. */
  run?: RequestOptions;
}

/** Describes an agent without reading a store, the network or the environment. */
export function snapshotRunBundle({ agent, config, run = {} }: RunBundleInput): RunBundleSnapshot {
  const { options, definition, fingerprint, journal, redactor, tools } = getAgentInternals(agent).runtime;
  const roots = options.defaultContext?.capabilities?.filesystem?.roots ?? [];
  const fields: Omit<RunBundleSnapshot, 'digest'> = {
    schemaVersion: 1,
    fingerprint,
    ...definition,
    guardrails: [...definition.guardrails, ...describeGuardrails(run.guardrails)],
    skills: { roots: tools.some((tool) => tool.loadsSkills) ? roots : [] },
    permissionMode: options.permissionMode ?? 'default',
    limits: resolveLimits(options, run.maxTurns, run.limits, { maxTurns: run.turnPolicy?.maxTurns }),
    storage: { kind: journal.kind, persistent: journal.persistent, fenced: journal.fenced },
    config,
  };
  const safe = redactor.redact(toStorableCopy(fields, 'The run bundle'));
  return deepFreeze({ ...safe, digest: computeDigest(safe) });
}

/** Returns one line for each field that differs between two bundles. */
export function diffRunBundles(before: RunBundleSnapshot, after: RunBundleSnapshot): string[] {
  const derived = { digest: '', fingerprint: '' };
  return describeChanges({ ...before, ...derived }, { ...after, ...derived });
}
