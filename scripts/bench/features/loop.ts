// Optional features, each enabled on an otherwise identical tool loop.
import { createClaimGroundingGuardrail, createSecretRedactor, type Guardrail } from 'longhaul';
import { createSdkMcpServer } from 'longhaul/mcp';
import {
  type AgentOptions,
  createInstantAgent,
  createInstantModel,
  createLookupCall,
  createLookupTool,
  runTurns,
} from '../instant-agent.ts';
import type { Feature } from './feature.ts';

function createLoopFeature(
  name: string,
  options: () => Partial<AgentOptions>,
  baseSize = 500,
  unit = 'turns',
): Feature {
  return {
    name,
    baseSize,
    unit,
    async prepareRun({ size }) {
      const agent = createInstantAgent(options());
      return () => runTurns(agent, size);
    },
  };
}

const continueHook = async (): Promise<{ action: 'continue' }> => ({ action: 'continue' });
const STAGES = ['input', 'output', 'tool_input', 'tool_output'] as const;
const guardrails = STAGES.map((stage): Guardrail => ({ name: stage, stage, evaluate: () => ({ action: 'allow' }) }));

export const LOOP_FEATURES: Feature[] = [
  createLoopFeature('plain loop', () => ({})),
  createLoopFeature('compaction', () => ({ compaction: undefined, maxContextTokens: 30_000 })),
  createLoopFeature('hooks', () => ({ hooks: { PreToolUse: [continueHook], PostToolUse: [continueHook] } })),
  createLoopFeature('guardrails', () => ({ guardrails })),
  createLoopFeature('claim grounding', () => ({ guardrails: [createClaimGroundingGuardrail()] })),
  createLoopFeature('redaction', () => ({
    redactor: createSecretRedactor(Array.from({ length: 20 }, (_, index) => `a-secret-of-some-length-${index}`)),
  })),
  createLoopFeature('tracing', () => ({
    observability: { enabled: true, capturePayloads: true, sink: async () => {} },
  })),
  createLoopFeature(
    'subagents',
    () => ({
      agents: { researcher: { description: 'Looks things up.', allowedTools: ['look_up'] } },
      provider: createInstantModel((step) => ({
        name: 'Task',
        input: { subagent_type: 'researcher', description: `Task ${step}`, prompt: 'Answer.' },
      })),
    }),
    50,
    'subagents',
  ),
  createLoopFeature(
    'MCP calls',
    () => ({
      mcpServers: { orders: createSdkMcpServer({ name: 'orders', tools: [createLookupTool()] }) },
      provider: createInstantModel((step) => ({ ...createLookupCall(step), name: 'mcp__orders__look_up' })),
    }),
    200,
    'calls',
  ),
];
