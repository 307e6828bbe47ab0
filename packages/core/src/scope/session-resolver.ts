import { runWithDeadline } from '../base/async.ts';
import { getErrorMessage, SdkError } from '../base/errors.ts';
import { parseOptions } from '../base/parse-options.ts';
import { createSecretRedactor, type SecretRedactor } from '../base/redactor.ts';
import type { DurableEventData } from '../contracts/durable-events.ts';
import {
  type ResolveSession,
  type ResolveSessionInput,
  type SessionResolution,
  sessionResolution,
} from '../contracts/session-resolution.ts';
import type { SessionAttributes } from '../contracts/tenancy.ts';
import { computeDigest } from '../definition/fingerprint.ts';
import { applyResolution, createSecretLister } from '../definition/resolved-runtime.ts';
import { recordPromptChange } from '../log/prompt-change.ts';
import { planLabels } from '../log/tenancy.ts';
import type { Resolver, SessionScope } from './session-scope.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

/** Calls `resolveSession` for one open session, until it has succeeded once, and replaces the session's runtime. */
export class SessionResolver implements Resolver {
  /** Redacts the agent's secrets and the resolved credentials. */
  readonly redactor: SecretRedactor;
  readonly #resolveSession: ResolveSession;
  readonly #cancellation = new AbortController();
  #listSecrets: (() => string[]) | undefined;
  #attempt: Promise<void> | undefined;
  #resolution: SessionResolution | undefined;
  #isRecorded = false;

  constructor(resolveSession: ResolveSession, agentRedactor: SecretRedactor) {
    this.#resolveSession = resolveSession;
    this.redactor = createSecretRedactor(() => [...agentRedactor.secrets(), ...(this.#listSecrets?.() ?? [])]);
  }

  get isPending(): boolean {
    return this.#resolution === undefined;
  }

  resolveRuntime(scope: SessionScope, attributes: SessionAttributes = {}): Promise<void> {
    const { state } = scope.log;
    const { metadata = {} } = planLabels(state, attributes) ?? state.labels;
    const { tenantId } = state.identity ?? attributes;
    const input = { sessionId: state.sessionId, tenantId, metadata: structuredClone(metadata) };
    return (this.#attempt ??= this.#runAttempt(scope, input).catch((cause: unknown) => {
      this.#attempt = undefined;
      const message = `resolveSession() failed for session "${state.sessionId}": ${getErrorMessage(cause)}`;
      throw new SdkError('SESSION_RESOLUTION_FAILED', this.redactor.redact(message), { cause });
    }));
  }

  recordResolution({ log }: SessionScope): void {
    if (!this.#resolution || this.#isRecorded) return;
    this.#isRecorded = true;
    const { systemPrompt, provider, model, toolSources = [] } = this.#resolution;
    const serverNames = toolSources.flatMap((source) => source.mcp?.serverNames ?? []);
    const mcpServers = serverNames.length > 0 ? serverNames : undefined;
    const fields: Omit<DurableEventData['session_resolved'], 'digest'> = {
      systemPrompt,
      provider: provider?.id,
      model,
      mcpServers,
    };
    const data = this.redactor.redact(fields);
    const digest = computeDigest(data);
    if (digest !== (log.state.resolutionDigest ?? computeDigest({})))
      recordPromptChange(log, 'session_resolved', { ...data, digest });
  }

  cancelResolution(): void {
    if (this.isPending)
      this.#cancellation.abort(
        new SdkError('SESSION_CLOSED', 'The session was released before resolveSession() returned.'),
      );
  }

  #runAttempt(scope: SessionScope, input: Omit<ResolveSessionInput, 'signal'>): Promise<void> {
    const { clock, options } = scope.agent;
    const { hookTimeoutMs: timeoutMs = DEFAULT_TIMEOUT_MS } = options;
    const createTimeoutError = (): Error =>
      new SdkError('HOOK_TIMEOUT', `resolveSession() did not finish within "hookTimeoutMs" (${timeoutMs} ms).`);
    return runWithDeadline(
      { clock, timeoutMs, createTimeoutError, signal: this.#cancellation.signal },
      async (signal) => {
        const result = await this.#resolveSession({ ...input, signal });
        try {
          signal.throwIfAborted();
          parseOptions(sessionResolution, result, 'Its result');
          this.#adoptResolution(scope, result);
        } catch (error) {
          await releaseResolution(result, input.sessionId);
          throw error;
        }
      },
    );
  }

  #adoptResolution(scope: SessionScope, resolution: SessionResolution): void {
    const listSecrets = createSecretLister(resolution);
    const secrets = listSecrets();
    scope.agent = applyResolution(scope.agent, resolution);
    this.#resolution = resolution;
    this.#listSecrets = listSecrets;
    scope.log.secrets.addSecrets(secrets);
  }
}

/** Releases the tool sources of a resolution that no session will use. */
export async function releaseResolution(resolution: SessionResolution | undefined, sessionId: string): Promise<void> {
  const sources = [resolution?.toolSources ?? []].flat();
  await Promise.allSettled(sources.map(async (source) => source.release?.(sessionId)));
}
