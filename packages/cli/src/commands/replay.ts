import { isSdkError } from '@longhaul/sdk';
import { type ReplayDivergedError, replaySession } from '@longhaul/sdk/testing';
import { EXIT } from '../exit-codes.ts';
import type { Invocation } from '../invocation.ts';
import { readSession } from '../sessions/read.ts';
import { applyStyle } from '../text/output.ts';
import { formatCount } from '../text/format.ts';

export async function replayLog(invocation: Invocation): Promise<number> {
  const { out, flags, reader, operand: sessionId } = invocation;
  const { events, statusView } = await readSession(reader, sessionId, { eventCount: Infinity });
  const agent = invocation.getAgent(statusView.parentSessionId ? undefined : statusView);
  try {
    const report = await replaySession(agent, events, { compareDefinition: !flags['ignore-definition'] });
    const { requests, modelResponses, toolCalls } = report;
    const counts = [
      formatCount(requests, 'request'),
      formatCount(modelResponses, 'model response'),
      formatCount(toolCalls, 'tool call'),
    ];
    if (flags.json) out.printJson({ sessionId, diverged: false, ...report });
    else out.printLine(applyStyle('green', '✓ '), `The agent's behaviour matches the log: ${counts.join(', ')}.`);
    return EXIT.done;
  } catch (error) {
    // The error is matched by `code`, not by class, because another copy of the SDK may have thrown it.
    if (!isSdkError(error, 'REPLAY_DIVERGED')) throw error;
    const { divergence } = error as ReplayDivergedError; // `REPLAY_DIVERGED` implies this class.
    if (flags.json) out.printJson({ sessionId, diverged: true, ...divergence });
    else out.printText(`${error.message}\n`);
    return EXIT.damaged;
  }
}
