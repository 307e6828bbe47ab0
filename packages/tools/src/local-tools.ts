import type { ToolSource } from '@longhaul/core';
import { parseOptions } from '@longhaul/core/internal';
import {
  createAskUserQuestionTool,
  createExitPlanModeTool,
  createTodoWriteTool,
} from './conversation/conversation-tools.ts';
import { expandAttachments } from './discovery/attachments.ts';
import { DiscoveryCache } from './discovery/discovery-cache.ts';
import { createSkillTool } from './discovery/skills.ts';
import { createEditTool } from './files/edit-tool.ts';
import { createNotebookEditTool } from './files/notebook-edit-tool.ts';
import { createReadTool } from './files/read-tool.ts';
import { readSummaryFiles } from './files/summary-files.ts';
import { hasFilesystem, createWorkspaceResolver } from './workspace/workspace.ts';
import { createWriteTool } from './files/write-tool.ts';
import { type LocalToolsOptions, localToolsOptions } from './options.ts';
import { createGlobTool } from './search/glob-tool.ts';
import { createGrepTool } from './search/grep-tool.ts';
import { createSandbox } from './shell/sandbox.ts';
import { SessionShells } from './shell/session-shells.ts';
import { createBashOutputTool, createBashTool, createKillShellTool } from './shell/shell-tools.ts';
import { createWebFetchTool } from './web/web-fetch-tool.ts';
import { createWebSearchTool } from './web/web-search-tool.ts';

/** Creates the file, search, shell and web tools, with discovery of Skills, agents and `@` attachments. */
export function localTools(options: LocalToolsOptions = {}): ToolSource {
  const {
    webFetch = {},
    webSearch,
    sandbox,
    confineTo,
    exclude,
  } = parseOptions(localToolsOptions, options, 'localTools');
  const resolveWorkspace = createWorkspaceResolver(confineTo, exclude);
  const shells = new SessionShells();
  const discoveries = new DiscoveryCache(resolveWorkspace);
  return {
    name: 'local',
    settings: { sandbox: { enabled: false, ...sandbox }, webFetch: { ...webFetch } },
    tools: [
      ...[createReadTool, createWriteTool, createEditTool, createNotebookEditTool, createGlobTool, createGrepTool].map(
        (tool) => tool(resolveWorkspace),
      ),
      createBashTool(resolveWorkspace, shells, sandbox?.enabled ? createSandbox(sandbox) : undefined),
      createBashOutputTool(shells),
      createKillShellTool(shells),
      createSkillTool(resolveWorkspace),
      createWebFetchTool(webFetch),
      ...(webSearch ? [createWebSearchTool(webSearch)] : []),
      createTodoWriteTool(),
      createAskUserQuestionTool(),
      createExitPlanModeTool(),
    ],
    discoveredToolPrefixes: [],
    discover: (scope) => discoveries.get(scope),
    async prepareInput(content, scope) {
      discoveries.invalidateSession(scope.sessionId);
      return hasFilesystem(scope.context) ? expandAttachments(content, resolveWorkspace, scope) : content;
    },
    readFiles: async (paths, maxBytes, scope) =>
      hasFilesystem(scope.context)
        ? readSummaryFiles(await resolveWorkspace(scope.context), paths, maxBytes, scope)
        : [],
    backgroundWork: (sessionId) => shells.listBackgroundIds(sessionId),
    async release(sessionId) {
      discoveries.deleteSession(sessionId);
      await shells.release(sessionId);
    },
    async close() {
      discoveries.clear();
      await shells.close();
    },
  };
}
