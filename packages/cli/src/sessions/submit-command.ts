import { isSdkError, type SessionCommand } from '@longhaul/sdk';
import { applyStoredCommand, type FleetStore } from '@longhaul/sdk/advanced';

/** Appends `command` to the log, or posts it to the session's inbox if another process holds the lease. */
export async function submitCommand(
  store: FleetStore,
  sessionId: string,
  command: SessionCommand,
): Promise<'recorded' | 'sent'> {
  try {
    await applyStoredCommand(store, sessionId, command);
    return 'recorded';
  } catch (error) {
    // The lease owner may still be executing the call, so a reconciliation is never queued.
    if (!isSdkError(error, 'DURABLE_EXECUTION_LEASE_CONFLICT') || command.type === 'reconcile_tool') throw error;
    await store.postCommand({ sessionId }, { ...command, commandId: command.commandId ?? crypto.randomUUID() });
    return 'sent';
  }
}
