import { createWithdrawTool } from './withdraw-tool.ts';
import { stringify } from 'safe-stable-stringify';
import { indexSourcesByKey } from '../definition/fingerprint.ts';
import { describeError, SdkError } from '../base/errors.ts';
import type { ToolSpec } from '../contracts/provider.ts';
import type { RuntimeContext } from '../contracts/runtime-context.ts';
import type { ToolDefinition, ToolScope } from '../contracts/tool.ts';
import type { AgentDefinition, Discovery } from '../contracts/tool-source.ts';
import { suggestName } from '../base/parse-options.ts';
import { raceSignal } from '../base/async.ts';
import type { SessionScope } from '../scope/session-scope.ts';
import { getCurrentContext, getNameFilters } from '../scope/settings.ts';
import { getRuntimePatches } from '../state/queries.ts';
import type { Subagents } from '../subagents/subagents.ts';
import { describeSubagents, MAX_SUBAGENT_DEPTH, createTaskTools } from '../subagents/task-tools.ts';
import { createClientTool } from './client-tool.ts';
import { describeDeferredTools, createDiscoverTool } from './discover-tool.ts';
import { isDenied } from '../scope/permissions.ts';
import { resolveSubagentTools } from '../definition/subagent-tools.ts';
import { isNameAllowed, isToolAllowed } from '../definition/tool-filter.ts';

interface Inventory {
  /** The `state.revision` from which the tool set was built. */
  revision: number;
  /** The tools that can be called now. */
  tools: Map<string, ToolDefinition>;
  /** The definition's eager tools. Like `client`, they are offered without a `prompt_extended` event. */
  fixed: ToolDefinition[];
  client: ToolDefinition[];
  deferred: ToolDefinition[];
  agents: Record<string, AgentDefinition>;
  instructions: Record<string, string>;
  isAllowed(name: string): boolean;
}

export interface Prompt {
  system: string | undefined;
  tools: readonly ToolSpec[];
}

/** The tools and the system prompt of one session, recomputed only when something they depend on changes. */
export class ToolRegistry {
  hasDiscovered = false;
  readonly #session: SessionScope;
  readonly #subagents: Subagents;
  readonly #discoveries = new Map<string, Discovery>();
  #inventory: Inventory | undefined;
  #cachedPrompt: { inventory: Inventory; prompt: Prompt } | undefined;

  constructor(session: SessionScope, subagents: Subagents) {
    this.#subagents = subagents;
    this.#session = session;
  }

  get agents(): Record<string, AgentDefinition> {
    return this.#getInventory().agents;
  }

