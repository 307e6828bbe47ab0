import { isDeepStrictEqual } from 'node:util';
import type { Awaitable, Discovery, ToolScope } from '@longhaul/core';
import { getErrorMessage, hasErrorCode } from '@longhaul/core/internal';
import { hasFilesystem, type Workspace, type WorkspaceResolver } from '../workspace/workspace.ts';
import { findAgents } from './agent-files.ts';
import { formatSkillList, findSkills } from './skills.ts';

const EMPTY_DISCOVERY: Discovery = Object.freeze({});

interface Entry {
  /** The scanned filesystem capability as JSON, or `undefined` if the entry is invalidated. */
  scanned?: string;
  discovery: Awaitable<Discovery>;
}

/** Caches each session's Skills and agents, so that its workspace is scanned once per user input. */
export class DiscoveryCache {
  readonly #resolveWorkspace: WorkspaceResolver;
  readonly #sessions = new Map<string, Entry>();

  constructor(resolveWorkspace: WorkspaceResolver) {
    this.#resolveWorkspace = resolveWorkspace;
  }

  get(scope: ToolScope): Awaitable<Discovery> {
    if (!hasFilesystem(scope.context)) return EMPTY_DISCOVERY;
    const scanned = JSON.stringify(scope.context.capabilities?.filesystem);
    const known = this.#sessions.get(scope.sessionId);
    if (known?.scanned === scanned) return known.discovery;
    const entry: Entry = {
      scanned,
      discovery: Promise.all([known?.discovery, this.#scanWorkspace(scope)]).then(
        ([before, now]) => {
          entry.discovery = before && isDeepStrictEqual(before, now) ? before : now;
          return entry.discovery;
        },
        (error: unknown) => {
          // A failure is not cached, so the next call scans again.
          this.#sessions.delete(scope.sessionId);
          throw error;
        },
      ),
    };
    this.#sessions.set(scope.sessionId, entry);
    return entry.discovery;
  }

  invalidateSession(sessionId: string): void {
    const entry = this.#sessions.get(sessionId);
    if (entry) entry.scanned = undefined;
  }

  deleteSession(sessionId: string): void {
    this.#sessions.delete(sessionId);
  }

  clear(): void {
    this.#sessions.clear();
  }

  async #scanWorkspace({ context, logger }: ToolScope): Promise<Discovery> {
    let workspace: Workspace;
    try {
      workspace = await this.#resolveWorkspace(context);
    } catch (error) {
      // A request whose roots are all outside the agent's has no files, and each file tool reports the error.
      if (!hasErrorCode(error, 'PATH_OUTSIDE_ROOTS')) throw error;
      logger.warn(`No Skills or agents were discovered: ${getErrorMessage(error)}`);
      return EMPTY_DISCOVERY;
    }
    const [skills, agents] = await Promise.all([findSkills(workspace, logger), findAgents(workspace, logger)]);
    return { instructions: formatSkillList(skills), agents };
  }
}
