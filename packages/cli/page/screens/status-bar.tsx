import type { VNode } from 'preact';
import { ActionButton, CommandStatusText } from '../components/card.tsx';
import { Time } from '../components/text.tsx';
import { outageStore } from '../state/api.ts';
import { commandStore, isPending, startCommand } from '../state/commands.ts';
import { getSessionLink } from '../state/route.ts';
import { useStore } from '../state/store.ts';

/** Displays the connection and this tab's commands. Its height is fixed, so that a message never moves the page. */
export function StatusBar(): VNode {
  const [outage] = useStore(outageStore).values();
  const commands = useStore(commandStore);
  const pendingCount = commands.filter(isPending).length;
  const [latest] = commands;
  return (
    <footer class="status-bar" data-outage={outage !== undefined}>
      <p class="connection truncate" role="alert">
        {outage && (
          <>
            <b>{outage.message}</b> Not updated since <Time at={outage.since} />. Retrying.
          </>
        )}
      </p>
      {!outage && <p class="live">Live</p>}
      {!outage && (
        <p class="hints truncate">
          <kbd>j</kbd> <kbd>k</kbd> move <kbd>/</kbd> search <kbd>f</kbd> filter <kbd>a</kbd> act <kbd>t</kbd> theme
        </p>
      )}
      {latest && (
        <details class="commands">
          <summary class="truncate">
            {pendingCount > 0 && <b>{pendingCount} pending · </b>}
            <span role="status">
              <CommandStatusText command={latest} />
            </span>
          </summary>
          <ul class="panel records" aria-label="Your commands">
            {commands.map((command) => (
              <li key={command.controlId}>
                <CommandStatusText command={command} />
                <a href={getSessionLink(command.sessionId)}>{command.sessionId}</a>
                {command.status === 'unconfirmed' && (
                  <ActionButton onPress={() => startCommand(command)}>Send again</ActionButton>
                )}
              </li>
            ))}
          </ul>
        </details>
      )}
    </footer>
  );
}
