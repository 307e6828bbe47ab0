import type { PendingWait } from '@longhaul/sdk';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SessionView } from '../../src/inspector/types.ts';
import { ActionButton, Card, Controls, Field } from '../components/card.tsx';
import { RelativeTime, Text } from '../components/text.tsx';
import { useCommand } from '../state/commands.ts';
import { useDraft } from '../state/store.ts';

export function getWaitKey({ kind, name, toolCallId }: PendingWait): string {
  return `${kind} ${toolCallId} ${name}`;
}

export function WaitCard({
  session,
  wait,
  isOpen,
}: {
  session: SessionView;
  wait: PendingWait;
  isOpen: boolean;
}): VNode {
  const { kind, name = '', toolName, wakeAt } = wait;
  const [command, sendCommand] = useCommand(session.sessionId, getWaitKey(wait));
  const [payload, setPayload] = useDraft(`payload ${session.sessionId} ${getWaitKey(wait)}`, '');
  const [problem, setProblem] = useState('');
  const sendSignal = (): void => {
    try {
      sendCommand(`Signal ${name}`, {
        type: 'signal',
        name,
        payload: payload.trim() ? JSON.parse(payload) : undefined,
      });
      setProblem('');
    } catch {
      setProblem('The payload must be JSON, such as {"amount": 5} or "text".');
    }
  };
  const title = { signal: 'Wait for the signal ', timer: 'Timer in ', retry: 'Retry after a failure of ' }[kind];
  return (
    <Card
      tone="info"
      isClosed={!isOpen}
      title={
        <>
          {title}
          <code>
            <Text value={kind === 'timer' ? (toolName ?? '') : name} />
          </code>
        </>
      }
      subtitle={
        <>
          {kind === 'signal' && <span>Tool: {toolName}</span>}
          <span>
            {wakeAt === undefined ? (
              'No timeout'
            ) : (
              <>
                {kind === 'signal' ? 'Timeout' : 'Due'} <RelativeTime at={wakeAt} />
              </>
            )}
          </span>
          {!isOpen && <b>Ended</b>}
        </>
      }
    >
      {kind === 'signal' && session.parentSessionId === undefined && (
        <Controls command={command} problem={problem} closedText={!isOpen && <b>This wait has ended.</b>} isRepeatable>
          <Field label="Payload, as JSON (optional)" value={payload} onChange={setPayload} />
          <ActionButton variant="primary" onPress={sendSignal}>
            Send signal
          </ActionButton>
        </Controls>
      )}
    </Card>
  );
}
