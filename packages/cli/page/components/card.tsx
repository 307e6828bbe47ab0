import type { ComponentChildren, VNode } from 'preact';
import { useIsOperator } from '../state/api.ts';
import { isPending, type TrackedCommand } from '../state/commands.ts';
import { Text } from './text.tsx';

interface CardProps {
  tone: 'warning' | 'danger' | 'info';
  /** A closed card keeps its size, so that the cards after it do not move. */
  isClosed?: boolean;
  title: ComponentChildren;
  subtitle?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ tone, isClosed, title, subtitle, children }: CardProps): VNode {
  return (
    <article class="card" data-tone={isClosed ? 'closed' : tone}>
      <header>
        <h2>{title}</h2>
        {subtitle && <p class="meta">{subtitle}</p>}
      </header>
      {children}
    </article>
  );
}

interface ControlsProps {
  command: TrackedCommand | undefined;
  /** If set, the controls are disabled, and this text gives the reason. */
  closedText?: ComponentChildren;
  /** The error message for input that was not sent. */
  problem?: string;
  isRepeatable?: boolean;
  children: ComponentChildren;
}

/** A card's inputs and buttons, which only an operator gets, and the status of the last command that they sent. */
export function Controls({ command, closedText, problem, isRepeatable, children }: ControlsProps): VNode {
  const isDisabled = Boolean(closedText) || isPending(command) || (command?.status === 'applied' && !isRepeatable);
  const isRefused = command?.status === 'refused';
  return (
    <>
      {useIsOperator() && (
        <fieldset class="controls" disabled={isDisabled}>
          {children}
        </fieldset>
      )}
      <p class="card-status" role="status">
        {closedText}{' '}
        {problem && !closedText ? (
          <span class="command-status" data-status="refused">
            {problem}
          </span>
        ) : (
          command && (!closedText || isRefused) && <CommandStatusText command={command} />
        )}
      </p>
    </>
  );
}

const STATUS_LABELS: Record<TrackedCommand['status'], string> = {
  sending: 'sending…',
  queued: 'queued, not applied yet.',
  applied: 'applied.',
  refused: 'refused.',
  unconfirmed: 'not confirmed. It is safe to send it again.',
};

export function CommandStatusText({ command: { label, status, detail } }: { command: TrackedCommand }): VNode {
  return (
    <span class="command-status" data-status={status}>
      <Text value={`${label}: ${STATUS_LABELS[status]} ${detail ?? ''}`} />
    </span>
  );
}

interface ActionButtonProps {
  variant?: 'primary' | 'danger';
  onPress(): void;
  children: ComponentChildren;
}

/** A button that changes a session. The layout guard disables it briefly when it appears or moves. */
export function ActionButton({ variant, onPress, children }: ActionButtonProps): VNode {
  return (
    <button type="button" class={variant} data-action onClick={onPress}>
      {children}
    </button>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function Field({ label, value, onChange }: FieldProps): VNode {
  return (
    <input
      type="text"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
