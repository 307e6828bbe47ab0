import { buildConfig } from '../../scripts/packaging/build-config.ts';

export default buildConfig(import.meta.dirname);
