import { SdkError } from '../base/errors.ts';
import { suggestName } from '../base/parse-options.ts';
import type { McpControl, ToolSource } from '../contracts/tool-source.ts';

/** Returns one control for the MCP servers of all `sources`. Throws if two sources name the same server. */
export function combineMcpControls(sources: readonly ToolSource[]): McpControl {
  const controls = sources.flatMap((source) => source.mcp ?? []);
  const serverNames = controls.flatMap((control) => control.serverNames);
  const duplicate = serverNames.find((name, index) => serverNames.indexOf(name) !== index);
  if (duplicate !== undefined) {
    throw new SdkError('CONFIG_INVALID', `Two tool sources have an MCP server named "${duplicate}". Rename one.`);
  }
  const getControl = (serverName: string): McpControl => {
    const control = controls.find((candidate) => candidate.serverNames.includes(serverName));
    if (control) return control;
    const advice = controls.length > 0 ? suggestName(String(serverName), serverNames) : ' "mcpServers" is not set.';
    throw new SdkError('MCP_SERVER_UNKNOWN', `No MCP server is named "${serverName}".${advice}`);
  };
  return {
    serverNames,
    status: async (logger) => (await Promise.all(controls.map((control) => control.status(logger)))).flat(),
    listTools: async (logger) => (await Promise.all(controls.map((control) => control.listTools(logger)))).flat(),
    connect: async (serverName, logger) => getControl(serverName).connect(serverName, logger),
    disconnect: async (serverName, logger) => getControl(serverName).disconnect(serverName, logger),
    reconnect: async (serverName, logger) => getControl(serverName).reconnect(serverName, logger),
  };
}
