import { findEnvironmentSecrets } from '../base/credentials.ts';
import type { SecretRedactor } from '../base/redactor.ts';
import type { DurableEvent, DurableEventData, DurableEventType } from './durable-events.ts';
import { MODEL_SETTING_NAMES } from './inputs.ts';
import type { RuntimeContext } from './runtime-context.ts';
import type { ToolEffect } from './tool.ts';

/** How the log treats one type of event. */
export interface EventTraits<Data> {
  /** A `request` event is linked to the open request and turn, and can be the effect of a command. */
  scope: 'session' | 'request';
  /** Whether `checkpointPolicy: 'decision'` may defer the event's append. With `pure_call`, only for a `pure` tool call. */
  deferrable: 'always' | 'pure_call' | 'never';
  /**
   * The fields that are redacted before the event is stored, or a function that redacts them. A secret in any other field
   * is stored verbatim and listed in the event's `secrets`. With `no_text`, the event is not searched.
   */
  redaction: readonly (keyof Data)[] | ((data: Data, redactor: SecretRedactor) => Data) | 'no_text';
  /** The lowest log format whose readers interpret the event correctly. Stored as its `schemaVersion`. */
  format: number | ((data: Data) => number);
}

const VERBATIM = [] as const;

export const EVENT_TABLE: { readonly [Type in DurableEventType]: EventTraits<DurableEventData[Type]> } = {
  // A reader of format 1 would ignore the tenant.
  session_created: {
    scope: 'session',
    deferrable: 'never',
    redaction: VERBATIM,
    format: ({ tenantId }) => (tenantId ? 2 : 1),
  },
  session_labeled: { scope: 'session', deferrable: 'never', redaction: VERBATIM, format: 2 },
  session_forked: { scope: 'session', deferrable: 'never', redaction: VERBATIM, format: 1 },
  session_rewound: { scope: 'session', deferrable: 'never', redaction: VERBATIM, format: 2 },
  session_configured: { scope: 'session', deferrable: 'never', redaction: VERBATIM, format: 1 },
  session_closed: { scope: 'session', deferrable: 'never', redaction: 'no_text', format: 1 },
  session_reopened: { scope: 'session', deferrable: 'never', redaction: 'no_text', format: 1 },
  definition_adopted: { scope: 'session', deferrable: 'never', redaction: VERBATIM, format: 1 },
  session_resolved: { scope: 'session', deferrable: 'never', redaction: ['systemPrompt'], format: 2 },
  prompt_extended: { scope: 'request', deferrable: 'always', redaction: ['tools', 'instructions'], format: 1 },
  command_ignored: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  command_rejected: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },

  input_accepted: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: getInputFormat },
  input_retargeted: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  input_promoted: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 2 },
  input_delayed: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  input_cancelled: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  input_applied: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  input_prepared: { scope: 'request', deferrable: 'always', redaction: VERBATIM, format: 1 },
  input_dropped: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },
  notice_added: { scope: 'request', deferrable: 'always', redaction: ['text'], format: 1 },

  request_accepted: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_tools_changed: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  request_started: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_suspended: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_delayed: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 2 },
  request_retried: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 2 },
  request_handed_off: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_blocked: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },
  request_recovery_prepared: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_resumed: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  request_ending: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },
  request_completed: { scope: 'request', deferrable: 'never', redaction: ['text'], format: 1 },
  request_stopped: { scope: 'request', deferrable: 'never', redaction: ['stopDetail'], format: 1 },
  request_failed: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },
  request_interrupted: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 1 },
  limit_exceeded: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 1 },
  guardrail_decided: { scope: 'request', deferrable: 'always', redaction: ['reason', 'metadata'], format: 1 },

  turn_started: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  turn_completed: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  turn_deferred: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 2 },
  turn_unanswered: { scope: 'request', deferrable: 'always', redaction: ['error'], format: 2 },
  turn_aborted: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  model_request_started: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  model_request_completed: { scope: 'request', deferrable: 'always', redaction: ['finishDetail'], format: 1 },
  model_request_failed: { scope: 'request', deferrable: 'always', redaction: ['error'], format: 1 },
  model_request_aborted: { scope: 'request', deferrable: 'always', redaction: ['partialText'], format: 1 },
  token_estimate_calibrated: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 2 },
  context_ceiling_set: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 2 },
  fallback_activated: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 2 },
  context_compacted: { scope: 'request', deferrable: 'always', redaction: redactSummary, format: 1 },
  content_excluded: { scope: 'request', deferrable: 'always', redaction: ['reason'], format: 2 },
  compaction_failed: { scope: 'request', deferrable: 'always', redaction: ['error'], format: 1 },

  tool_scheduled: { scope: 'request', deferrable: 'always', redaction: 'no_text', format: 1 },
  tool_prepared: { scope: 'request', deferrable: 'always', redaction: VERBATIM, format: 1 },
  tool_started: { scope: 'request', deferrable: 'pure_call', redaction: VERBATIM, format: 1 },
  tool_reset: { scope: 'request', deferrable: 'pure_call', redaction: 'no_text', format: 1 },
  tool_paused: { scope: 'request', deferrable: 'pure_call', redaction: VERBATIM, format: 1 },
  tool_effect_applied: { scope: 'request', deferrable: 'pure_call', redaction: redactEffect, format: 1 },
  tool_note_saved: { scope: 'request', deferrable: 'pure_call', redaction: ['key', 'value'], format: 1 },
  tool_completed: { scope: 'request', deferrable: 'pure_call', redaction: ['content', 'display'], format: 1 },
  tool_failed: { scope: 'request', deferrable: 'pure_call', redaction: ['error', 'content', 'display'], format: 1 },
  tool_cancelled: { scope: 'request', deferrable: 'pure_call', redaction: ['error'], format: 1 },

  // A tool receives step results and signal payloads from the log, so masking them would change its behaviour.
  step_started: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  step_completed: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  step_failed: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 2 },
  wait_started: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  wait_ended: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  timer_fired: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 2 },
  signal_received: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 2 },
  signal_rejected: { scope: 'request', deferrable: 'never', redaction: ['problem'], format: 2 },
  signal_forwarded: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 2 },

  permission_requested: { scope: 'request', deferrable: 'never', redaction: ['reason'], format: 1 },
  notification_sent: { scope: 'request', deferrable: 'never', redaction: 'no_text', format: 2 },
  notification_failed: { scope: 'request', deferrable: 'never', redaction: ['error'], format: 2 },
  permission_resolved: { scope: 'request', deferrable: 'never', redaction: ['reason'], format: 1 },

  subagent_started: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 1 },
  subagent_waiting: { scope: 'request', deferrable: 'never', redaction: VERBATIM, format: 1 },
  subagent_tool_reconciled: { scope: 'request', deferrable: 'never', redaction: redactToolOutcome, format: 1 },
  subagent_finished: { scope: 'request', deferrable: 'never', redaction: ['text'], format: 1 },
};

