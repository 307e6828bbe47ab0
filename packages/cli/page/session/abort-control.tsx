import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { SessionView } from '../../src/inspector/types.ts';
import { Arguments } from '../components/arguments.tsx';
import { ActionButton } from '../components/card.tsx';
import { Text } from '../components/text.tsx';
import { useIsOperator } from '../state/api.ts';
import { isPending, useCommand } from '../state/commands.ts';

/** The Abort button and its confirmation, which is bound to the request that was open when it was pressed. */
export function AbortControl({ session }: { session: SessionView }): VNode | null {
  const { sessionId, requestId, parentSessionId, isEnding, ownerId } = session;
  const [target, setTarget] = useState<SessionView>();
  const [command, sendCommand] = useCommand(sessionId, `abort ${target?.requestId ?? requestId}`);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => (target ? dialog.current?.showModal() : undefined), [target]);
  if (!useIsOperator() || parentSessionId !== undefined) return null;

  const isAborting = isPending(command) || (isEnding && ownerId !== undefined);
  const sendAbort = (): void => {
    sendCommand('Abort', { type: 'abort', requestId: target?.requestId ?? '' });
    dialog.current?.close();
  };
  return (
    <>
      <button
        type="button"
        class="danger abort"
        data-unavailable={!requestId}
        disabled={isAborting}
        onClick={() => setTarget(session)}
      >
        {isAborting ? 'Aborting…' : 'Abort'}
      </button>
      {target && (
        <dialog ref={dialog} aria-labelledby="abort-title" onClose={() => setTarget(undefined)}>
          <h2 id="abort-title">Abort this request?</h2>
          <p>It cannot be resumed. The conversation can continue with a new message.</p>
          {(target.requestId === requestId ? session : target).openAttempts.map(
            ({ toolAttemptId, toolName, input }) => (
              <div key={toolAttemptId} class="card" data-tone="danger">
                <p>
                  <b>
                    <Text value={toolName} /> may already have happened.
                  </b>{' '}
                  An abort does not undo it, and leaves its outcome unknown. Its idempotency key is{' '}
                  <code class="key-text">{toolAttemptId}</code>.
                </p>
                <Arguments value={input} />
              </div>
            ),
          )}
          <div class="controls">
            <button type="button" autofocus onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <ActionButton variant="danger" onPress={sendAbort}>
              Abort the request
            </ActionButton>
          </div>
        </dialog>
      )}
    </>
  );
}
