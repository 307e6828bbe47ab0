import { type Agent, createSecretRedactor, SdkError } from '@longhaul/sdk';
import { type LoadedAgents, loadAgents } from './agents.ts';
import { parseStoreAddress, type Store, type StoreAddress } from './store.ts';
import type { Output } from './text/output.ts';
import { type Flags, UsageError } from './flags.ts';

const KEY_VARIABLE = /_(API_KEY|AUTH_TOKEN)$/;
/** Shorter values are not redacted, because they are usually placeholders or common words. */
const MIN_KEY_CHARS = 12;

/** One execution of the command: its arguments, and the stores and agents that it opens. */
export class Invocation {
  readonly operands: string[];
  readonly flags: Flags;
  readonly out: Output;
  readonly address: StoreAddress;
  /** A read-only store. It cannot acquire a lease or create storage. */
  readonly reader: Store;
  #writer: Store | undefined;
  #loaded: LoadedAgents | undefined;
  #storeAgents: Agent[] | undefined;
  readonly redactor = createSecretRedactor(() => this.#secrets);
  readonly #secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    KEY_VARIABLE.test(name) && value.length >= MIN_KEY_CHARS ? value : [],
  );

  constructor(operands: string[], flags: Flags, out: Output) {
    this.operands = operands;
    this.flags = flags;
    this.out = out;
    out.redact = (value) => this.redactor.redact(value);
    this.address = parseStoreAddress(
      flags.store ?? (process.env.LONGHAUL_STORE || '.longhaul'),
      flags['direct-url'] ?? (process.env.LONGHAUL_DIRECT_URL || undefined),
    );
    this.reader = this.address.createStore({ readOnly: true });
  }

  /** The first operand, for commands that require one. */
  get operand(): string {
    return this.operands[0] ?? '';
  }

  get writer(): Store {
    return (this.#writer ??= this.address.createStore({ readOnly: false }));
  }

  get hasAgent(): boolean {
    return this.#loaded !== undefined;
  }

  async loadAgents(fallback?: string): Promise<void> {
    const rawValue = this.flags.agent ?? fallback;
    const agentOnlyFlag = this.flags.model ?? this.flags['permission-mode'];
    if (rawValue === undefined && agentOnlyFlag) throw new UsageError('--model and --permission-mode require --agent.');
    if (rawValue === undefined) return;
    this.#loaded = await loadAgents(rawValue, this.flags);
    this.#secrets.push(...this.#loaded.agents.flatMap((agent) => agent.redactor.secrets()));
  }

  /** The agents of `--agent`, configured to use the store of `--store`. */
  get agents(): Agent[] {
    if (!this.#loaded) throw new UsageError('This command requires --agent <module>.');
    return (this.#storeAgents ??= this.#loaded.agents.map((agent) =>
      agent.extend({ durableEventStore: this.writer, durableExecutionLeaseStore: undefined, redactor: this.redactor }),
    ));
  }

  /** Returns the agent whose id matches `session`, or the first agent if `session` is omitted. */
  getAgent(session?: { sessionId: string; agentId?: string }): Agent {
    const agent = this.agents.find(({ id }) => !session || id === session.agentId);
    if (agent) return agent;
    const name = session?.agentId === undefined ? 'an agent with no id' : `the agent "${session.agentId}"`;
    throw new SdkError(
      'CONFIG_INVALID',
      `Session "${session?.sessionId}" belongs to ${name}, which --agent does not export.`,
    );
  }

  /** Returns a shell-quoted command line that includes `--store`, and `--agent` if `withAgent` is set. */
  formatCommandLine(words: string[], { withAgent = false } = {}): string {
    const inherited = this.flags.store === undefined && process.env.LONGHAUL_STORE;
    const store = inherited ? [] : ['--store', this.address.label];
    const agent = withAgent ? (this.#loaded?.args ?? []) : [];
    const program = process.env.npm_command === 'exec' ? ['npx', 'longhaul'] : ['longhaul'];
    return [...program, ...words, ...store, ...agent].map(quoteForShell).join(' ');
  }

  async close(): Promise<void> {
    // Commands drain their own work before this point, so the timeout is zero.
    try {
      await Promise.all((this.#storeAgents ?? []).map((agent) => agent.close({ timeoutMs: 0 })));
    } finally {
      await Promise.all([this.reader.close(), this.#writer?.close()]);
    }
  }
}

function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
