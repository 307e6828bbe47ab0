import { defineConfig } from 'tsdown';

export default defineConfig({ entry: ['src/index.ts', 'src/advanced.ts', 'src/ag-ui.ts', 'src/mcp.ts', 'src/tools.ts', 'src/testing.ts'], dts: true, fixedExtension: false });
