import { SdkError } from '@longhaul/sdk';
import { EXIT, getExitCode, toFailure } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { readSession } from '../sessions/read.ts';
import { applyStyle } from '../text/output.ts';

export async function deleteLog(invocation: Invocation): Promise<number> {
  const { out, flags, reader, operand: sessionId } = invocation;
  const statusView = await readSession(reader, sessionId).then(
    (session) => session.statusView,
    (error: unknown) => {
      const failure = toFailure(error);
      if (getExitCode(failure) !== EXIT.damaged) throw error;
      return { status: 'damaged', parentSessionId: undefined };
    },
  );
  const blocker = statusView.parentSessionId ? `a subagent of "${statusView.parentSessionId}"` : statusView.status;
  if (blocker !== 'idle' && blocker !== 'failed' && !flags.force) {
    throw new SdkError('SESSION_BUSY', `Session "${sessionId}" is ${blocker}. Pass --force to delete it anyway.`);
  }
  await invocation.writer.deleteSession(sessionId);
  if (flags.json) out.printJson({ sessionId, deleted: true });
  else out.printLine(applyStyle('green', '✓ '), `Deleted ${sessionId}.`);
  return EXIT.done;
}
