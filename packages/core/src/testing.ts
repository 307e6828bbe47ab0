export { type ScriptedModel, type ScriptedReply, type ScriptedStep, scriptedModel } from './testing/scripted-model.ts';
export type { ReplayDivergence } from './testing/replay/compare.ts';
export {
  ReplayDivergedError,
  type ReplayOptions,
  type ReplayReport,
  replaySession,
} from './testing/replay/replay-session.ts';
export { callTool, type CallToolOptions, type CallToolResult } from './testing/call-tool.ts';
export { createTestClock, type TestClock } from './testing/test-clock.ts';
