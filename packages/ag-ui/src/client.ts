export { LonghaulAgent, type SendParameters } from './client/longhaul-agent.ts';
export type { OutboxEntry, OutboxStorage } from './client/outbox.ts';
export type { LonghaulAgentConfig, ThreadStatus } from './client/reconnecting-agent.ts';
export type { ThreadWait } from './thread-wait.ts';
