import * as v from 'valibot';
import type { ToolYield } from '../../contracts/tool.ts';
import { createOptionsSchema, parseOptions } from '../../base/parse-options.ts';
import { json, permissionMode, permissionRules, strings } from '../../contracts/value-schemas.ts';
import { runtimeContext } from '../../contracts/runtime-context.ts';
import { toStorableCopy } from '../../base/json-serialization.ts';
import { MAX_TEXT_BYTES } from './tool-output.ts';

const scope = v.picklist(['turn', 'session']);

const effect = v.variant('type', [
  createOptionsSchema({
    type: v.literal('runtimePatch'),
    patch: createOptionsSchema({
      scope,
      allowedTools: v.optional(strings),
      disallowedTools: v.optional(strings),
      model: v.optional(v.string()),
      systemPromptAppend: v.optional(v.string()),
      environment: v.optional(v.record(v.string(), v.string())),
      permissionMode: v.optional(permissionMode),
    }),
  }),
  createOptionsSchema({
    type: v.literal('contextPatch'),
    patch: createOptionsSchema({ scope, context: runtimeContext }),
  }),
  createOptionsSchema({
    type: v.literal('newMessages'),
    messages: v.array(createOptionsSchema({ role: v.picklist(['user', 'assistant']), content: v.string() })),
  }),
  createOptionsSchema({
    type: v.literal('permissionUpdates'),
    updates: v.array(
      createOptionsSchema({
        action: v.picklist(['add', 'remove']),
        behavior: v.picklist(['allow', 'deny']),
        rules: permissionRules,
      }),
    ),
  }),
]);

const toolYield = v.variant('kind', [
  createOptionsSchema({
    kind: v.literal('progress'),
    message: v.optional(v.string()),
    completed: v.optional(v.number()),
    total: v.optional(v.number()),
    data: v.optional(json),
  }),
  createOptionsSchema({ kind: v.literal('message'), content: json }),
  createOptionsSchema({ kind: v.literal('effect'), effect }),
]);

/** Validates and copies a value that a generator tool yielded. */
export function toToolYield(value: unknown): ToolYield {
  const subject = 'What the tool yielded';
  return toStorableCopy(parseOptions(toolYield, value, subject, 'INPUT_INVALID'), subject, MAX_TEXT_BYTES);
}
