export type {
  McpElicitationAnswer,
  McpElicitationRequest,
  McpHttpServerConfig,
  McpServerConfig,
  McpStdioServerConfig,
} from './config/types.ts';
export { createSdkMcpServer, type SdkMcpServerHandle, type SdkMcpServerOptions } from './servers/in-process-server.ts';
export { mcpTools } from './servers/mcp-tools.ts';
