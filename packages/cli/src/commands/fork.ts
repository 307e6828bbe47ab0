import { forkStoredSession } from '@longhaul/sdk';
import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { createNotFoundError } from '../sessions/read.ts';

export async function forkSession(invocation: Invocation): Promise<number> {
  const { out, flags, operand: source } = invocation;
  if ((await invocation.reader.getHeadSequence(source)) === 0) throw createNotFoundError(source);
  const sessionId = await forkStoredSession(invocation.writer, source, { messageId: flags.at, newSessionId: flags.as });
  if (flags.json) out.printJson({ sessionId, sourceSessionId: source });
  else out.printLine(sessionId);
  return EXIT.done;
}
