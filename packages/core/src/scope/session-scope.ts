import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { SessionAttributes } from '../contracts/tenancy.ts';
import type { AgentRuntime } from '../definition/runtime.ts';
import type { SessionLog } from '../log/session-log.ts';
import type { CallState, RequestState } from '../state/state.ts';
import type { Broadcaster } from '../views/broadcaster.ts';
import type { Observer } from '../views/observability/observer.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { PendingCallbacks } from './pending-callbacks.ts';
import type { RequestPolicy } from '../contracts/request-options.ts';
import type { TokenMeter } from './token-meter.ts';

/** What a subagent's session inherits from the session that started it. */
export interface ParentLink {
  session: SessionScope;
  /** The parent's request that started the subagent. */
  request: RequestState;
  /** The name of the subagent's definition. */
  agent: string;
  context: RuntimeContext;
  policy: RequestPolicy;
}

/** Applies the agent's `resolveSession` to a session. */
export interface Resolver {
  readonly isPending: boolean;
  /** Rejects with `SESSION_RESOLUTION_FAILED`. `attributes` are the caller's, which the log does not have yet. */
  resolveRuntime(scope: SessionScope, attributes?: SessionAttributes): Promise<void>;
  /** Logs the resolved prompt, model and MCP servers, if they differ from those that the session last ran with. */
  recordResolution(scope: SessionScope): void;
  /** Aborts the signal of a call in progress. Call it when the session is released. */
  cancelResolution(): void;
}

/** The data of a session that is open in this process: its definition, its log and its in-memory state. */
export interface SessionScope {
  /**
   * The agent's runtime. `resolver` replaces it once, so do not cache it across an await before the session has run.
   */
  agent: AgentRuntime;
  /** Set for a root session whose agent has `resolveSession`. */
  readonly resolver: Resolver | undefined;
  readonly log: SessionLog;
  readonly lifecycle: Lifecycle;
  readonly broadcaster: Broadcaster;
  /** Set if the agent has `observability`. */
  readonly observer: Observer | undefined;
  readonly meter: TokenMeter;
  readonly parent: ParentLink | undefined;
  /** The subagent sessions that are open in this process, by session id. */
  readonly children: Map<string, SessionScope>;
  /** The number of ancestors: 0 for a root session. */
  readonly depth: number;
  /** If true, a request finishes only after its background subagents, since the session is released with it. */
  readonly joinsSubagents: boolean;
  /** True if a worker runs the session or its root, so that a request can wait for a provider on a durable timer. */
  readonly isOnWorker: boolean;
  /** The `environment` passed to `setDefaultContext()`, which is never logged. */
  environment: RuntimeContext['environment'];
  /**
   * One of the deferred calls that are running, if any. Deferred calls keep the runtime context in which they were
   * made.
   */
  deferredCall?: CallState;
  /** Shared by the root session and all of its subagents. */
  readonly pendingCallbacks: PendingCallbacks;
}
