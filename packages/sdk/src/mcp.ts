export * from '@longhaul/mcp';
