import * as v from 'valibot';
import type { SessionCommand } from '../contracts/commands.ts';
import { signalName } from '../contracts/durable-tool.ts';
import { contentParts, findMediaProblem } from '../contracts/media.ts';
import type { MessageContent } from '../contracts/messages.ts';
import { createOptionsSchema, parseOptions, positiveInteger } from '../base/parse-options.ts';
import { confirmationEntries, json, jsonObject } from '../contracts/value-schemas.ts';
import { toolChoice } from '../contracts/provider.ts';
import { compileRequestSchema } from './request-settings.ts';
import { runLimits } from '../contracts/limits.ts';
import { runtimeContext } from '../contracts/runtime-context.ts';
import { labelSchemas, tenantIdOption } from '../contracts/tenancy.ts';
import { toExactCopy, toStorableCopy } from '../base/json-serialization.ts';
import { assertImportable, importedMessages } from './import-messages.ts';

const id = v.pipe(v.string(), v.regex(/^[^\p{Cc}\p{Cs}]{1,256}$/u, 'must be 1 to 256 printable characters.'));

const MAX_SIGNAL_BYTES = 2 ** 20;

const MAX_DATE_MS = 8.64e15;

const expectedVersion = v.optional(v.number());
const wholeAnswer = createOptionsSchema({
  decision: v.picklist(['approve', 'deny']),
  reason: v.optional(v.string()),
  answer: v.optional(json),
  approvalIds: v.optional(v.pipe(v.array(id), v.nonEmpty('is empty.'))),
  expectedVersion,
});
const batchAnswer = createOptionsSchema({
  decisions: v.pipe(v.array(createOptionsSchema({ approvalId: id, ...confirmationEntries })), v.nonEmpty('is empty.')),
  expectedVersion,
});

const messageContent = v.lazy((content) => {
  if (!Array.isArray(content)) {
    return v.pipe(v.string('must be text or a list of content parts.'), v.regex(/\S/, 'is empty.'));
  }
  if (content[0] instanceof Object && 'role' in content[0]) {
    return v.never(
      'is a list of messages. Send only the new one, as text: the session with the same sessionId keeps the history.',
    );
  }
  return v.pipe(contentParts, v.nonEmpty('is empty.'));
});

const envelope = { commandId: v.optional(id), tenantId: tenantIdOption };
const clientTools = v.optional(v.array(v.object({ name: id, description: v.string(), inputSchema: jsonObject })));
const command = v.variant('type', [
  createOptionsSchema({
    type: v.literal('input'),
    ...envelope,
    inputId: id,
    content: messageContent,
    priority: v.optional(v.picklist(['now', 'next', 'later'])),
    expectedRequestId: v.optional(id),
    runAt: v.optional(v.pipe(v.number(), v.finite(), v.minValue(0), v.maxValue(MAX_DATE_MS))),
    rewindTo: v.optional(id),
    ...labelSchemas,
    settings: v.optional(
      createOptionsSchema({
        maxTurns: v.optional(positiveInteger),
        context: v.optional(runtimeContext),
        limits: v.optional(runLimits),
        model: v.optional(id),
        toolChoice: v.optional(toolChoice),
        outputSchema: v.optional(jsonObject),
        clientTools,
      }),
    ),
  }),
  createOptionsSchema({ type: v.literal('rewind'), ...envelope, messageId: id }),
  createOptionsSchema({ type: v.literal('import'), ...envelope, messages: importedMessages, ...labelSchemas }),
  createOptionsSchema({
    type: v.literal('signal'),
    ...envelope,
    name: signalName,
    payload: v.optional(json),
    sentAt: v.optional(v.pipe(v.number(), v.finite())),
  }),
  createOptionsSchema({ type: v.literal('retry'), ...envelope, requestId: v.optional(id) }),
  createOptionsSchema({ type: v.literal('unblock'), ...envelope }),
  createOptionsSchema({ type: v.literal('cancel_input'), ...envelope, inputId: id }),
  createOptionsSchema({
    type: v.literal('decide'),
    actor: v.optional(createOptionsSchema({ id, name: v.optional(id) })),
    clientTools,
    ...envelope,
    answer: v.lazy((answer) => (answer instanceof Object && 'decisions' in answer ? batchAnswer : wholeAnswer)),
  }),
  createOptionsSchema({
    type: v.literal('abort'),
    ...envelope,
    requestId: v.optional(id),
    reason: v.optional(v.string()),
    cancelsQueue: v.optional(v.literal(true)),
  }),
  createOptionsSchema({
    type: v.literal('reconcile_tool'),
    ...envelope,
    toolAttemptId: id,
    outcome: v.variant('status', [
      createOptionsSchema({ status: v.literal('completed'), result: json }),
      createOptionsSchema({ status: v.literal('failed'), error: v.optional(v.object({ message: v.string() })) }),
      createOptionsSchema({ status: v.literal('cancelled'), reason: v.optional(v.string()) }),
    ]),
  }),
]);

function assertMediaUsable(content: MessageContent): void {
  const problem = typeof content === 'string' ? undefined : content.map(findMediaProblem).find(Boolean);
  if (problem) throw problem;
}

export function parseContent(value: unknown, subject: string): MessageContent {
  const content = toStorableCopy(parseOptions(messageContent, value, subject, 'INPUT_INVALID'), subject);
  assertMediaUsable(content);
  return content;
}

/** Validates an external command, and returns a copy that its sender cannot mutate. */
export function parseCommand(value: SessionCommand): SessionCommand {
  const subject = value.type === 'input' ? 'The message' : 'The command';
  if (value.type === 'signal') toExactCopy(value.payload ?? null, 'The "payload" of the signal', MAX_SIGNAL_BYTES);
  const parsed = toStorableCopy(parseOptions(command, value, subject, 'INPUT_INVALID'), subject);
  if (parsed.type === 'input') assertMediaUsable(parsed.content);
  if (parsed.type === 'input' && parsed.settings?.outputSchema) compileRequestSchema(parsed.settings.outputSchema);
  if (parsed.type === 'import') assertImportable(parsed.messages);
  return parsed;
}
