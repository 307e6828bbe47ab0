import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CallEntry, TranscriptEntry } from '../../src/inspector/types.ts';
import { abbreviateArguments, abbreviateValue } from '../../src/text/format.ts';
import { Arguments } from '../components/arguments.tsx';
import { Badge, Text, Time } from '../components/text.tsx';
import { getSessionLink } from '../state/route.ts';
import { ResolutionText } from './decision-card.tsx';

export function Conversation({ entries }: { entries: TranscriptEntry[] }): VNode {
  if (entries.length === 0) return <p class="empty">No messages yet.</p>;
  return (
    <ol class="conversation">
      {entries.map((entry) => (
        <li key={entry.key} class={`entry-${entry.kind}`} data-rewound={entry.isRewound}>
          <Entry entry={entry} />
        </li>
      ))}
    </ol>
  );
}

function Entry({ entry }: { entry: TranscriptEntry }): VNode {
  if (entry.kind === 'call') return <Call call={entry} />;
  if (entry.kind === 'decision') {
    return (
      <p>
        <code>{entry.request?.toolName}</code>{' '}
        <ResolutionText resolution={entry.resolution} isApproval={(entry.request?.kind ?? 'approval') === 'approval'} />{' '}
        <Time at={entry.at} />
      </p>
    );
  }
  const text = (
    <p class="prose" dir="auto">
      <Text value={entry.text} />
    </p>
  );
  if (entry.kind === 'thinking') {
    return (
      <details>
        <summary>
          <b>{entry.label}</b>
          <span class="truncate">{abbreviateValue(entry.text)}</span>
        </summary>
        {text}
      </details>
    );
  }
  return (
    <>
      <header>
        <b>
          <Text value={entry.label} />
        </b>
        {entry.isRewound && <Badge status="rewound" />}
        <Time at={entry.at} />
      </header>
      {text}
    </>
  );
}

function Call({ call }: { call: CallEntry }): VNode {
  const { toolName, toolCallId, input, originalInput, status, isReconciled, result, subagentId } = call;
  const [isExpanded, setExpanded] = useState(false);
  return (
    <details onToggle={(event) => setExpanded(event.currentTarget.open)}>
      <summary>
        <code>
          <Text value={toolName} />
        </code>
        <span class="truncate">{input !== undefined && abbreviateArguments(input)}</span>
        {originalInput !== undefined && <Badge status="edited" />}
        <Badge status={status}>{isReconciled ? `${status}, reconciled` : status}</Badge>
      </summary>
      {isExpanded && (
        <div class="call-details">
          <h3>{originalInput === undefined ? 'Arguments' : 'Arguments, after the edit'}</h3>
          <Arguments value={input ?? null} />
          {originalInput !== undefined && (
            <>
              <h3>The model's arguments, which were replaced</h3>
              <Arguments value={originalInput} />
            </>
          )}
          {result !== undefined && (
            <>
              <h3>Result</h3>
              <pre>
                <Text value={result} />
              </pre>
            </>
          )}
          <p class="meta">
            <Time at={call.at} />
            <span>
              Idempotency key <code class="key-text">{toolCallId}</code>
            </span>
            {subagentId && <a href={getSessionLink(subagentId)}>Open the subagent</a>}
          </p>
        </div>
      )}
    </details>
  );
}
