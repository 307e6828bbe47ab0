import { projectSession } from '@longhaul/sdk';
import { EXIT, type Failure, toFailure } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { createNotFoundError } from '../sessions/read.ts';
import { applyStyle } from '../text/output.ts';
import { formatCount } from '../text/format.ts';

/** Checks every batch's checksum and every event's transition, and continues after an invalid log. */
export async function verifyLogs({ out, flags, reader, operands }: Invocation): Promise<number> {
  const listed = operands.length > 0 ? [] : await reader.listSessions({ includeSubagents: true });
  const ids = [...operands, ...listed.map(({ sessionId }) => sessionId)];
  const problems: (Failure & { sessionId: string })[] = [];
  let events = 0;
  for (const sessionId of ids) {
    try {
      const log = await reader.read(sessionId);
      // A listed session may have been deleted since, or have only commands that wait for a worker.
      if (log.length === 0 && operands.length > 0) throw createNotFoundError(sessionId);
      events += projectSession(sessionId, log).version;
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code === 'DURABLE_STORE_UNAVAILABLE') throw error;
      problems.push({ sessionId, ...failure });
      if (!flags.json) out.printLine(applyStyle('red', `✗ ${sessionId} `), failure.message);
    }
  }
  const validCount = ids.length - problems.length;
  if (flags.json) out.printJson({ sessions: ids.length, events, problems });
  else
    out.printLine(
      `${validCount.toLocaleString('en-US')} of ${formatCount(ids.length, 'log')} valid, with ${formatCount(events, 'event')}.`,
    );
  if (problems.length === 0) return EXIT.done;
  return problems.every(({ code }) => code === 'SESSION_NOT_FOUND') ? EXIT.missing : EXIT.damaged;
}
