import { SdkError } from '@longhaul/sdk';
import type { Invocation } from '../invocation.ts';
import { readSession } from '../sessions/read.ts';
import type { SessionStatusView } from '../sessions/types.ts';
import { runInteractively } from '../terminal/run-interactively.ts';

export async function runPrompt(invocation: Invocation): Promise<number> {
  const { flags, writer, operand: prompt } = invocation;
  const sessionId = flags.session ?? `run_${crypto.randomUUID().replaceAll('-', '').slice(0, 12)}`;
  const tenantId = flags.tenant;
  const exists = flags.session !== undefined && (await writer.getHeadSequence(sessionId)) > 0;
  const agent = invocation.getAgent(exists ? (await readSession(writer, sessionId)).statusView : undefined);
  return runInteractively(invocation, sessionId, async () => {
    const session = await (exists
      ? agent.resumeSession(sessionId, { tenantId })
      : agent.createSession({ sessionId, tenantId }));
    await session.send(prompt, { priority: 'later' });
    return session;
  });
}

export async function resumeRequest(invocation: Invocation): Promise<number> {
  const { statusView, projection } = await readSession(invocation.reader, invocation.operand);
  const stopReason = projection.lastResult?.stopReason;
  if (projection.status === 'idle' && stopReason !== 'turn_limit' && stopReason !== 'host_policy') {
    throw new SdkError(
      'SESSION_NO_PENDING_REQUEST',
      `Session "${statusView.sessionId}" has nothing to resume. Send a new message with: longhaul run "<prompt>" --session <id>`,
    );
  }
  return resumeSessionRun(invocation, statusView);
}

export function resumeSessionRun(invocation: Invocation, statusView: SessionStatusView): Promise<number> {
  const { sessionId } = statusView;
  const agent = invocation.getAgent(statusView);
  return runInteractively(invocation, sessionId, () => agent.resumeSession(sessionId, { action: 'continue' }));
}
