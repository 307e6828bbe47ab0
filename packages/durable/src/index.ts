export { type Client, type ClientOptions, createClient } from './fleet/client.ts';
export type { AgentStats, FleetStats, WorkerStats } from './fleet/get-stats.ts';
export type { SessionStats } from './metrics/session-stats.ts';
export type * from './ports/stats-store.ts';
export type { FleetStore } from './fleet/fleet-store.ts';
export { createWorker, type Worker, type WorkerStatus } from './fleet/worker.ts';
export type { WorkerOptions } from './fleet/worker-options.ts';
export { createJournal, type JournalOptions } from './journal/create-journal.ts';
export { JsonlDurableEventStore } from './jsonl/jsonl-store.ts';
export type { JsonlStoreOptions } from './jsonl/store-directory.ts';
export { DurableExecutionLease, withExecutionLease } from './lease/execution-lease.ts';
export { type DurableExecutionLeaseOptions, WorkerId } from './lease/lease-options.ts';
export type * from './ports/event-store.ts';
export type { DurableExecutionLeaseStore, LeaseRequest } from './ports/lease-store.ts';
export type { LimiterRecord, LimiterStore } from './ports/limiter-store.ts';
export type { RateLimit } from './rate-limits/rate-limit-options.ts';
export type { ScheduleQuery, ScheduleRecord, ScheduleStore } from './ports/schedule-store.ts';
export type { ScheduleClient } from './schedules/schedule-client.ts';
export type { Schedule, ScheduleOptions, ScheduleRun } from './schedules/types.ts';
export type { ListedDecision } from './fleet/list-decisions.ts';
export type * from './ports/session-catalog.ts';
export type { RegisteredAgent, RegistryContents, WorkerRecord, WorkerRegistry } from './ports/worker-registry.ts';
export type { UsageDimension, UsageQuery, UsageRow, UsageStore } from './ports/usage-store.ts';
export type { DeletedTenant } from './fleet/delete-tenant.ts';
export type { UsageOptions, UsageTotal } from './fleet/get-usage.ts';
export type { SessionSearchResult } from './fleet/search-sessions.ts';
export {
  type ClaimedSession,
  type ClaimReport,
  type ClaimRequest,
  type InboxStatus,
  type QueuedCommand,
  WAKE_TOPIC,
  WORK_TOPIC,
  type WorkQueue,
} from './ports/work-queue.ts';
export type { PostgresPool } from './postgres/connections.ts';
export type { PostgresStoreOptions } from './postgres/postgres-options.ts';
export { PostgresDurableEventStore } from './postgres/postgres-store.ts';
export { MemoryDurableEventStore } from './stores/memory-store.ts';
export {
  DurableSessionRecoveryCoordinator,
  type ReconciledOutcome,
  type RecoveryOptions,
  type RecoveryStep,
} from './recovery/coordinator.ts';
export { type RecentSession, readRecentSession } from './recovery/read-recent-session.ts';
export { applyStoredCommand } from './recovery/stored-commands.ts';
export { forkStoredSession } from './recovery/fork-stored.ts';
