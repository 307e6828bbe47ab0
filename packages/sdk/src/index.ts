export { type CreateAgUiHandlerOptions, createAgUiHandler } from '@longhaul/ag-ui';
export * from '@longhaul/core';
export {
  type Client,
  type ClientOptions,
  createClient,
  createWorker,
  type DurableEventStore,
  DurableExecutionLease,
  type DurableExecutionLeaseOptions,
  type DurableExecutionLeaseStore,
  DurableSessionRecoveryCoordinator,
  type FleetStore,
  type ReconciledOutcome,
  forkStoredSession,
  JsonlDurableEventStore,
  type JsonlStoreOptions,
  type ListedStatus,
  MemoryDurableEventStore,
  PostgresDurableEventStore,
  type PostgresPool,
  type PostgresStoreOptions,
  type RecoveryOptions,
  type RecoveryStep,
  type ListedDecision,
  type Schedule,
  type ScheduleOptions,
  type ScheduleRun,
  type LimiterStore,
  type RateLimit,
  type ScheduleStore,
  type SessionCatalog,
  type SessionFilter,
  type SessionListing,
  type SessionSearchResult,
  type DeletedTenant,
  type UsageOptions,
  type UsageTotal,
  type Worker,
  WorkerId,
  type WorkerOptions,
  type WorkerStatus,
  type WorkQueue,
  withExecutionLease,
} from '@longhaul/durable';
export { createSdkMcpServer, type McpServerConfig, type SdkMcpServerHandle } from '@longhaul/mcp';
export * from '@longhaul/providers';
export type { SandboxSettings, WebFetchSecurityPolicy } from '@longhaul/tools';
// These take declarative options, and replace core's exports of the same names.
export {
  type Agent,
  createAgent,
  createServerSession,
  createSession,
  forkSession,
  prompt,
  resumeSession,
} from './factories.ts';
export type { AgentOptions, AgentSessionRepository, SessionOptions } from './options.ts';
