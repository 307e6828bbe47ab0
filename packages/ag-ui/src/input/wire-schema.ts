import type { JsonObject, JsonValue } from '@longhaul/core';
import { isJsonObject, createOptionsSchema } from '@longhaul/core/internal';
import * as v from 'valibot';

// The fields of `RunAgentInput` that the handler reads. The protocol's own validator collects every issue, which takes
// seconds on a large malformed body. This schema stops at the first issue.

// The body comes from JSON.parse, so every value is JSON.
const json = v.custom<JsonValue>(() => true);
const jsonObject = v.custom<JsonObject>(isJsonObject, 'must be an object.');

const source = v.object({
  type: v.picklist(['data', 'url', 'file']),
  value: v.string(),
  mimeType: v.optional(v.string()),
});

const parts = v.array(
  v.variant('type', [
    v.object({ type: v.literal('text'), text: v.string() }),
    v.object({ type: v.picklist(['image', 'audio', 'video', 'document']), source, metadata: v.optional(json) }),
  ]),
);
const text = v.string('must be text or a list of parts.');
const content = v.lazy((value) => (Array.isArray(value) ? parts : text));

const message = v.variant('role', [
  v.object({ role: v.literal('user'), id: v.string(), content }),
  v.object({ role: v.picklist(['assistant', 'reasoning', 'activity', 'system', 'developer']), id: v.string() }),
  v.object({ role: v.literal('tool'), id: v.string(), content, toolCallId: v.string(), error: v.optional(v.string()) }),
]);

const resolution = v.pipe(
  createOptionsSchema({ decision: v.optional(v.picklist(['approve', 'deny'])), answer: v.optional(json) }),
  v.check((payload) => Object.keys(payload).length === 1, 'must contain "decision", or "answer" for a question.'),
);

const resumeEntry = v.variant('status', [
  v.object({ status: v.literal('resolved'), interruptId: v.string(), payload: resolution }),
  v.object({ status: v.literal('cancelled'), interruptId: v.string() }),
]);

export const runInputSchema = v.object({
  threadId: v.string(),
  runId: v.string(),
  messages: v.array(message),
  state: v.optional(json),
  tools: v.optional(
    v.array(v.object({ name: v.string(), description: v.string(), parameters: v.optional(jsonObject) })),
    [],
  ),
  context: v.optional(v.array(v.object({ description: v.string(), value: v.string() })), []),
  forwardedProps: v.optional(json),
  resume: v.optional(v.array(resumeEntry), []),
});

/** `forwardedProps.longhaul`: Longhaul's extensions to the protocol. */
export const controlSchema = createOptionsSchema({
  action: v.optional(v.picklist(['run', 'connect', 'watch', 'stop', 'capabilities']), 'run'),
  priority: v.optional(v.picklist(['now', 'next', 'later'])),
  /** The stored user message that this run's message replaces. `null` disables the detection of edits. */
  rewindTo: v.nullish(v.string()),
});

export type WireInput = v.InferOutput<typeof runInputSchema>;
export type WireContent = v.InferOutput<typeof content>;
export type Control = v.InferOutput<typeof controlSchema>;
