import { createLogRedactor, findSecrets, type SecretRedactor } from '../base/redactor.ts';
import type { DurableEvent } from '../contracts/durable-events.ts';
import { EVENT_TABLE, getEventSecrets, redactEventData } from '../contracts/event-table.ts';
import { getText } from '../contracts/messages.ts';
import type { SessionState } from '../state/state.ts';

/** The secrets that one session knows, and the redaction of each event before it is stored. */
export class LogSecrets {
  /** Redacts the agent's secrets, the secrets that the log lists, and the arguments of `addSecrets`. */
  readonly redactor: SecretRedactor;
  readonly #state: SessionState;
  readonly #added = new Set<string>();
  /** Secrets in stored events whose writer did not know them. The next event lists them. */
  #unlisted: string[] | undefined;

  constructor(state: SessionState, agentRedactor: SecretRedactor | undefined) {
    this.#state = state;
    this.redactor = createLogRedactor(this.#added, createLogRedactor(state.secrets, agentRedactor));
    this.#findUnlistedSecrets();
  }

  addSecrets(secrets: Iterable<string>): void {
    const sizeBefore = this.#added.size;
    for (const secret of secrets) this.#added.add(secret);
    if (this.#added.size > sizeBefore) this.#findUnlistedSecrets();
  }

  /** Redacts `event.data` as the event table specifies, and sets `event.secrets` to the secrets that remain in it. */
  redactEvent(event: DurableEvent): void {
    if (EVENT_TABLE[event.type].redaction !== 'no_text') {
      // The credentials in an event's own environment must be masked in its other fields too.
      for (const secret of getEventSecrets(event) ?? []) this.#added.add(secret);
      const known = this.redactor.secrets();
      if (findSecrets(getVisibleData(event), known)) {
        event.data = redactEventData(event.type, event.data, this.redactor);
        event.secrets = findSecrets(getVisibleData(event), known);
      }
    }
    if (this.#unlisted) event.secrets = [...new Set([...(event.secrets ?? []), ...this.#unlisted])];
    this.#unlisted = undefined;
  }

  /** The recovery coordinator writes without the agent, and a value may become a known secret after it was stored. */
  #findUnlistedSecrets(): void {
    const { context, queue, lastRequest, activeSubagents, labels, signals, secrets: listed } = this.#state;
    const candidates = this.redactor.secrets().filter((secret) => !listed.has(secret));
    if (candidates.length === 0) return;
    const { turn, text, ending, outcome } = lastRequest ?? {};
    const calls = Array.from(turn?.calls.values() ?? [], ({ input, result, decision }) => [input, result, decision]);
    const subagentCommands = Array.from(activeSubagents.values(), (subagent) => subagent.pendingCommands);
    const contents = [...context, ...queue, ...this.#state.delayedInputs.values()].map(({ content }) => content);
    this.#unlisted = findSecrets(
      [contents, calls, subagentCommands, text, ending, outcome, labels, signals],
      candidates,
    );
  }
}

/** Views join the text parts of a response, so a secret that spans two parts must be found too. */
function getVisibleData({ type, data }: DurableEvent): unknown {
  return type === 'model_request_completed' && data.content?.[1] ? [data, getText(data.content)] : data;
}
