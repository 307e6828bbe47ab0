import type { AgentLogger, Journal, SecretRedactor } from '@longhaul/core';
import type { CallPolicy } from '../stores/store-call.ts';
import type { FleetStore } from './fleet-store.ts';

/** The dependencies that all calls of one client share. */
export interface ClientContext {
  store: FleetStore;
  journal: Journal;
  policy: CallPolicy;
  redactor: SecretRedactor;
  logger: AgentLogger;
}
