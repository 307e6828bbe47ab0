import type { ErrorCode } from '../base/error-codes.ts';
import type { SessionEvent, SessionSnapshot } from '../contracts/gateway.ts';
import type { Usage } from '../contracts/usage.ts';
import type { Failure } from './http-errors.ts';
import type { ThreadCommand } from './thread-commands.ts';
import { isWaitingForRetry } from '../state/waits.ts';

type ResultEvent = Extract<SessionEvent, { type: 'result' }>;

/** Why the session is not running. */
export type IdleReason =
  | ({ type: 'result' } & Pick<ResultEvent, 'output' | 'stopReason' | 'pendingDecisions' | 'waits'>)
  | ({ type: 'error'; blocked: boolean } & Failure);

const TOKEN_FIELDS = ['inputTokens', 'outputTokens', 'totalTokens', 'cacheReadTokens', 'cacheWriteTokens'] as const;

export type TokenCounts = Pick<Usage, (typeof TOKEN_FIELDS)[number]>;

const BLOCKING_CODES = new Set<ErrorCode>([
  'DURABLE_SESSION_RECOVERY_REQUIRED',
  'DURABLE_TOOL_DIVERGED',
  'AGENT_DEFINITION_CHANGED',
  'REQUEST_POLICY_MISSING',
  'SESSION_RESOLUTION_FAILED',
]);

/** Decides when a streamed response ends: its commands are acknowledged, and the session has stopped running. */
export class ResponseProgress {
  #unacknowledged: ThreadCommand[];
  #idleReason: IdleReason | undefined;
  readonly #pendingInputIds: Set<string>;
  readonly #initialUsage: Usage;
  readonly #initialRequestId: string | undefined;
  readonly #usageByRequest = new Map<string, Usage>();

  /** `sent` are the commands that were stored after `snapshot`. */
  constructor(snapshot: SessionSnapshot, sent: ThreadCommand[]) {
    this.#unacknowledged = sent;
    this.#idleReason = getIdleReason(snapshot);
    this.#pendingInputIds = new Set(snapshot.pendingInputs.map(({ inputId }) => inputId));
    this.#initialUsage = snapshot.requestUsage ?? {};
    this.#initialRequestId = snapshot.requestId;
  }

  /** Defined when the response should end. */
  get ending(): IdleReason | undefined {
    const reason = this.#idleReason;
    if (this.#unacknowledged.length > 0) return undefined;
    // An input that arrived too late to steer starts a new request, which the same response streams.
    return reason?.type === 'result' && this.isActive ? undefined : reason;
  }

  /** True if the session is running, or has a queued input that can start. */
  get isActive(): boolean {
    return !this.#idleReason || (this.#pendingInputIds.size > 0 && !this.hasPausedRequest);
  }

  /** True if a request is open, and is suspended, waiting or blocked. */
  get hasPausedRequest(): boolean {
    const reason = this.#idleReason;
    return reason?.type === 'error'
      ? reason.blocked
      : Boolean(reason?.pendingDecisions?.length || reason?.waits?.length);
  }

  /** Returns the tokens used since the snapshot, so that consecutive responses never count a model call twice. */
  getTokenCounts(): TokenCounts {
    const counts: TokenCounts = {};
    for (const [requestId, usage] of this.#usageByRequest) {
      const initial = requestId === this.#initialRequestId ? this.#initialUsage : {};
      for (const field of TOKEN_FIELDS) {
        if (usage[field] !== undefined) counts[field] = (counts[field] ?? 0) + usage[field] - (initial[field] ?? 0);
      }
    }
    return counts;
  }

  /** Returns the command of this response that `event` reports as ignored or rejected, if there is one. */
  applyEvent(event: SessionEvent): ThreadCommand | undefined {
    switch (event.type) {
      case 'request_start':
        this.#idleReason = undefined;
        break;
      case 'usage':
        this.#usageByRequest.set(event.requestId, event.usage);
        break;
      case 'result':
        this.#idleReason = event;
        break;
      case 'error':
        this.#idleReason = { ...event, blocked: event.blocked === true };
        break;
      case 'input_accepted': {
        const { inputId, requestId } = event.input;
        this.#acknowledgeCommand((command) => command.type === 'input' && command.inputId === inputId);
        this.#pendingInputIds.add(inputId);
        if (requestId || !this.hasPausedRequest) this.#idleReason = undefined;
        break;
      }
      case 'message':
        this.#pendingInputIds.delete(event.message.id);
        break;
      case 'input_dropped':
        this.#pendingInputIds.delete(event.inputId);
        break;
      case 'decision_resolved':
        this.#idleReason = undefined;
        this.#acknowledgeCommand(({ commandId }) => commandId === event.commandId);
        break;
      case 'command_ignored':
      case 'command_rejected':
        return this.#acknowledgeCommand(({ commandId }) => commandId === event.commandId);
      default:
    }
    return undefined;
  }

  #acknowledgeCommand(matches: (command: ThreadCommand) => boolean): ThreadCommand | undefined {
    const command = this.#unacknowledged.find(matches);
    this.#unacknowledged = this.#unacknowledged.filter((other) => other !== command);
    return command;
  }
}

/** True if a command's rejection means that the request needs an operator. */
export function isBlockingFailure({ code }: Failure): boolean {
  return BLOCKING_CODES.has(code);
}

function getIdleReason({
  status,
  error,
  lastError,
  pendingDecisions,
  pendingInputs,
  waits,
}: SessionSnapshot): IdleReason | undefined {
  if (status === 'running' || (status === 'idle' && pendingInputs.length > 0)) return undefined;
  if (isWaitingForRetry(waits ?? [], pendingDecisions.length)) return undefined;
  // Report `lastError`, so that a client that was disconnected during the failure does not assume success.
  const failure = error ?? lastError;
  return failure
    ? { type: 'error', ...failure, blocked: status === 'blocked' }
    : { type: 'result', pendingDecisions, waits };
}
