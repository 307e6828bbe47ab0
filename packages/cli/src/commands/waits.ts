import { createClient } from '@longhaul/sdk';
import { EXIT } from '../exit-codes.ts';
import { parseJsonFlag, UsageError } from '../flags.ts';
import type { Invocation } from '../invocation.ts';
import { readSession } from '../sessions/read.ts';
import { abbreviateArguments, abbreviateValue, formatAge, formatDateTime } from '../text/format.ts';
import { applyStyle } from '../text/output.ts';
import { printList } from '../text/print-list.ts';

export async function sendSignal({ out, flags, reader, writer, operand: sessionId }: Invocation): Promise<number> {
  const { name } = flags;
  if (name === undefined) throw new UsageError('signal requires --name <name>.');
  const payload = parseJsonFlag(flags, 'payload');
  // Throws if there is no store at --store, which the writer would create.
  const hasLog = (await reader.getHeadSequence(sessionId)) > 0;
  const nextStep = hasLog
    ? 'A worker or resume applies it.'
    : 'That session has not started, so the signal is kept for it.';
  const client = createClient({ store: writer });
  const receipt = await client.sendSignal({ sessionId }, name, payload, { commandId: flags['command-id'] });
  if (flags.json) out.printJson({ type: 'sent', name, ...receipt });
  else out.printLine(applyStyle('green', '✓ '), `Sent ${name} to ${sessionId}. ${nextStep}`);
  return EXIT.done;
}

export async function printWaits({ out, flags, reader }: Invocation): Promise<number> {
  const rows = [];
  for (const { sessionId } of await reader.listSessions({ tenantId: flags.tenant, status: ['waiting', 'suspended'] })) {
    const { projection } = await readSession(reader, sessionId);
    for (const wait of projection.waits ?? []) rows.push({ sessionId, ...wait });
  }
  printList(out, flags, rows, 'No waits.', {
    SESSION: ({ sessionId }) => sessionId,
    TOOL: ({ toolName = '-' }) => toolName,
    'WAITS FOR': ({ kind, name }) => (name === undefined ? kind : `${kind} ${name}`),
    UNTIL: ({ wakeAt }) => (wakeAt === undefined ? '-' : formatDateTime(wakeAt)),
  });
  return EXIT.done;
}

export async function printDecisions({ out, flags, reader }: Invocation): Promise<number> {
  const client = createClient({ store: reader });
  printList(out, flags, await client.listDecisions({ tenantId: flags.tenant }), 'No open decisions.', {
    SESSION: ({ sessionId }) => sessionId,
    DECISION: ({ approvalId }) => approvalId,
    CALL: ({ toolName, input }) => (input === undefined ? toolName : `${toolName} (${abbreviateArguments(input)})`),
    REASON: ({ reason }) => abbreviateValue(reason, 60),
    REQUESTED: ({ requestedAt }) => formatAge(requestedAt),
    EXPIRES: ({ expiresAt }) => (expiresAt === undefined ? '-' : formatDateTime(expiresAt)),
  });
  return EXIT.done;
}
