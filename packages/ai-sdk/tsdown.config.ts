import { createBuildConfig } from '../../scripts/packaging/build-config.ts';

export default createBuildConfig(import.meta.dirname);
