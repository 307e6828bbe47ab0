import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { createNotFoundError, redactEvent } from '../sessions/read.ts';

export async function exportLog({ out, flags, reader, operand: sessionId }: Invocation): Promise<number> {
  // The events are not validated, so that an invalid log can be exported for diagnosis.
  const stored = await reader.read(sessionId);
  if (stored.length === 0) throw createNotFoundError(sessionId);
  if (flags.verbatim) out.redact = (value) => value;
  const events = flags.verbatim ? stored : stored.map(redactEvent);
  if (flags.json) out.printJson({ sessionId, events });
  else for (const event of events) out.printJson(event);
  return EXIT.done;
}
