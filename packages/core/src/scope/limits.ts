import { SdkError } from '../base/errors.ts';
import type { AgentOptions } from '../contracts/agent-options.ts';
import type { LimitBreach, RunLimits } from '../contracts/limits.ts';
import { addUsage, type Usage } from '../contracts/usage.ts';
import { getUnreportedUsage } from '../log/subagent-commands.ts';
import type { RequestState } from '../state/state.ts';
import type { SessionScope } from './session-scope.ts';

const DEFAULT_MAX_TURNS = 200;

const TOKEN_LIMITS = [
  ['maxInputTokens', 'inputTokens'],
  ['maxOutputTokens', 'outputTokens'],
  ['maxTotalTokens', 'totalTokens'],
  ['maxCostUsd', 'costUsd'],
] as const;

/** A request, with the session that it belongs to. */
interface BudgetOwner {
  session: SessionScope;
  request: RequestState;
}

/**
 * Returns the lowest value of each limit among the agent's limits and `requestLimits`. The `maxTurns` argument
 * replaces `options.maxTurns`.
 */
export function resolveLimits(
  options: AgentOptions,
  maxTurns = options.maxTurns,
  ...requestLimits: (RunLimits | undefined)[]
): RunLimits & { maxTurns: number } {
  const lowest: Record<string, number> = {};
  for (const limits of [options.limits, { maxTurns: options.turnPolicy?.maxTurns }, { maxTurns }, ...requestLimits]) {
    for (const name in limits) {
      const value = limits[name as keyof typeof limits];
      if (value !== undefined) lowest[name] = Math.min(value, lowest[name] ?? value);
    }
  }
  return Object.assign(lowest, { maxTurns: lowest.maxTurns ?? DEFAULT_MAX_TURNS });
}

export function getRequestLimits(
  { agent, log }: SessionScope,
  { input }: RequestState,
): RunLimits & { maxTurns: number } {
  return resolveLimits(agent.options, input.settings?.maxTurns ?? log.state.settings.maxTurns, input.settings?.limits);
}

/** Returns `request` and the requests of its ancestor sessions, omitting those that set no limit. */
function getBudgetOwners(session: SessionScope, request: RequestState): BudgetOwner[] {
  const owners: BudgetOwner[] = [{ session, request }];
  for (let { parent } = session; parent; parent = parent.session.parent) owners.push(parent);
  return owners.filter(hasLimits);
}

function hasLimits({ session, request }: BudgetOwner): boolean {
  const { limits, tokenBudget } = session.agent.options;
  return Boolean(limits ?? tokenBudget ?? request.input.settings?.limits);
}

export function hasCostLimit(scope: SessionScope, state: RequestState): boolean {
  return getBudgetOwners(scope, state).some(({ session, request }) => {
    const maxCostUsd = getRequestLimits(session, request).maxCostUsd ?? session.agent.options.tokenBudget?.maxCostUsd;
    return maxCostUsd !== undefined;
  });
}

/** Throws `RUN_LIMIT_EXCEEDED` if a limit is exceeded or, `before` a model call, if a token limit is exhausted. */
export function assertWithinLimits(scope: SessionScope, state: RequestState, moment: 'before' | 'after'): void {
  for (const owner of getBudgetOwners(scope, state)) {
    const breach = findBreach(owner, moment);
    if (breach) throw recordBreach(scope, breach);
  }
}

function findBreach({ session, request }: BudgetOwner, moment: 'before' | 'after'): LimitBreach | undefined {
  const limits = getRequestLimits(session, request);
  const unreported = sumUnreportedUsage(session);
  const budgets = [
    ['request', limits, request.spent],
    ['session', session.agent.options.tokenBudget, session.log.state.spent],
  ] as const;
  for (const [scope, maximums, spent] of budgets) {
    const total = addUsage(spent, unreported.usage);
    for (const [limit, counter] of TOKEN_LIMITS) {
      const maximum = maximums?.[limit] ?? Infinity;
      const observed = total[counter] ?? 0;
      if (moment === 'before' ? observed >= maximum : observed > maximum) return { limit, scope, maximum, observed };
    }
  }
  const counters = [
    ['maxToolCalls', request.calls.length + request.subagentCalls + unreported.toolCalls],
    ['maxWallTimeMs', request.workedMs],
  ] as const;
  for (const [limit, observed] of counters) {
    const maximum = limits[limit] ?? Infinity;
    if (observed > maximum) return { limit, scope: 'request', maximum, observed };
  }
  return undefined;
}

/**
 * Sums the usage that open subagents have not yet reported to `session`, so that parent and subagents share one budget.
 */
function sumUnreportedUsage(session: SessionScope): { usage: Usage; toolCalls: number } {
  let total = { usage: {}, toolCalls: 0 };
  for (const [subagentId, child] of session.children) {
    const subagent = session.log.state.activeSubagents.get(subagentId);
    if (!subagent) continue;
    for (const { usage, toolCalls } of [
      getUnreportedUsage(subagent, child.log.state, 'spent'),
      sumUnreportedUsage(child),
    ]) {
      total = { usage: addUsage(total.usage, usage), toolCalls: total.toolCalls + toolCalls };
    }
  }
  return total;
}

function recordBreach({ log }: SessionScope, breach: LimitBreach): SdkError {
  const { limit, scope, maximum, observed } = breach;
  log.recordEvent('limit_exceeded', breach);
  return new SdkError(
    'RUN_LIMIT_EXCEEDED',
    `The ${scope} reached ${limit}: ${observed}, against a limit of ${maximum}.`,
  );
}

/** Calls `onExceeded` if the request reaches `maxWallTimeMs` before the returned function cancels the timer. */
export function watchWallTime(
  session: SessionScope,
  request: RequestState,
  onExceeded: (error: SdkError) => void,
): (() => void) | undefined {
  if (!hasLimits({ session, request })) return undefined;
  const maximum = getRequestLimits(session, request).maxWallTimeMs;
  if (maximum === undefined) return undefined;
  return session.agent.clock.setTimer(Math.max(0, maximum - request.workedMs), () => {
    if (request.ending || session.log.failure) return;
    onExceeded(recordBreach(session, { limit: 'maxWallTimeMs', scope: 'request', maximum, observed: maximum }));
  });
}
