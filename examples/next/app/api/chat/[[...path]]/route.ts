import { createUiMessageHandler } from 'longhaul/ai-sdk';
import { agent } from '../../../../lib/agent';

export const { GET, POST } = createUiMessageHandler({
  // For several replicas or a serverless host, pass a fleet's client as `gateway`, with `agentId`.
  agent,
  // The demo listens on loopback and has one user. Check your own session here, and give `mayApprove` only to staff.
  authorize: () => ({ ownerId: 'demo', mayApprove: true }),
});
