packages:
  - packages/*
  - test/support
# Tests in every directory import these two. The root manifest cannot list them: npm would fail to install it from git.
publicHoistPattern:
  - "@longhaul/sdk"
  - "@longhaul/test-support"
skills:
  dirs: []
verifyDepsBeforeRun: false
# esbuild runs from its platform package, without its install script.
allowBuilds:
  esbuild: false