export function getEventFormat<Type extends DurableEventType>(type: Type, data: DurableEventData[Type]): number {
  const { format }: EventTraits<DurableEventData[Type]> = EVENT_TABLE[type];
  return typeof format === 'number' ? format : format(data);
}

/** A reader of format 1 would ignore a request's own model settings. */
function getInputFormat({ settings }: DurableEventData['input_accepted']): number {
  return settings && MODEL_SETTING_NAMES.some((name) => settings[name] !== undefined) ? 2 : 1;
}

/** Returns `data` with the fields that the table lists for `type` redacted. */
export function redactEventData<Type extends DurableEventType>(
  type: Type,
  data: DurableEventData[Type],
  redactor: SecretRedactor,
): DurableEventData[Type] {
  const { redaction }: EventTraits<DurableEventData[Type]> = EVENT_TABLE[type];
  if (redaction === 'no_text') return data;
  if (typeof redaction === 'function') return redaction(data, redactor);
  const redacted = { ...data };
  for (const field of redaction) if (field in data) redacted[field] = redactor.redact(data[field]);
  return redacted;
}

/** Returns the secrets that `event` holds verbatim: `event.secrets`, and the credentials in its environments. */
export function getEventSecrets(event: DurableEvent): readonly string[] | undefined {
  const credentials = getEnvironments(event)?.flatMap(findEnvironmentSecrets);
  return credentials?.length ? [...new Set([...(event.secrets ?? []), ...credentials])] : event.secrets;
}

function getEnvironments({ type, data }: DurableEvent): RuntimeContext['environment'][] | undefined {
  if (type === 'input_accepted' || type === 'input_delayed')
    return data.settings && [data.settings.context?.environment];
  if (type === 'tool_effect_applied') return [getPatchEnvironment(data.effect)];
  return type === 'session_forked' ? data.patches?.map(getPatchEnvironment) : undefined;
}

function getPatchEnvironment(effect: ToolEffect): RuntimeContext['environment'] {
  if (effect.type === 'runtimePatch') return effect.patch.environment;
  return effect.type === 'contextPatch' ? effect.patch.context.environment : undefined;
}

/** Environment variables and permission rules stay verbatim, because a masked value would change their effect. */
function redactEffect({ effect }: { effect: ToolEffect }, redactor: SecretRedactor): { effect: ToolEffect } {
  if (effect.type === 'permissionUpdates') return { effect };
  const redacted = structuredClone(redactor.redact(effect));
  const environment = getPatchEnvironment(effect);
  if (environment && redacted.type === 'runtimePatch') redacted.patch.environment = environment;
  if (environment && redacted.type === 'contextPatch') redacted.patch.context.environment = environment;
  return { effect: redacted };
}

function redactSummary(
  data: DurableEventData['context_compacted'],
  redactor: SecretRedactor,
): DurableEventData['context_compacted'] {
  return 'text' in data ? { ...data, text: redactor.redact(data.text) } : data;
}

function redactToolOutcome(
  data: DurableEventData['subagent_tool_reconciled'],
  redactor: SecretRedactor,
): DurableEventData['subagent_tool_reconciled'] {
  return { ...data, outcome: redactor.redact(data.outcome) };
}