  /**
   * Calls each source's `discover`. A source that throws keeps its previous result, or fails the request if there is no
   * previous result.
   */
  async discoverTools(scope: ToolScope): Promise<void> {
    for (const [key, source] of indexSourcesByKey(this.#session.agent.sources)) {
      try {
        const discovery = await raceSignal(Promise.resolve(source.discover?.(scope)), scope.signal);
        if (!discovery || discovery === this.#discoveries.get(key)) continue;
        this.#discoveries.set(key, discovery);
        this.#inventory = undefined;
      } catch (cause) {
        scope.signal.throwIfAborted();
        const message = `discover() of tool source "${source.name}" failed: ${describeError(cause)}`;
        if (!this.#discoveries.has(key)) throw new SdkError('TOOL_SOURCE_FAILED', message, { cause });
        scope.logger.warn(`${message}. Its previous tools and instructions stay in use`);
      }
    }
    this.hasDiscovered = true;
  }

  /**
   * Returns the definition of subagent `name`. For a removed subagent, returns a definition without tools, so that the
   * subagent can finish.
   */
  async getSubagentDefinition(name: string, context: RuntimeContext): Promise<AgentDefinition> {
    const { log, agent } = this.#session;
    const scope = {
      sessionId: log.state.sessionId,
      context,
      dependencies: agent.dependencies,
      logger: agent.logger,
      isDenied: isDenied.bind(null, this.#session),
    };
    if (!this.hasDiscovered) await this.discoverTools({ ...scope, signal: new AbortController().signal });
    const { agents, tools, deferred } = this.#getInventory();
    const definition = agents[name] ?? { description: '', allowedTools: [] };
    const knownTools = new Set([...agent.definedTools.values(), ...tools.values(), ...deferred]);
    return resolveSubagentTools(name, definition, [...knownTools], agent.logger);
  }

  findTool(name: string): ToolDefinition | undefined {
    return this.#getInventory().tools.get(name);
  }

  /** Like `findTool`, but throws `TOOL_NOT_FOUND` with the reason. */
  getTool(name: string): ToolDefinition {
    const { tools, deferred, isAllowed } = this.#getInventory();
    const tool = tools.get(name);
    if (tool) return tool;
    let reason = `does not exist.${suggestName(name, [...tools.keys()])}`;
    if (deferred.some((each) => each.name === name)) reason = 'must be found with DiscoverTools first.';
    else if (!isAllowed(name)) reason = 'is not allowed here.';
    else if (this.#session.log.state.advertised.has(name)) reason = 'is unavailable at the moment. Try it again later.';
    throw new SdkError('TOOL_NOT_FOUND', `The tool ${JSON.stringify(name.slice(0, 256))} ${reason}`);
  }

  /** Returns the deferred tools, including those that are already advertised. */
  getSearchableTools(): ToolDefinition[] {
    const { deferred, tools } = this.#getInventory();
    return [...deferred, ...[...tools.values()].filter((tool) => tool.exposure === 'deferred')];
  }

  /** Records the specs in `tools` that are new or changed, which offers them from the next model call on. */
  advertiseTools(tools: Iterable<ToolSpec>): void {
    const { log, agent } = this.#session;
    const changed: ToolSpec[] = [];
    for (const { name, description, inputSchema } of tools) {
      const spec = agent.redactor.redact({ name, description, inputSchema });
      if (stringify(spec) !== stringify(log.state.advertised.get(name))) changed.push(spec);
    }
    if (changed.length === 0) return;
    log.recordEvent('prompt_extended', { tools: changed });
    if (!log.state.promptSent) return;
    const fields = { sessionId: log.state.sessionId, tools: changed.map((tool) => tool.name) };
    agent.logger.info('The tool list changed, so the cached prompt prefix is lost', fields);
  }

  /** Records the tools and instructions that discovery has added. Call it between turns. */
  extendPrompt(): void {
    const inventory = this.#getInventory();
    if (this.#cachedPrompt?.inventory === inventory) return;
    const { log, agent } = this.#session;
    const unlogged = new Set([...inventory.fixed, ...inventory.client]);
    this.advertiseTools([...inventory.tools.values()].filter((tool) => !unlogged.has(tool)));
    for (const [source, text] of Object.entries(agent.redactor.redact(inventory.instructions))) {
      if (text === (log.state.instructions.latest[source] ?? '')) continue;
      log.recordEvent('prompt_extended', { instructions: { [source]: text } });
      if (!log.state.promptSent || text === '') continue;
      log.recordEvent('notice_added', { messageId: log.createId('msg'), text, reason: 'instructions_changed' });
    }
  }

  getPrompt(): Prompt {
    const inventory = this.#getInventory();
    if (this.#cachedPrompt?.inventory === inventory) return this.#cachedPrompt.prompt;
    const { log, agent } = this.#session;
    const unlogged = new Set([...inventory.fixed, ...inventory.client].map((tool) => tool.name));
    const logged = [...log.state.advertised.values()].filter(
      ({ name }) => inventory.isAllowed(name) && !unlogged.has(name),
    );
    const specs = [...inventory.fixed, ...logged, ...inventory.client];
    // Adapters cache the encoded list by identity, so an equal earlier array is reused.
    const tools = [agent.tools, this.#cachedPrompt?.prompt.tools].find(
      (known) => known?.length === specs.length && known.every((spec, index) => spec === specs[index]),
    );
    const sections = [
      agent.options.systemPrompt,
      ...Object.values(log.state.instructions.prefix),
      ...getRuntimePatches(log.state).map((patch) => patch.systemPromptAppend),
    ];
    const prompt = { system: sections.filter(Boolean).join('\n\n') || undefined, tools: tools ?? Object.freeze(specs) };
    this.#cachedPrompt = { inventory, prompt };
    return prompt;
  }

  #getInventory(): Inventory {
    if (this.#inventory?.revision !== this.#session.log.state.revision) this.#inventory = this.#buildInventory();
    return this.#inventory;
  }

  #buildInventory(): Inventory {
    const session = this.#session;
    const { state } = session.log;
    const { options } = session.agent;
    const context = getCurrentContext(session);
    const filters = getNameFilters(session);
    const isAllowed = (name: string): boolean => filters.every((filter) => isNameAllowed(filter, name));
    const discoveries = [...this.#discoveries.values()];
    const agents = Object.assign({}, ...discoveries.map((each) => each.agents), options.agents);
    const canDelegate = Object.keys(agents).length > 0 && session.depth < MAX_SUBAGENT_DEPTH;

    const tools = new Map<string, ToolDefinition>();
    const deferred: ToolDefinition[] = [];
    const addTool = (tool: ToolDefinition): boolean => {
      if (tools.has(tool.name) || !isAllowed(tool.name) || tool.isAvailable?.(context) === false) return false;
      if (tool.exposure === 'deferred' && !state.advertised.has(tool.name)) deferred.push(tool);
      else tools.set(tool.name, tool);
      return tool.exposure === 'eager';
    };
    const fixed = session.agent.tools.filter(addTool);
    for (const tool of [
      ...(canDelegate ? createTaskTools(session, this.#subagents, agents) : []),
      ...discoveries.flatMap((each) => each.tools ?? []),
      ...(state.request?.deferredCalls.size || state.advertised.has('WithdrawCall')
        ? [createWithdrawTool(session, this.#subagents)]
        : []),
    ]) {
      if (isToolAllowed(options, tool)) addTool(tool);
    }
    // `DiscoverTools` returns only tools that pass the filters, so the filters do not apply to it.
    if (deferred.length > 0 || state.advertised.has('DiscoverTools'))
      tools.set('DiscoverTools', createDiscoverTool(this));

    const usedNames = new Set([...tools.keys(), ...state.advertised.keys(), ...deferred.map((tool) => tool.name)]);
    const client = (state.request?.input.settings?.clientTools ?? [])
      .filter(({ name }) => !usedNames.has(name) && !(name in session.agent.definition.tools))
      .map(createClientTool);
    for (const tool of client) tools.set(tool.name, tool);

    const instructions = Object.fromEntries(
      [...this.#discoveries].map(([name, each]) => [name, each.instructions ?? '']),
    );
    instructions.subagents = tools.has('Task') && canDelegate ? describeSubagents(agents) : '';
    // The first list of deferred tools is kept, because a list that changed with each discovered tool would invalidate
    // the prompt cache.
    instructions.deferred = state.instructions.latest.deferred ?? describeDeferredTools(deferred);
    const isOffered = (name: string): boolean => name === 'DiscoverTools' || isAllowed(name);
    return { revision: state.revision, tools, fixed, client, deferred, agents, instructions, isAllowed: isOffered };
  }
}
