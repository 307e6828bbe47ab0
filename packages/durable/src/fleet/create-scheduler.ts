import type { Journal } from '@longhaul/core';
import { getRecordKey, LoadedLog } from '@longhaul/core/log';
import { supportsSchedules } from '../ports/schedule-store.ts';
import { ScheduleRepository } from '../schedules/schedule-repository.ts';
import { Scheduler } from '../schedules/scheduler.ts';
import type { ScheduleRun } from '../schedules/types.ts';
import { callStore } from '../stores/store-call.ts';
import type { WorkerSettings } from './worker-options.ts';

/** Creates a worker's scheduler, or returns undefined if its store keeps no schedules. `signal` ends its store calls. */
export function createScheduler(
  settings: WorkerSettings,
  journal: Journal,
  signal: AbortSignal,
): Scheduler | undefined {
  const { store, agents, logger } = settings;
  if (!supportsSchedules(store)) return undefined;
  const policy = { ...settings.policy, signal };
  const isRunning = async ({ sessionId, commandId, inputId = '' }: ScheduleRun): Promise<boolean> => {
    // The inbox is read first, because commands move from it to the log.
    const inbox = (await callStore(policy, () => store.readCommands([sessionId]))).get(sessionId);
    const { state } = await LoadedLog.loadLog(journal, sessionId, {
      recordKeys: [getRecordKey('commands', commandId)],
    });
    if (!state.commands.has(commandId)) return inbox?.some((command) => command.commandId === commandId) ?? false;
    const input = state.inputs.get(inputId);
    if (!input || input.status === 'dropped') return false;
    return input.requestId === undefined || input.requestId === state.request?.id;
  };
  const repository = new ScheduleRepository(store, policy);
  return new Scheduler({ repository, agentIds: [...agents.keys()], clock: policy.clock, logger, signal, isRunning });
}
