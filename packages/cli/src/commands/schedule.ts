import { type Client, createClient, type Schedule, type ScheduleOptions, SdkError } from '@longhaul/sdk';
import { EXIT } from '../exit-codes.ts';
import { type Flags, UsageError } from '../flags.ts';
import type { Invocation } from '../invocation.ts';
import { formatDateTime } from '../text/format.ts';
import { applyStyle } from '../text/output.ts';
import { printList } from '../text/print-list.ts';

type Action = (client: Client, id: string, flags: Flags) => Promise<{ value: object; message: string }>;

function formatNextRun({ nextRunTimes: [next] }: Schedule): string {
  return next === undefined ? 'paused' : formatDateTime(next);
}

function describeSchedule(schedule: Schedule): Awaited<ReturnType<Action>> {
  return { value: schedule, message: `Schedule ${schedule.id}, next run: ${formatNextRun(schedule)}.` };
}

/** The flags that every action takes. */
const COMMON_FLAGS = new Set(['store', 'direct-url', 'json', 'tenant']);

const ACTIONS: Record<string, Action> = {
  async set(client, id, flags) {
    const { 'agent-id': agentId, cron, input, 'time-zone': timeZone, session: sessionId, tenant: tenantId } = flags;
    if (agentId === undefined || cron === undefined || input === undefined) {
      const missing = (['agent-id', 'cron', 'input'] as const).filter((name) => flags[name] === undefined);
      throw new UsageError(`schedule set requires --agent-id, --cron and --input; missing: --${missing.join(', --')}.`);
    }
    // `upsertSchedule` validates `overlap` and `catchUp`.
    const policies = { overlap: flags.overlap, catchUp: flags['catch-up'] } as Partial<ScheduleOptions>;
    return describeSchedule(
      await client.upsertSchedule({ ...policies, id, agentId, cron, input, timeZone, sessionId, tenantId }),
    );
  },
  pause: async (client, id, { tenant: tenantId }) => describeSchedule(await client.pauseSchedule(id, { tenantId })),
  resume: async (client, id, { tenant: tenantId }) => describeSchedule(await client.resumeSchedule(id, { tenantId })),
  async trigger(client, id, { tenant: tenantId }) {
    const receipt = await client.triggerSchedule(id, { tenantId });
    return { value: receipt, message: `Triggered ${id} in session ${receipt.sessionId}.` };
  },
  async delete(client, id, { tenant: tenantId }) {
    if (await client.deleteSchedule(id, { tenantId }))
      return { value: { type: 'deleted', id }, message: `Deleted schedule ${id}.` };
    throw new SdkError('SCHEDULE_NOT_FOUND', `Schedule "${id}" does not exist in this store.`);
  },
};

export async function printSchedules({ out, flags, reader }: Invocation): Promise<number> {
  const client = createClient({ store: reader });
  printList(out, flags, await client.listSchedules({ tenantId: flags.tenant }), 'No schedules.', {
    SCHEDULE: ({ id }) => id,
    AGENT: ({ agentId }) => agentId,
    CRON: ({ cron, timeZone }) => `${cron} (${timeZone})`,
    NEXT: formatNextRun,
    LAST: ({ lastRun }) => lastRun?.error?.message ?? lastRun?.sessionId ?? '-',
  });
  return EXIT.done;
}

export async function changeSchedule({ out, flags, operands, reader, writer }: Invocation): Promise<number> {
  const [name = '', id, extra] = operands;
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
  if (!action) {
    throw new UsageError(`The schedule action must be one of ${Object.keys(ACTIONS).join(', ')}; received "${name}".`);
  }
  const usage = `Usage: longhaul schedule ${name} <id> [options]`;
  if (id === undefined) throw new UsageError(`schedule ${name} requires a schedule <id>. ${usage}`);
  if (extra !== undefined) throw new UsageError(`schedule ${name} does not expect "${extra}" after <id>. ${usage}`);
  if (name !== 'set') {
    const setFlag = Object.keys(flags).find((flag) => !COMMON_FLAGS.has(flag));
    if (setFlag) throw new UsageError(`--${setFlag} applies only to schedule set.`);
    // Throws if there is no store at --store, which the writer would create.
    await reader.readSchedules({ id });
  }
  const client = createClient({ store: writer });
  const { value, message } = await action(client, id, flags);
  if (flags.json) out.printJson(value);
  else out.printLine(applyStyle('green', '✓ '), message);
  return EXIT.done;
}
