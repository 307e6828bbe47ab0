import type { AgentCapabilities } from '@ag-ui/core';
import type { HandlerConfig } from './options.ts';

/** Returns the endpoint's capabilities. The agent's tools and model are omitted, because a gateway does not expose them. */
export function getCapabilities({ agentId, frontendTools }: HandlerConfig): AgentCapabilities {
  return {
    identity: { name: agentId, type: 'longhaul' },
    // `resumable` would promise replay from a sequence number. A reconnect starts from a snapshot instead.
    transport: { streaming: true, resumable: false },
    tools: { supported: true, parallelCalls: true, clientProvided: frontendTools.length > 0 },
    state: { snapshots: false, deltas: false },
    multiAgent: { supported: true, delegation: true, handoffs: false },
    reasoning: { supported: true, streaming: true, encrypted: false },
    multimodal: { input: { image: true, pdf: true, audio: false, video: false, file: true } },
    humanInTheLoop: {
      supported: true,
      approvals: true,
      interrupts: true,
      interventions: true,
      approveWithEdits: false,
    },
    custom: { longhaul: { connect: true, stop: true, steer: true, watch: true, rewind: true, frontendTools } },
  };
}
