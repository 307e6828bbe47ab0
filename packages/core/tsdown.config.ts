import { defineConfig } from 'tsdown';

export default defineConfig({ entry: ['src/index.ts', 'src/log.ts', 'src/kit.ts', 'src/testing.ts'], dts: true, fixedExtension: false });
