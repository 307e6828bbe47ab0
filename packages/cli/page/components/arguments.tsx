import type { JsonValue } from '@longhaul/sdk';
import type { VNode } from 'preact';
import { hasHiddenCharacters, Text } from './text.tsx';

/** Deeper values are printed as indented JSON, because further nesting would leave them no width. */
const MAX_TREE_DEPTH = 4;

/** Displays a call's arguments whole: nothing is truncated, folded or inside a scroll area. */
export function Arguments({ value }: { value: JsonValue }): VNode {
  return (
    <div class="arguments">
      {containsHiddenCharacters(value) && <p class="hidden-warning">These arguments contain invisible characters.</p>}
      <Value value={value} depth={0} />
    </div>
  );
}

function Value({ value, depth }: { value: JsonValue; depth: number }): VNode {
  if (typeof value === 'string') {
    return (
      <span class="string">
        "<Text value={value} />"
      </span>
    );
  }
  const entries = value instanceof Object ? Object.entries(value) : [];
  if (entries.length === 0 || depth >= MAX_TREE_DEPTH) {
    return (
      <span class="literal">
        <Text value={JSON.stringify(value, null, 2)} />
      </span>
    );
  }
  return (
    <dl>
      {entries.map(([name, item]) => (
        <div key={name} class={item instanceof Object && Object.keys(item).length > 0 ? 'nested' : undefined}>
          <dt>{Array.isArray(value) ? `[${name}]` : <Text value={name} />}</dt>
          <dd>
            <Value value={item ?? null} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function containsHiddenCharacters(value: JsonValue | undefined): boolean {
  if (typeof value === 'string') return hasHiddenCharacters(value);
  return value instanceof Object && Object.entries(value).flat().some(containsHiddenCharacters);
}
