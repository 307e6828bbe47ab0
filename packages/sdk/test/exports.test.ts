import { expect, it } from 'vitest';

// Each name is a promise to users, so adding or removing one is a decision and never a side effect.
const MAIN = [
  'DurableExecutionLease',
  'DurableSessionRecoveryCoordinator',
  'DurableSessionRecoveryRequiredError',
  'ERROR_CODES',
  'JsonlDurableEventStore',
  'MemoryDurableEventStore',
  'PermissionMode',
  'PostgresDurableEventStore',
  'ProviderError',
  'SdkError',
  'SessionHandoffError',
  'WorkerId',
  'anthropic',
  'assertHostCompositionReadiness',
  'createAgUiHandler',
  'createAgent',
  'createClaimGroundingGuardrail',
  'createClient',
  'createProvider',
  'createSdkMcpServer',
  'createSecretRedactor',
  'createServerSession',
  'createSession',
  'createWorker',
  'definePlugin',
  'defineTool',
  'diffRunBundles',
  'forkSession',
  'forkStoredSession',
  'inspectHostComposition',
  'isSdkError',
  'openai',
  'openaiCompatible',
  'projectLedger',
  'projectSession',
  'projectTimeline',
  'prompt',
  'NoEffectError',
  'resumeAgentRun',
  'resumeAgentRunStream',
  'resumeSession',
  'snapshotRunBundle',
  'getText',
  'toolResult',
  'withExecutionLease',
];

const ENTRIES = {
  index: MAIN,
  advanced: [...MAIN, 'WORK_TOPIC', 'createJournal', 'readRecentSession'],
  'ag-ui': ['agUiSessionId', 'createAgUiHandler', 'toNodeListener'],
  'ai-sdk': [
    'convertAiSdkMessages',
    'convertAiSdkTools',
    'createAiSdkProvider',
    'createUiMessageHandler',
    'getThreadSessionId',
  ],
  mcp: ['createSdkMcpServer', 'mcpTools'],
  tools: ['localTools'],
  testing: [
    'ReplayDivergedError',
    'providerConformance',
    'replaySession',
    'scriptedModel',
    'startModelServer',
    'storeConformance',
  ],
};

it.each(Object.entries(ENTRIES))('%s exports its public values and no others', async (entry, names) => {
  const exported = await import(`../src/${entry}.ts`);
  expect(new Set(Object.keys(exported))).toEqual(new Set(names));
});
