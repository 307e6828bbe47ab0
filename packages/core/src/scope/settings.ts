import type { PermissionMode, PermissionRule } from '../contracts/permissions.ts';
import { mergeContext, type RuntimeContext } from '../contracts/runtime-context.ts';
import { findEnvironmentSecrets } from '../base/credentials.ts';
import type { ToolEffect } from '../contracts/tool.ts';
import { deepFreeze } from '../base/deep-freeze.ts';
import { getRuntimePatches } from '../state/queries.ts';
import type { ToolFilter } from '../definition/tool-filter.ts';
import type { SessionScope } from './session-scope.ts';

// Effective settings. Precedence, lowest first: agent options, session setters, request options, tool patches.

export function getDefaultContext({ agent, log, environment }: SessionScope): RuntimeContext {
  const own = log.state.settings.defaultContext;
  if (!own) return agent.options.defaultContext ?? {};
  return environment ? { ...own, environment } : own;
}

/** Replaces the session's default environment, which is never logged, and redacts its credentials from now on. */
export function setSessionEnvironment(session: SessionScope, environment: RuntimeContext['environment']): void {
  session.environment = environment;
  session.log.secrets.addSecrets(findEnvironmentSecrets(environment));
}

/** Removes from a patch the variables that only repeat the default environment, so that they are not logged. */
export function omitDefaultEnvironment(session: SessionScope, effect: ToolEffect): ToolEffect {
  const defaults = getDefaultContext(session).environment;
  const current = getCurrentContext(session).environment;
  const omitDefaults = <Patch extends Pick<RuntimeContext, 'environment'>>(patch: Patch): Patch => {
    if (!patch.environment) return patch;
    const changed = Object.entries(patch.environment).filter(
      ([name, value]) => value !== defaults?.[name] || value !== current?.[name],
    );
    return { ...patch, environment: Object.fromEntries(changed) };
  };
  if (effect.type === 'runtimePatch') return { ...effect, patch: omitDefaults(effect.patch) };
  if (effect.type !== 'contextPatch') return effect;
  return { ...effect, patch: { ...effect.patch, context: omitDefaults(effect.patch.context) } };
}

/** `owner` is the call or the request whose `context` option applies. */
export function getCurrentContext(
  session: SessionScope,
  owner = session.deferredCall ?? session.log.state.request,
): RuntimeContext {
  let context = session.parent?.context ?? mergeContext(getDefaultContext(session), owner?.context);
  for (const { effect } of session.log.state.patches) {
    const { environment } = effect.type === 'runtimePatch' ? effect.patch : effect.patch.context;
    // A subagent never has more permissions than its parent, so its tools cannot patch `capabilities`.
    const patch = effect.type === 'contextPatch' ? effect.patch.context : environment && { environment };
    context = mergeContext(context, session.parent && patch ? { ...patch, capabilities: context.capabilities } : patch);
  }
  return deepFreeze(context);
}

export function getCurrentModel({ agent, log: { state } }: SessionScope): string {
  return (
    getRuntimePatches(state).findLast((patch) => patch.model)?.model ??
    state.request?.input.settings?.model ??
    state.settings.model ??
    agent.options.model
  );
}

export function getCurrentMode({ agent, log: { state }, parent }: SessionScope): PermissionMode {
  if (parent) return getCurrentMode(parent.session);
  const patched = getRuntimePatches(state).findLast((patch) => patch.permissionMode)?.permissionMode;
  return patched ?? state.settings.permissionMode ?? agent.options.permissionMode ?? 'default';
}

export function getCurrentRules({ agent, log, parent }: SessionScope, behavior: 'allow' | 'deny'): PermissionRule[] {
  const inherited = parent
    ? getCurrentRules(parent.session, behavior)
    : (agent.options.permissionRules?.[behavior] ?? []);
  if (!parent) return [...inherited, ...log.state.rules[behavior]];
  if (behavior === 'allow') return [...inherited];
  // A scoped entry in a subagent's `disallowedTools`, such as `Bash(rm:*)`, is a deny rule.
  const scoped = agent.options.disallowedTools?.filter((entry) => entry.endsWith(')')) ?? [];
  return [...inherited, ...scoped.map((toolName) => ({ toolName })), ...log.state.rules.deny];
}

/** Returns the name filters of the session, its ancestors and its patches. A tool must pass all of them. */
export function getNameFilters({ agent, log, parent }: SessionScope): ToolFilter[] {
  return [...(parent ? getNameFilters(parent.session) : []), agent.options, ...getRuntimePatches(log.state)];
}
